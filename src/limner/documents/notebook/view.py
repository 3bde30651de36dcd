"""A notebook as one Markdown text, so that all that Limner knows of Markdown serves it too.

Each cell is followed by a comment with its number. A cell that is not prose stands there as a
block of code, and a hidden one as nothing.
"""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property
from hashlib import sha256
from itertools import accumulate
from pathlib import PurePath
from urllib.parse import unquote

from limner.documents import limits, markdown, splicing
from limner.documents.model import Document
from limner.documents.notebook.cells import Cell, open_notebook
from limner.errors import DocumentError

AS_MARKDOWN = PurePath("cells.md")
ATTACHMENT = "attachment:"

_MAY_RUN_ON = re.compile(r"```|~~~|<|\$\$|%%|\{|:::|\\begin")
_SURROGATE = re.compile("[\ud800-\udfff]")


class View:
    def __init__(self, data: bytes) -> None:
        self.source = splicing.Source.of(data)
        self.notebook = open_notebook(self.source.text)
        self.mark = f"limner{sha256(data).hexdigest()[:24]}"  # No notebook holds its own digest.
        cells = self.notebook.cells
        size = sum(len(cell.source) for cell in cells if cell.kind != "code")
        limits.check(size // limits.MB, limits.TEXT_BYTES // limits.MB, "MB of Markdown")
        if any(_SURROGATE.search(cell.source) for cell in cells if cell.kind != "code"):
            raise DocumentError("a cell has half of a character. Open it in Jupyter and save it")
        self.is_prose = [self._is_prose(cell) for cell in cells]
        self.pieces = [self._piece(cell, index) for index, cell in enumerate(cells)]
        self._ended = [
            f"{piece}\n\n<!--{self.mark}e{n}-->\n\n" for n, piece in enumerate(self.pieces)
        ]
        self.data = "".join(self._ended).encode()
        self._decoded: dict[tuple[str, str], bytes | None] = {}
        self._repeated = 0  # Bytes, of attachments that are shown again.

    def _is_prose(self, cell: Cell) -> bool:
        """Jupyter ends with its cell a fence or a comment that is left open. One text would not."""
        if cell.kind != "markdown" or "input" in cell.hides:
            return False
        if not _MAY_RUN_ON.search(cell.source):
            return True
        probe = markdown.read(f"\n{cell.source}\n\n<!---->\n\n{self.mark}".encode(), AS_MARKDOWN)
        return bool(probe.paragraphs) and probe.paragraphs[-1].text == self.mark

    def _piece(self, cell: Cell, index: int) -> str:
        if self.is_prose[index]:  # Cells often have attachments of one name.
            link = self.link(index) if cell.attachments else ATTACHMENT
            return re.sub(rf"(?<=[(<=\"' ]){ATTACHMENT}(?=\S)", link, cell.source)
        if cell.kind == "raw" and index == 0 and re.fullmatch(r"(?s)---\n.*\n---\s*", cell.source):
            return cell.source.rstrip()  # Quarto's front matter.
        is_seen = cell.kind != "raw" and cell.source.strip() and len(cell.hides) < 2
        return f"```\n{self.mark}c{index}\n```" if is_seen else ""

    def link(self, index: int) -> str:
        return f"{ATTACHMENT}{self.mark}a{index}/"

    def unlinked(self, text: str) -> str:
        return re.sub(rf"{self.mark}a\d+/", "", text)

    def attached(self, source: str) -> bytes | None:
        found = re.fullmatch(rf"{ATTACHMENT}{self.mark}a(\d+)/(.*)", source)
        if not found:
            return None
        cell, name = self.notebook.cells[int(found[1])], unquote(found[2])
        if (key := (found[1], name)) in self._decoded:
            self._repeated += len(self._decoded[key] or b"")
            limits.check_repeats(self._repeated)
        else:
            self._decoded[key] = cell.attached(found[2]) or cell.attached(name)
        return self._decoded[key]

    @cached_property
    def _last_lines(self) -> list[int]:
        return list(accumulate(len(splicing.LINE_END.findall(each)) for each in self._ended))

    def cell_at(self, line: int | None) -> int:
        """Both count from 1."""
        return bisect_right(self._last_lines, (line or 1) - 1) + 1

    def as_markdown(self, document: Document) -> Document:
        """Without its pictures, whose form new ones would take: attachments need plain links."""
        return replace(
            document,
            name=AS_MARKDOWN.name,
            format="markdown",
            data=self.data,
            path=None,
            pictures=(),
        )

    def pieces_of(self, text: str) -> dict[int, str]:
        """Of this view after an edit, by their cells' indices."""
        parts = re.split(rf"\n\n<!--{self.mark}e(\d+)-->\n\n", text)
        return dict(zip(map(int, parts[1::2]), parts[::2], strict=False))
