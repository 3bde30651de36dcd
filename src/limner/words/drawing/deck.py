"""Collages as an Anki deck."""

import io
import tempfile
from collections.abc import Sequence
from hashlib import blake2b
from html import escape
from pathlib import Path

from limner.library.entry import digest
from limner.pictures.marks import NAME_INFIX
from limner.words.collage import Collage
from limner.words.drawing.poster import mosaics

TITLE = "Picture dictionary"
CARD_WIDTH = 900

_MODEL = 1_607_392_319_044  # Anki updates a note only if its type has the same id.
_FIELDS = ("Word", "Pictures", "Definition", "Credits")
_CARD = {
    "name": "Pictures to word",
    "qfmt": "{{Pictures}}",
    "afmt": '{{FrontSide}}<h1 id="answer">{{Word}}</h1><p>{{Definition}}</p>'
    "<small>{{Credits}}</small>",
}
_STYLE = """
.card { font: 20px/1.4 system-ui, sans-serif; text-align: center; }
img { max-width: 100%; max-height: 60vh; }
h1 { margin: .4em 0 0; }
small { font-size: 11px; opacity: .7; }
"""


def deck(collages: Sequence[Collage], title: str = TITLE) -> bytes:
    """A note is known by its deck and word, so importing updates it, even to another sense."""
    import genanki

    fields = [{"name": name} for name in _FIELDS]
    model = genanki.Model(_MODEL, "Limner word", fields, [_CARD], _STYLE)
    cards = genanki.Deck(2**30 + digest(title) % 2**40, title)
    file = io.BytesIO()
    seen: set[str] = set()
    with tempfile.TemporaryDirectory() as folder:
        for collage, (image, credits) in zip(collages, mosaics(collages, CARD_WIDTH), strict=True):
            # Named by content: the name must not give the word away, or clash with an older one.
            name = f"card{NAME_INFIX}{blake2b(image.data, digest_size=8).hexdigest()}.jpg"
            Path(folder, name).write_bytes(image.data)
            word, definition, credits = map(_text, (collage.word, collage.definition, credits))
            again = collage.word.lower() in seen
            seen.add(collage.word.lower())
            guid = genanki.guid_for(
                "limner", title, collage.word.lower(), collage.hint.lower() if again else ""
            )
            values = [word, f'<img src="{name}">', definition, credits]
            cards.add_note(genanki.Note(model, values, tags=["limner"], guid=guid))
        genanki.Package(cards, sorted(map(str, Path(folder).iterdir()))).write_to_file(file)
    return file.getvalue()


def _text(text: str) -> str:
    """Anki also reads [sound:…] and [latex] in a field, and splits fields at a control code."""
    return escape(" ".join(text.encode(errors="replace").decode().split())).replace("[", "&#91;")
