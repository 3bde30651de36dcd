"""Collages as an Anki deck."""

import io
import json
import sqlite3
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from hashlib import blake2b
from html import escape
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from limner.library.entry import digest
from limner.pictures.marks import NAME_INFIX
from limner.words.drawing.drawable import Drawable
from limner.words.drawing.poster import mosaics

TITLE = "Picture dictionary"
CARD_WIDTH = 900

_DATABASE, _LARGEST_DATABASE = "collection.anki2", 64 * 2**20
_FIELDS = ("Word", "Pictures", "Definition", "Credits")
# Anki updates a note only if its type has the same id and cards, so the reverse is another type.
_TYPES = {
    (1_607_392_319_044, "Limner word"): {
        "name": "Pictures to word",
        "qfmt": "{{Pictures}}",
        "afmt": '{{FrontSide}}<h1 id="answer">{{Word}}</h1><p>{{Definition}}</p>'
        "<small>{{Credits}}</small>",
    },
    (1_607_392_319_045, "Limner word, reversed"): {
        "name": "Word to pictures",
        "qfmt": "<h1>{{Word}}</h1>",
        "afmt": '{{FrontSide}}<p id="answer">{{Pictures}}</p><p>{{Definition}}</p>'
        "<small>{{Credits}}</small>",
    },
}
_STYLE = """
.card { font: 20px/1.4 system-ui, sans-serif; text-align: center; }
img { max-width: 100%; max-height: 60vh; }
h1 { margin: .4em 0 0; }
small { font-size: 11px; opacity: .7; }
"""


def deck(collages: Sequence[Drawable], title: str = TITLE, *, reverse: bool = False) -> bytes:
    """A note is known by its deck and word, so importing updates it, even to another sense."""
    import genanki

    fields = [{"name": name} for name in _FIELDS]
    models = [genanki.Model(*known, fields, [card], _STYLE) for known, card in _TYPES.items()]
    media: dict[str, bytes] = {}
    notes = []
    seen: set[str] = set()
    for collage, (image, credits) in zip(collages, mosaics(collages, CARD_WIDTH), strict=True):
        word, definition, credits = map(_text, (collage.word, collage.definition, credits))
        if image:
            # Named by content: the name must not give the word away, or clash with an older one.
            name = f"card{NAME_INFIX}{blake2b(image.data, digest_size=8).hexdigest()}.jpg"
            media[name] = image.data
        values = (
            [word, f'<img src="{name}">', definition, credits]
            if image
            else [word, definition, "", ""]
        )
        again = collage.word.lower() in seen
        seen.add(collage.word.lower())
        key = "limner", title, collage.word.lower(), collage.hint.lower() if again else ""
        notes.append((key, values))
    cards = genanki.Deck(2**30 + digest(title) % 2**40, title)
    for way, model in enumerate(models[: 1 + reverse]):
        for key, values in notes:
            guid = genanki.guid_for(*key, *["reversed"] * way)
            cards.add_note(genanki.Note(model, values, tags=["limner"], guid=guid))
    return _packed(genanki.Package(cards), media)


def _packed(package: Any, media: dict[str, bytes]) -> bytes:
    """In memory, since genanki's own writer leaves its database in the temporary folder."""
    file, now = io.BytesIO(), time.time()
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(file, "w") as archive:
        package.write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()
        archive.writestr(_DATABASE, database.serialize())
        archive.writestr("media", json.dumps(dict(enumerate(media))))
        for number, data in enumerate(media.values()):
            archive.writestr(str(number), data)
    return file.getvalue()


def title_for_list(name: str, words: Iterable[str], out: Path, *, is_own: bool) -> str:
    """The title of the deck at `out`. `is_own` says that its list has hints or translations.

    Anki takes notes of the same title and word for one, and many a list is called "words". So the
    title names both files if the list is one's own, or if a deck beside `out` has its name for
    another list. A deck that is being replaced keeps its title.
    """
    both, listed = f"{name} ({out.stem})", {_text(word).lower() for word in words}
    titles, _ = _contents(out)
    if out.stem == name or name in titles:
        return name
    # A list that has only grown, or only shrunk, is the same list.
    is_taken = (
        name in theirs and not (known <= listed or listed <= known)
        for theirs, known in map(_contents, out.parent.glob("*.apkg"))
    )
    return both if is_own or both in titles or any(is_taken) else name


def _contents(path: Path) -> tuple[list[str], set[str]]:
    """A deck's titles and its words."""
    try:
        with ZipFile(path) as archive, closing(sqlite3.connect(":memory:")) as database:
            with archive.open(_DATABASE) as file:
                database.deserialize(file.read(_LARGEST_DATABASE))
            [decks] = database.execute("SELECT decks FROM col").fetchone()
            notes = database.execute("SELECT flds FROM notes")
            words = {fields.partition("\x1f")[0].lower() for (fields,) in notes}
        return [each["name"] for each in json.loads(decks).values()], words
    except Exception:  # Whatever else is there, it is no deck of Limner's.
        return [], set()


def _text(text: str) -> str:
    """Anki also reads [sound:…] and [latex] in a field, and splits fields at a control code."""
    return escape(" ".join(text.encode(errors="replace").decode().split())).replace("[", "&#91;")
