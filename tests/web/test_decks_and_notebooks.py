import io

import nbformat
import pptx
from web.pages import STORY, downloaded, plan_of

PARAGRAPHS = [text.strip() for text in STORY.split("\n\n")[1:]]


def open_in(page, api, name, data):
    page.goto(api.url)
    upload = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_label("Caption").first.fill("Our own words")
    return len(plan_of(page))


def test_a_deck_is_opened_and_downloaded(page, api):
    deck, file = pptx.Presentation(), io.BytesIO()
    for text in PARAGRAPHS:
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = text[:120]
    deck.save(file)
    shown = open_in(page, api, "walk.pptx", file.getvalue())
    after = pptx.Presentation(io.BytesIO(downloaded(page, "PowerPoint").read_bytes()))
    shapes = [shape for slide in after.slides for shape in slide.shapes]
    assert sum(hasattr(shape, "image") for shape in shapes) == shown > 0
    assert any("Our own words" in shape.text for shape in shapes if shape.has_text_frame)


def test_a_notebook_is_opened_and_downloaded(page, api):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_markdown_cell, PARAGRAPHS)))
    shown = open_in(page, api, "walk.ipynb", nbformat.writes(notebook).encode())
    cells = nbformat.reads(downloaded(page, "Notebook").read_text("utf-8"), 4).cells
    assert sum(len(cell.get("attachments", ())) for cell in cells) == shown > 0
