"""Edits to a JSON text that keep its layout, and every byte that they do not concern."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from limner.documents.splicing import Edit, newline_of

_BETWEEN = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


class Item(NamedTuple):
    key: str  # Empty in an array.
    start: int  # Of its key, if it has one.
    at: int  # Of its value.
    stop: int


@dataclass(frozen=True)
class JsonText:
    text: str
    indent: str | None  # None if it is all on one line.
    newline: str
    is_ascii: bool

    @classmethod
    def of(cls, text: str, is_unicode: bool) -> JsonText:
        indent = re.match(r"\s*\{[\r\n]+([ \t]*)", text[:200].removeprefix("\ufeff"))
        escapes = text[1:].isascii() and re.search(r"\\u(?!00[01])[0-9a-f]{4}", text)
        return cls(
            text, indent[1] if indent else None, newline_of(text), bool(escapes) or not is_unicode
        )

    def _skip(self, at: int) -> int:
        found = _BETWEEN.match(self.text, at)
        return found.end() if found else at

    def items(self, at: int = 0) -> Iterator[Item]:
        """Of the object or array that begins there."""
        at = self._skip(at)
        is_object, at = self.text[at] == "{", self._skip(at + 1)
        while self.text[at] not in "]}":
            key, start = "", at
            if is_object:
                key, at = _DECODER.raw_decode(self.text, at)
            stop = _DECODER.raw_decode(self.text, at := self._skip(at))[1]
            yield Item(key, start, at, stop)
            at = self._skip(stop)

    def members(self, at: int = 0) -> dict[str, Item]:
        return {item.key: item for item in self.items(at)}

    def _line(self, depth: int) -> str:
        return "" if self.indent is None else self.newline + self.indent * depth

    def written(self, value: Any, depth: int) -> str:
        text = json.dumps(value, indent=self.indent, ensure_ascii=self.is_ascii)
        return text.replace("\n", self._line(depth))

    def before(self, item: Item, new: str, depth: int) -> Edit:
        return item.start, item.start, f"{new},{self._line(depth)}"

    def after(self, item: Item, new: str, depth: int) -> Edit:
        return item.stop, item.stop, f",{self._line(depth)}{new}"

    def rewritten(self, holder: Item, entries: list[str], depth: int) -> Edit:
        """An object or array at that depth, with entries as they are to be written."""
        is_spaced = self.indent is None and '": ' in self.text[:100]
        inner = (", " if is_spaced else ",").join(self._line(depth + 1) + each for each in entries)
        return holder.at + 1, holder.stop - 1, inner + self._line(depth) * bool(entries)

    def with_lines(self, holder: Item, lines: list[str], depth: int) -> Edit:
        """An array of strings, in which those that stay are spelled as they were."""
        spelled = [self.text[item.at : item.stop] for item in self.items(holder.at)]
        as_before = dict(zip(map(json.loads, spelled), spelled, strict=True))
        entries = [as_before.get(line) or self.written(line, depth + 1) for line in lines]
        return self.rewritten(holder, entries, depth)
