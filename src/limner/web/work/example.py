"""Something to try on a first start: a short text, with built-in pictograms as its photos."""

import csv
import io
from pathlib import Path

from limner.documents.reading import parse_document
from limner.files import write_bytes
from limner.web.desk import Desk
from limner.web.work.context import Context
from limner.web.work.drafts import Draft, open_draft
from limner.web.work.states import OPENED
from limner.words.pictograms.drawings import drawing

CAPTIONS = {  # By the drawing's name.
    "bicycle": "A bicycle",
    "motor scooter": "A motor scooter",
    "baguette bread": "A loaf of bread from the bakery",
    "croissant": "A croissant from the bakery",
    "cheese wedge": "A piece of cheese",
    "sailboat": "A sailing boat on the water",
    "canoe": "A canoe on the water",
    "swan": "A swan",
    "duck": "A duck",
    "umbrella with rain drops": "An umbrella in the rain",
    "cloud with rain": "A rain cloud",
    "rainbow": "A rainbow",
}


def open_example(desk: Desk) -> Context:
    document = parse_document(Path(__file__).with_name("example.md").read_bytes(), "example.md")
    context, table = Context(desk, open_draft(document, {}, desk, "")), io.StringIO()
    rows = [["file", "caption", "creator", "licence", "source"]]
    for name, caption in CAPTIONS.items():
        if (picture := drawing(name)) and picture.path:
            file = desk.photos.add(context.id, f"{name}.svg", picture.path.read_bytes())
            rows.append([file, caption, picture.creator, picture.licence.name, picture.page_url])
    csv.writer(table).writerows(rows)
    write_bytes(desk.photos.folder(context.id) / "pictures.csv", table.getvalue().encode())

    def add_photos(draft: Draft) -> None:
        draft.photos, draft.options.k = [row[0] for row in rows[1:]], 4

    desk.work.change(context.id, Draft, add_photos, OPENED)
    return context
