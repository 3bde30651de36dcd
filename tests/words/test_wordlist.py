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


@pytest.mark.parametrize(
    "text",
    [
        "owl:Eule\nduck:Ente",
        "owl=Eule\nduck = Ente",
        "owl (Eule)\nduck (Ente)",
        "owl, Eule\nduck, Ente",
        "owl\tEule\nduck → Ente",
        "1 owl - Eule\n2 duck: Ente",
        "1 - owl – Eule\n2 - duck — Ente",
        "1\towl\tEule\n2\tduck\tEnte",
        "1. owl\n2. duck:\nowl - Eule\nduck=Ente",
        "- **owl**: Eule\n- **duck**: Ente",
        "English,Deutsch\nowl,Eule\nduck,Ente",
        "Deutsch;Englisch\nEule;owl\nEnte;duck",
        "English - German\nowl - Eule\nduck - Ente",
        "| Word | Swahili |\n|---|---|\n| owl | Eule |\n| duck | Ente |",
        "owl：Eule\nduck＝Ente",
        "owl      Eule\nduck     Ente",
        "owl / Eule\nduck / Ente",
        "owl ..... Eule\nduck .... Ente",
        "owl Eule\nduck Ente",
        "owl-Eule\nduck-Ente",
        "owl - Eule, duck - Ente",
        "1. owl: Eule  2. duck: Ente",
        "word,Tigrinya\nowl,Eule\nduck,Ente",
    ],
)
def test_translations_are_read_however_they_are_written(text):
    assert parse_words(text) == [ListedWord("owl", "", "Eule"), ListedWord("duck", "", "Ente")]


def test_every_line_is_an_entry_or_is_reported():
    listed = parse_words("Week 3 words\n1 owl\n2. duck:\n3 - cat\n4) dog\nExtra:\nfox\nowl\n42")
    assert [each.word for each in listed] == ["owl", "duck", "cat", "dog", "fox"]
    assert [note.split(",")[0] for note in listed.notes] == ["Line 1", "Line 6", "Line 8", "Line 9"]


def test_what_could_be_read_in_two_ways_is_said():
    assert parse_words("crane (bird)\n3 bears") == [
        ListedWord("crane", "bird"),
        ListedWord("3 bears"),
    ]
    listed = parse_words("cat (chat)\ndog (chien)\nbird (oiseau)\nwatch (v)")
    assert [each.definition or each.hint for each in listed] == ["chat", "chien", "oiseau", "verb"]
    assert "translation" in listed.notes[0]
    assert parse_words("bank - Bank\nbank - Ufer") == [ListedWord("bank", "", "Bank; Ufer")]
    assert "Example" in parse_words("Word,Example\nowl,I saw an owl").notes[0]


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("1. owl 2. duck 3. ice cream", []),
        ("1. owl       3. ice cream\n2. duck", []),
        ("4) owl\t6) ice cream\n5) duck", []),
        ("A. owl\nB. duck\nC. ice cream", []),
        ("I. owl ______\nII. duck ______\nIII. ice cream ______", []),
        ("owl, duck and ice cream.", []),
        ("Words: owl, duck, ice cream", [1]),
        ("Week 3: owl, duck\nice cream", [1]),
        ("Unit 4 Vocabulary\nowl\nduck\nice cream", [1]),
        ("Name: ______ Date: ______\n1. owl\n2. duck\n3. ice cream", [1]),
        ("Birds\n-----\nowl\nduck\n\nFood\n====\nice cream", [1, 6]),
        ("owl\nduck\n---\nice cream", []),
    ],
)
def test_a_handout_is_read_as_its_words(text, reported):
    listed = parse_words(text)
    assert listed == list(map(ListedWord, ["owl", "duck", "ice cream"]))
    assert [note.split(",")[0] for note in listed.notes] == [f"Line {n}" for n in reported]


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("run (v.) to go fast", [("run", "verb", "to go fast")]),
        ("owl n. a night bird", [("owl", "noun", "a night bird")]),
        ("owl /aʊl/ - Eule", [("owl", "", "/aʊl/ Eule")]),
        ("(to) swim", [("to swim",)]),
        ("Fruit: apple, pear, plum", [("apple",), ("pear",), ("plum",)]),
        ("big: large, huge, giant", [("big", "", "large, huge, giant")]),
        ("E. coli\nT. rex", [("E. coli",), ("T. rex",)]),
        ("die Eule\ndie Ente", [("die Eule",), ("die Ente",)]),
        ("tea, fish and chips, jam", [("tea",), ("fish and chips",), ("jam",)]),
        ("1. seven - the number 7. It is odd", [("seven", "", "the number 7. It is odd")]),
    ],
)
def test_look_alike_lines_are_told_apart(text, entries):
    assert parse_words(text) == [ListedWord(*entry) for entry in entries]
