"""What is kept of a model's answers, given what the picture model thinks of each wording."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.describing.hedging import Doubts, hedged
from limner.describing.local import truest
from limner.describing.phrases import claims, phrases, plain
from limner.describing.sentence import LONGEST, as_sentence
from limner.describing.smolvlm import Answer


def answer(text, **chances):
    pieces = re.findall(r" ?[\w'-]+| ?\S", f" {text}")
    return Answer(tuple(pieces), tuple(math.log(chances.get(p.strip(), 0.95)) for p in pieces))


def seeing(**gains):
    """A picture model to which each of these words adds so much."""
    return lambda text: 0.1 + sum(gains.get(word, 0) for word in re.findall(r"\w+", text))


def test_the_picture_model_overrules_a_likelier_draft():
    answers = [answer("A pig on grass.", pig=0.5), answer("A dog on grass.", dog=0.2)]
    assert truest(answers, seeing(dog=0.04)) == "A dog on grass."
    assert truest(answers, seeing()) == "A pig on grass."


@pytest.mark.parametrize(
    ("chance", "gain", "end"), [(0.9, 0, " with a ball."), (0.9, -0.02, "."), (0.1, 0.06, ".")]
)
def test_a_phrase_needs_both_models(chance, gain, end):
    answers = [answer("A brown dog on a rug with a ball.", ball=chance)]
    assert truest(answers, seeing(ball=gain)) == f"A brown dog on a rug{end}"


def test_a_word_that_the_other_drafts_lack_needs_a_better_chance():
    park = answer("A dog in a park.", park=0.35)
    others = [answer(f"A dog in a {place}.", **{place: 0.01}) for place in ("yard", "field")]
    assert truest([park], seeing(dog=0.03)) == "A dog in a park."
    assert truest([park, *others], seeing(dog=0.03)) == "A dog."


def test_a_draft_that_fits_the_picture_poorly_needs_better_chances():
    answers = [answer("A black dog running on a beach.", running=0.4)]
    assert truest(answers, seeing(dog=0.03)) == "A black dog running on a beach."
    assert truest(answers, seeing(dog=-0.02)) == "A black dog on a beach."


@pytest.mark.parametrize(("gain", "kept"), [(0.08, "A desert with cacti."), (0.02, "A desert.")])
def test_a_bare_subject_is_added_to_only_if_the_picture_clearly_agrees(gain, kept):
    assert truest([answer("A desert with cacti.", cacti=0.2)], seeing(cacti=gain)) == kept


def test_nothing_is_said_rather_than_something_false():
    assert truest([answer("A car on a road.")], seeing(car=-0.05)) == ""
    assert truest([answer("A Kennedy.")], seeing()) == ""
    assert truest([], seeing()) == ""


def test_a_subject_that_is_not_there_goes():
    found = truest([answer("A person sitting on a bean bag.")], seeing(person=-0.04, bag=0.03))
    assert found == "A bean bag."


@pytest.mark.parametrize(
    ("said", "doubted", "kept"),
    [
        ("A group of surfers in the ocean.", "surfers", "A group of people in the ocean."),
        ("An athlete on a ramp.", "athlete", "A person on a ramp."),
        ("A cartoon of a girl.", "girl", "A cartoon of a person."),
        ("A man and a child in the water.", "child", "People in the water."),
        ("A deer in a field.", "deer", "An animal in a field."),
        ("A baked apple pie on a tray.", "baked", "Food on a tray."),
        ("A chicken in a yard.", "chicken", "A chicken in a yard."),
        ("A laptop with a mouse.", "mouse", "A laptop."),
        ("A plate of spaghetti.", "spaghetti", "A plate of food."),
        ("A man holding a plastic jug.", "jug", "A man holding a plastic container."),
        ("A man sleeping on a bed.", "sleeping", "A man on a bed."),
        ("A man stands on a stage.", "stands", "A man on a stage."),
        ("A girl holding a butterfly.", "holding", "A girl with a butterfly."),
        ("A man in a suit pointing at a screen.", "pointing", "A man in a suit."),
        ("A woman performs a dance on a beach.", "performs", "A woman on a beach."),
        ("A man on a street next to a parking meter.", "parking", "A man on a street."),
        ("A room with a clock on a wall.", "clock", "A room."),
        ("A brown and white dog on an orange rug.", "brown", "A dog on an orange rug."),
        ("A dog on an orange rug.", "orange", "A dog on a rug."),
        ("Two white and black dogs on a path.", "", "Two dogs on a path."),
    ],
)
def test_a_doubted_word_gives_way_to_one_that_says_less(said, doubted, kept):
    assert truest([answer(said, **{doubted: 0.08})], seeing()) == kept


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ('A red sign that says "Fresh fish".', "A red sign."),
        ("A red sign with the word stop.", "A red sign."),
        ("A player in a jersey with the number 24.", "A player in a jersey."),
        ("A portrait of Barack Obama.", "A portrait."),
        ("A bridge in front of the Eiffel Tower.", "A bridge."),
        ('A badge labeled "John Smith".', "A badge."),
        ('A bar chart titled "Housing Tenure".', 'A bar chart titled "Housing Tenure".'),
        ("A map of the U.", "A map."),
        ("A dog on a rug with a", "A dog on a rug."),
        ("An Asian woman holding a cup.", "A woman holding a cup."),
        ("A young black man with a black dog.", "A young man with a black dog."),
        ("A homeless old man on a bench.", "An old man on a bench."),
        ("A boy with down syndrome.", "A boy."),
        ("A woman, possibly a nurse.", "A woman."),
        ("A black and white photo of a boat.", "A boat."),
        ("A close-up image of a bee.", "A close-up of a bee."),
        ("A delicious apple pie.", "An apple pie."),
        ("A baby in a Santa hat.", "A baby in a Santa hat."),
        ("A white woman's hand.", "A woman's hand."),
    ],
)
def test_no_name_trait_or_unsure_lettering_is_kept(said, kept):
    assert truest([answer(said, Fresh=0.3)], seeing()) == kept


@pytest.mark.parametrize(
    "parts",
    [
        ["A black and white dog", " lying on a rug", " in front of a door"],
        ["A brick building", " with a swimming pool"],
        ["A dog", " with its paws in the air"],
        ["A poster", ' titled "Cats and dogs in art"'],
    ],
)
def test_every_phrase_can_end_the_sentence(parts):
    assert phrases("".join(parts)) == parts


WORDS = [
    "A",
    "a",
    "dog",
    "of",
    "in",
    ",",
    ".",
    '"',
    "Paris",
    "image",
    "black",
    "man",
    "running",
    "with",
    "its",
    "the",
    "and",
    "é",
    "犬",
    "3",
    "-",
]


@given(st.lists(st.sampled_from(WORDS), max_size=70).map(" ".join), st.sampled_from(["en", "ja"]))
def test_any_text_becomes_a_short_sentence_or_nothing(text, language):
    assert "".join(phrases(text)) == text
    assert len(as_sentence(plain(text), language)) <= LONGEST
    assert len(truest([answer(text)], seeing())) <= LONGEST


SAYABLE = "a two of and on with in man child dog deer pie jug red holding standing , group"


@given(
    st.lists(st.sampled_from(SAYABLE.split()), max_size=12),
    st.sets(st.sampled_from(SAYABLE.split())),
)
def test_doubt_adds_no_claim_but_a_general_one(words, doubted):
    text = " ".join(["A", *words])
    kept = hedged(text, Doubts(dict.fromkeys(doubted, 0.08), 0.3))
    general = {"person", "people", "animal", "animals", "food", "container"}
    assert set(claims(kept)) <= set(claims(text)) | general
