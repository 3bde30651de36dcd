"""A new glossary replaces only what is still as Limner wrote it."""

import dataclasses
import io
import re

import docx
import pytest

from limner.documents.reading import parse_document
from limner.documents.writing import render


def written(data, name, glossary):
    return render(parse_document(data, name), [], name, glossary=glossary).data


def words_of(data, name):
    if name != "a.docx":
        return data.decode()
    return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)


def test_an_edited_entry_stays_and_the_others_are_replaced(document, entry, saved):
    name = document.name
    data = written(document.data, name, [entry("café"), entry("trawler")])
    if name == "a.docx":
        package = docx.Document(io.BytesIO(data))
        next(p for p in package.paragraphs if "of trawler" in p.text).add_run(" My words.")
        data = saved(package)
    else:
        data = data.replace(b"of trawler.", b"of trawler. My words.")
    text = words_of(written(data, name, [entry("trawler"), entry("dawn")]), name)
    assert sorted(re.findall(r"meaning of (\w+)", text)) == ["dawn", "trawler"]
    assert "My words." in text
    assert text.count("Glossary") == (name != "a.html")


@pytest.mark.parametrize("credit", ["", "By Port"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"\Z", "\n*The author teaches biology.*\n"),
        ("## Glossary", "## Glossary\n\n*Words that may be new.*"),
        ("## Glossary", "## Words to know"),
        ("meaning of owl", "*meaning* of owl"),
        ("meaning of owl", "[meaning](a.md) of owl"),
        (r"(?=\*\*owl)", "<!-- Check this. -->\n\n"),
        (r"(?=\*\*owl)", "*A line between.*\n\n"),
        ("Pictures of owl", "A barn owl"),
    ],
)
def test_any_edit_survives(entry, credit, old, new):
    first = [dataclasses.replace(entry(word), credit=credit) for word in ("cat", "owl")]
    edited = re.sub(old, new, written(b"Some prose.\n", "a.md", first).decode())
    for glossary in first, [entry("dawn")]:
        text = written(edited.encode(), "a.md", glossary).decode()
        assert new.strip() in text
        assert text.count("**cat**") == (glossary is first)
        assert text.count("**owl**") <= 1 == text.count("## ")


def test_entries_without_a_checksum_are_kept_and_not_repeated(entry):
    old = (
        "Some prose.\n\n## Glossary\n\n**owl**: A bird.\n\n"
        "![Pictures of owl](a-pictures/glossary--owl-limner-0123456789abcdef.jpg)\n\n*By Port*"
    )
    assert len(parse_document(old.encode(), "a.md").paragraphs) == 1
    text = written(old.encode(), "a.md", [entry("owl"), entry("cat")]).decode()
    assert text.startswith(f"{old}\n\n**cat**")
    assert text.count("**owl**") == 1


def test_a_word_without_a_picture_is_listed_once(document, entry):
    glossary = [dataclasses.replace(entry("café"), image=None), entry("dawn")]
    data = document.data
    for words in glossary[:1], glossary, glossary:
        data = written(data, document.name, words)
        text = words_of(data, document.name)
        assert text.count("The meaning of") == len(words)
        assert text.count("Glossary") == (document.name != "a.html")
        assert len(parse_document(data, document.name).paragraphs) == 3
