import difflib
import json
from base64 import b64encode
from random import Random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from limner.documents.model import Figure
from limner.documents.reading import open_document, parse_document
from limner.documents.writing import render
from limner.errors import DocumentError


def notebook(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return parse_document(f"{nbformat.writes(new_notebook(cells=cells))}\n".encode(), "a.ipynb")


def written(document, figures, **options):
    rendered = render(document, figures, "a.ipynb", **options)
    assert rendered.files == {}
    nbformat.validate(json.loads(rendered.data))
    return rendered.data


def cells_of(data):
    return nbformat.reads(data.decode(), 4).cells


def page_of(document):
    return render(document, [], "a.html").data.decode()


def test_only_markdown_cells_are_prose():
    code = new_code_cell("# Not a title", outputs=[new_output("stream", text="Not prose.")])
    document = notebook("# Tides", code, "## Boats", "One.\n\nTwo.", new_raw_cell("Raw."), "Three.")
    assert document.title == "Tides"
    assert [(p.line, p.text, p.heading) for p in document.paragraphs] == [
        (4, "One.", "Boats"),
        (4, "Two.", "Boats"),
        (6, "Three.", "Boats"),
    ]
    assert "# Not a title" in page_of(document) and "<pre>Not prose.</pre>" in page_of(document)
    assert open_document(document.data).format == "notebook"


def test_a_figure_is_an_attachment_and_all_that_the_diff_shows(picture):
    document = notebook("# Tides", "One.\n\nTwo.", new_code_cell("x = 1.0"))
    data = written(document, [Figure(1, picture, "A boat", "Teal")])
    cell = cells_of(data)[1]
    [name] = cell.attachments
    assert cell.source.startswith(f"One.\n\n![Teal](attachment:{name})\n\n*A boat. By Port")
    changes = difflib.SequenceMatcher(None, document.data.splitlines(), data.splitlines())
    assert {change[0] for change in changes.get_opcodes()} == {"equal", "insert"}
    assert data.decode() == nbformat.writes(nbformat.reads(data.decode(), 4)) + "\n"
    [again] = parse_document(data, "a.ipynb").pictures
    assert (again.limner_id, again.paragraph, again.data[:2]) == (picture.id, 1, b"\xff\xd8")


def test_a_paragraph_is_not_parted_from_the_code_that_it_introduces(picture):
    document = notebook("Run this:", new_code_cell("x = 1"), new_code_cell("y = 2"))
    cells = cells_of(written(document, [Figure(1, picture)]))
    assert [cell.cell_type for cell in cells] == ["markdown", "code", "markdown", "code"]
    assert cells[:2] + cells[3:] == cells_of(document.data)
    assert len(cells[2].attachments) == 1


@pytest.mark.parametrize(
    "metadata",
    [
        {"jupyter": {"source_hidden": True}},
        {"tags": ["remove-cell"]},
        {"tags": ["hide_input"]},
        {"slideshow": {"slide_type": "notes"}},
        {"slideshow": {"slide_type": "skip"}},
    ],
)
def test_hidden_cells_stay_out(metadata):
    hidden = new_markdown_cell("Secret.", metadata=metadata)
    document = notebook("One.", hidden, new_code_cell("Secret", metadata=metadata), "Two.")
    assert [each.text for each in document.paragraphs] == ["One.", "Two."]
    assert "Secret" not in page_of(document)


def test_hidden_outputs_and_tracebacks_stay_out_of_a_page():
    printed = [new_output("stream", text="Secret")]
    table = {"text/html": "<b>Seen</b><p hidden>Secret</p><script>Secret</script><div>"}
    page = page_of(
        notebook(
            "One. <!-- Secret -->",
            new_code_cell("a", outputs=printed, metadata={"jupyter": {"outputs_hidden": True}}),
            new_code_cell("#| include: false\nSecret", outputs=printed),
            new_code_cell("b", outputs=[new_output("stream", name="stderr", text="Secret")]),
            new_code_cell("c", outputs=[new_output("display_data", table)]),
        )
    )
    assert "<b>Seen</b>" in page and "Secret" not in page


@pytest.mark.parametrize("open_end", ["```\ncode", "<!-- a note", "<div hidden>a"])
def test_what_a_cell_leaves_open_ends_with_it(open_end):
    document = notebook("One.", open_end, "Two.")
    assert [each.text for each in document.paragraphs] == ["One.", "Two."]
    assert "Two." in page_of(document)


def test_attachments_of_one_name_stay_apart():
    cells = [
        new_markdown_cell(
            "A text.\n\n![](attachment:image.png)",
            attachments={"image.png": {"image/png": b64encode(data).decode()}},
        )
        for data in (b"one", b"two")
    ]
    found = [(each.source, each.data) for each in notebook(*cells).pictures]
    assert found == [("attachment:image.png", b"one"), ("attachment:image.png", b"two")]


def test_an_attachment_cannot_be_repeated_without_end():
    large = {"a.png": {"image/png": "AAAA" * 2**19}}
    with pytest.raises(DocumentError, match="repeated pictures"):
        notebook(new_markdown_cell("A. " + "![](attachment:a.png)" * 200, attachments=large))


def test_a_caption_does_not_become_mathematics(picture):
    caption = r"From $5 to $6 \(each\) <script>"
    data = written(notebook("One."), [Figure(1, picture, caption, "Teal")])
    assert "<span>&#36;</span>5" in cells_of(data)[0].source
    assert parse_document(data, "a.ipynb").pictures[0].caption.startswith(caption)


def test_wishes_are_filled_in_their_cells(picture):
    document = notebook("One.", "<!-- picture: a boat -->", new_code_cell("x"), "[picture: a gull]")
    assert [(each.phrase, each.line) for each in document.wishes] == [("a boat", 2), ("a gull", 4)]
    data = written(document, [Figure(1, picture, wish=each.phrase) for each in document.wishes])
    assert [len(cell.get("attachments", ())) for cell in cells_of(data)] == [0, 1, 0, 1]
    assert parse_document(data, "a.ipynb").wishes == ()


def test_a_new_glossary_replaces_the_old_with_its_attachments(entry):
    once = written(notebook("A trawler."), [], glossary=[entry("trawler")])
    twice = written(parse_document(once, "a.ipynb"), [], glossary=[entry("gull")])
    [cell] = cells_of(twice)
    assert "**gull**" in cell.source and "**trawler**" not in cell.source
    assert [name.split("-limner")[0] for name in cell.attachments] == ["glossary--gull"]


@pytest.mark.parametrize("seed", range(20))
def test_any_notebook_keeps_all_but_its_figures(seed, everywhere):
    random = Random(seed)
    blocks = ["# Tides", "## Boats", "Café 😀.", "See:", "- a\n- b", "$$\nx\n$$", "```\ny\n```", ""]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": "The last words."}]
    for _ in range(random.randrange(8)):
        source = "\n\n".join(random.choices(blocks, k=random.randrange(4)))
        source = random.choice([source, source.splitlines(keepends=True)])
        kind = random.choice(["markdown", "markdown", "code", "raw"])
        more = {"outputs": [], "execution_count": 7} if kind == "code" else {}
        more = more or random.choice([{}, {"attachments": {}}])
        cells.insert(0, {"cell_type": kind, "metadata": {"a": 1e-7}, "source": source} | more)
    whole = {"nbformat": 4, "nbformat_minor": random.choice([2, 5]), "metadata": {}, "cells": cells}
    for number, cell in enumerate(cells if whole["nbformat_minor"] == 5 else ()):
        cell["id"] = f"cell-{number}"
    text = json.dumps(whole, indent=random.choice([None, 1, 2, "\t"]), ensure_ascii=seed % 2)
    text = text.replace("\n", random.choice(["\n", "\r\n"]))
    document = parse_document(random.choice([b"", b"\xef\xbb\xbf"]) + text.encode(), "a.ipynb")
    assert written(document, []) == document.data
    data = written(document, everywhere(document))
    again = parse_document(data, "a.ipynb")
    assert [p.text for p in again.paragraphs] == [p.text for p in document.paragraphs]
    assert [bool(p.data) for p in again.pictures] == [True] * (len(document.paragraphs) + 1)
    others = [cell for cell in json.loads(data)["cells"] if cell["cell_type"] != "markdown"]
    assert others == [cell for cell in cells if cell["cell_type"] != "markdown"]
    remaining = iter(data)
    assert all(byte in remaining for byte in document.data)  # Nothing is taken out or respelled.
    assert page_of(again).count("data-limner=") == len(again.pictures)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"cells": [\n<<<<<<< HEAD\n', "merge conflict at line 2"),
        ('{"worksheets": []}', "before 2015"),
        ("[1]", "not a notebook"),
        ('{"cells": [{"source": 7}]}', "cell 1 is damaged"),
        (json.dumps({"cells": [{}] * 10_001}), "limit of 10,000 cells"),
    ],
    ids=range(5),
)
def test_what_is_no_notebook_is_refused(text, message):
    with pytest.raises(DocumentError, match=message):
        parse_document(text.encode(), "a.ipynb")


@pytest.mark.parametrize("kind", ["Markdown", "", None])
def test_a_cell_of_an_unknown_type_is_named_and_not_passed_over(kind):
    cells = [{"cell_type": each, "source": "The boats leave."} for each in ("markdown", kind)]
    with pytest.raises(DocumentError, match="cell 2 is damaged: its type is not markdown"):
        parse_document(json.dumps({"cells": cells}).encode(), "a.ipynb")
