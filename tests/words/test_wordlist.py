import pytest

from limner import LimnerError
from limner.words.wordlist import ListedWord, parse_words, read_words


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "café\r\n\r\nice cream \r\ncrane (bird)\r\nCafé", "utf-8-sig"),
        ("a.txt", "Week 3:\n1. café\n2) ice cream\n• crane (bird)\n", "cp1252"),
        ("a.txt", "café, ice cream; crane (bird)", "utf-16"),
        ("a.csv", "Our list;;\nNo.;Word;Hint\n1;café;\n2;ice cream;\n3;crane;bird\n", "cp1252"),
        ("a.csv", "café\nice cream\ncrane (bird)\n", "utf-8"),
    ],
)
def test_lists_read_alike_however_they_were_saved(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    expected = [ListedWord("café"), ListedWord("ice cream"), ListedWord("crane", "bird")]
    assert read_words(tmp_path / name) == expected


def test_a_translation_stands_before_the_definition():
    listed = parse_words("English,Spanish,Meaning\nowl,búho,a night bird\nlemon,limón,")
    assert [each.definition for each in listed] == ["búho — a night bird", "limón"]


def test_a_list_may_bring_its_own_definitions():
    assert parse_words("owl - a bird, of night") == [ListedWord("owl", "", "a bird, of night")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no words"),
        ("crane,bird\ncat,dog", "line 1"),
        ("\n".join(f"w{n}" for n in range(1001)), "at most"),
    ],
    ids=["empty", "ambiguous", "long"],
)
def test_unusable_lists_are_refused(text, message):
    with pytest.raises(LimnerError, match=message):
        parse_words(text)
