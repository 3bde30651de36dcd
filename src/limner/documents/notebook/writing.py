"""Figures in a notebook's Markdown cells, with their pictures as attachments."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from limner.documents import markdown, names
from limner.documents.model import Document
from limner.documents.notebook.json_edits import Item, JsonText
from limner.documents.notebook.view import ATTACHMENT, View
from limner.documents.splicing import Edit

if TYPE_CHECKING:
    from limner.documents.prepared import PreparedEntry, PreparedFigure
    from limner.pictures.export import Export

_CELL = 2  # The depth of a cell in the JSON.
# MathJax looks for these in the rendered text, but not across elements.
_DELIMITERS = {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>"}


def write(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> bytes:
    view = View(document.data)
    images = {f.source: f.image for f in (*figures, *(e.figure for e in glossary if e.figure))}
    pieces = view.pieces_of(_illustrated(view, document, figures, glossary))
    stored = JsonText.of(view.source.text, view.source.codec.startswith("utf"))
    edits: list[Edit] = []
    for index, item in enumerate(stored.items(stored.members()["cells"].at)):
        old, new = view.pieces[index], pieces.get(index, view.pieces[index])
        if new != old and view.is_prose[index]:
            edits += _edited(stored, item, view.unlinked(old), view.unlinked(new), images)
        elif new != old:
            above, _, below = new.partition(old) if old else ("", "", new)
            for put, text in (stored.before, above.strip()), (stored.after, below.strip()):
                if text:
                    cell = _new_cell(view, text, images, f"{index} {len(edits)}")
                    edits.append(put(item, stored.written(cell, _CELL), _CELL))
    return view.source.edited(edits).data


def _illustrated(
    view: View,
    document: Document,
    figures: Sequence[PreparedFigure],
    glossary: Sequence[PreparedEntry],
) -> str:
    masks = {mark: f"{view.mark}d{ord(mark)}x" for mark in _DELIMITERS}
    table = str.maketrans(masks)

    def attached(figure: PreparedFigure) -> PreparedFigure:
        credit = tuple((text.translate(table), url) for text, url in figure.credit)
        caption = figure.caption.translate(table)
        return replace(figure, source=ATTACHMENT + figure.source, caption=caption, credit=credit)

    entries = [replace(e, figure=attached(e.figure)) if e.figure else e for e in glossary]
    text = markdown.write(view.as_markdown(document), [*map(attached, figures)], entries).decode()
    for mark, mask in masks.items():
        text = text.replace(mask, _DELIMITERS[mark])
    return text


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _attachments(text: str, images: Mapping[str, Export]) -> dict[str, Any]:
    shown = sorted(names.names_in(text.encode()) & images.keys())
    return {
        name: {images[name].media_type: b64encode(images[name].data).decode()} for name in shown
    }


def _new_cell(view: View, text: str, images: Mapping[str, Export], seed: str) -> dict[str, Any]:
    """For a figure that belongs after code, such as code that its paragraph introduces."""
    cell: dict[str, Any] = {"attachments": _attachments(text, images), "cell_type": "markdown"}
    if view.notebook.has_ids:
        cell["id"] = blake2b(f"{view.mark} {seed}".encode(), digest_size=8).hexdigest()
    return cell | {"metadata": {}, "source": _lines(text)}


def _edited(
    stored: JsonText, cell: Item, old: str, new: str, images: Mapping[str, Export]
) -> Iterator[Edit]:
    members, depth = stored.members(cell.at), _CELL + 1
    source, holder = members["source"], members.get("attachments")
    if stored.text[source.at] == "[":
        yield stored.with_lines(source, _lines(new), depth)
    else:
        yield source.at, source.stop, stored.written(new, depth)
    added = _attachments(new, images)
    if holder and stored.text[holder.at] == "{":
        gone = names.names_in(old.encode()) - names.names_in(new.encode())  # With an old glossary.
        held = {key: item for key, item in stored.members(holder.at).items() if key not in gone}
        entries = [stored.text[item.start : item.stop] for item in held.values()]
        entries += [
            f'"{name}": {stored.written(bundle, depth + 1)}'
            for name, bundle in added.items()
            if name not in held
        ]
        yield stored.rewritten(holder, entries, depth)
    elif holder:
        yield holder.at, holder.stop, stored.written(added, depth)
    elif added:
        first = next(iter(members.values()))
        yield stored.before(first, f'"attachments": {stored.written(added, depth)}', depth)
