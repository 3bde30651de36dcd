"""A notebook as HTML, for the page and the desk: its prose, its code and what the code gave."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape, unescape
from typing import Any

import nh3

from limner.documents import markdown, names
from limner.documents.html.visibility import without_hidden
from limner.documents.model import Anchors, Document
from limner.documents.notebook.cells import Cell, joined, picture_in
from limner.documents.notebook.view import ATTACHMENT, View
from limner.documents.outline import tidy
from limner.pictures.export import data_uri

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x1b\ud800-\udfff]")


def to_html(document: Document, markers: Sequence[str]) -> str:
    view = View(document.data)
    whole = view.as_markdown(document)

    def rendered(source: str) -> str:
        return markdown.to_html(replace(whole, data=source.encode(), anchors=Anchors()), [])

    def cell_html(found: re.Match[str]) -> str:
        cell = view.notebook.cells[int(found[1])]
        if cell.kind == "code":
            return "".join(_code(cell))
        return "" if "input" in cell.hides else _balanced(rendered(cell.source))

    def picture(found: re.Match[str]) -> str:
        data, name = view.attached(unescape(found[1])), found[1].rpartition("/")[2]
        source = data_uri("image/png", data) if data else ""
        is_own = names.limner_id(name) and re.fullmatch(r"[\w.-]+", name)
        return f'src="{names.named_data_uri(source, name) if is_own else source}"'

    markup = markdown.to_html(whole, markers)
    markup = re.sub(rf"""src=["']?({ATTACHMENT}[^"'<>\s]*)["']?""", picture, markup)
    markup = re.sub(rf"<pre><code>{view.mark}c(\d+)\n</code></pre>", cell_html, markup)
    return re.sub(rf"{view.mark}[ace]\d+/?", "", markup)


def _code(cell: Cell) -> Iterator[str]:
    if "input" not in cell.hides:
        yield f"<pre><code>{escape(_printable(cell.source))}</code></pre>"
    if "output" not in cell.hides:
        yield from (_output(each) for each in cell.outputs if isinstance(each, dict))


def _output(output: dict[str, Any]) -> str:
    """Warnings and tracebacks are left out: they name folders of the writer's machine."""
    bundle = output["data"] if isinstance(output.get("data"), dict) else {}
    if data := picture_in(bundle):
        alt = escape(tidy(joined(bundle.get("text/plain"))))
        return f'<p><img src="{data_uri("image/png", data)}" alt="{alt}"></p>'
    if markup := _printable(joined(bundle.get("text/html"))):
        return _balanced(without_hidden(markup, []))
    printed = output.get("text") if output.get("name") == "stdout" else bundle.get("text/plain")
    text = _printable(joined(printed))
    return f"<pre>{escape(text)}</pre>" if text.strip() else ""


def _balanced(markup: str) -> str:
    """So that a tag which one cell leaves open does not take in the cells after it."""
    return nh3.clean(markup, url_schemes={"http", "https", "mailto", "data"})


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)
