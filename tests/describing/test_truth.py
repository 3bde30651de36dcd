"""What is kept of a model's answers, given what the picture model thinks of each wording."""

import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.describing.local import truest
from limner.describing.phrases import phrases, plain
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


@pytest.mark.parametrize(("gain", "end"), [(0.03, " with a ball."), (0, "."), (-0.02, ".")])
def test_an_unsure_phrase_stays_only_if_the_picture_bears_it_out(gain, end):
    answers = [answer("A brown dog on a rug with a ball.", ball=0.1), answer("A cat.", cat=0.001)]
    assert truest(answers, seeing(ball=gain)) == f"A brown dog on a rug{end}"


def test_nothing_is_said_rather_than_something_false():
    assert truest([answer("A car on a road.")], seeing(car=-0.05)) == ""
    assert truest([answer("A Kennedy.")], seeing()) == ""
    assert truest([], seeing()) == ""


def test_a_subject_that_is_not_there_goes():
    found = truest([answer("A person sitting on a bean bag.")], seeing(person=-0.04, bag=0.03))
    assert found == "A bean bag."


def test_a_doubted_role_or_verb_is_left_unsaid():
    others = [answer(f"A {noun}.", **{noun: 1e-4}) for noun in ("wave", "beach", "rock")]
    surfers = answer("A group of surfers in the ocean.", surfers=0.1)
    assert truest([surfers, *others], seeing(ocean=0.03)) == "A group of people in the ocean."
    sleeping = answer("A man sleeping on a bed.", sleeping=0.1)
    assert truest([sleeping, *others], seeing(bed=0.03)) == "A man on a bed."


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
