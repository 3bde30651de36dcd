import pytest
from hypothesis import given
from hypothesis import strategies as st

from limner.language.detection import detect_language
from limner.language.readability import fog_index, sentiment, syllables
from limner.language.sentences import sentences
from limner.language.terms import analyser, words


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The dog ran through the snow, and it did not stop."),
        ("en", "Paris, café, croissant, Tour Eiffel, Seine, bateau, Montmartre"),
        ("en", "Preheat oven. Mix flour, sugar, eggs. Bake for an hour. Let it cool."),
        ("de", "Der Hund läuft durch den Schnee, und er bleibt nicht stehen."),
        ("es", "El perro corre por la nieve y no se detiene en ningún momento."),
        ("fr", "Le chien court dans la neige et il ne veut pas rentrer."),
        ("ru", "Собака бежит по снегу и не хочет останавливаться."),
        ("ja", "犬が雪の中を走っていて、止まろうとしません。"),
    ],
)
def test_languages_are_told_apart(language, text):
    assert detect_language(text) == language


def test_stems_follow_the_language():
    assert analyser("en").stems("The dogs’ running") == ["dog", "run"]
    assert analyser("de").stems("die Häuser") == analyser("de").stems("das Haus")
    assert analyser("en").stems("Café") == analyser("en").stems("cafe")
    assert analyser("en").stems("news") != analyser("en").stems("new")
    assert "東京" in words("夜の東京タワー")


def test_abbreviations_do_not_end_sentences():
    assert sentences("Dr. Lee came. She sat.\nAn item") == ["Dr. Lee came.", "She sat.", "An item"]


@given(st.text("ab .!?\né“”", max_size=60), st.integers(1, 60))
def test_splitting_loses_no_text(text, times):
    assert "".join("".join(sentences(text * times)).split()) == "".join((text * times).split())


def test_readability_and_mood():
    assert [syllables(w) for w in ("cat", "make", "table", "jumped", "atmosphere")] == [
        1,
        1,
        2,
        1,
        3,
    ]
    assert fog_index("The atmosphere is thin") == pytest.approx(0.4 * 4 + 40 / 4)
    assert sentiment("It isn’t good.") < 0 < sentiment("It is good.")
