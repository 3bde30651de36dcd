"""Text on a picture: in the shipped Noto Sans, and in the system's fonts for other scripts."""

import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from PIL import ImageDraw, ImageFont

from limner.notices import Notice
from limner.progress import log
from limner.words.query import one_line

_DATA = Path(__file__).parents[2] / "data"
REGULAR, BOLD = _DATA / "NotoSans-Regular.ttf", _DATA / "NotoSans-Bold.ttf"
_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts", "$WINDIR/Fonts"),
)
_IN_NO_FONT = "\U0010fffe"


@dataclass(frozen=True)
class Pen:
    size: int
    colour: str
    bold: bool = False

    def width(self, text: str) -> float:
        return sum(font.getlength(run) for run, font in self._runs(text))

    def write(self, draw: ImageDraw.ImageDraw, x: float, baseline: float, text: str) -> float:
        """Returns where the text ends."""
        for run, font in self._runs(text):
            draw.text((x, baseline), run, self.colour, font, anchor="ls")
            x += font.getlength(run)
        return x

    def shortened(self, text: str, width: float) -> str:
        text = one_line(text)
        return text if self.width(text) <= width else text[: self._fitting(text, width) - 2] + "…"

    def wrapped(self, text: str, width: float) -> list[str]:
        """Broken at spaces, or within an address or an unspaced script too long for a line."""
        lines, text = [], one_line(text)
        while text:
            end = self._fitting(text, width)
            if end < len(text) and (space := text.rfind(" ", 0, end + 1)) > 0:
                word = text[space + 1 :].partition(" ")[0]
                if space >= end // 2 or self._fitting(word, width) >= len(word):
                    end = space
            lines.append(text[:end])
            text = text[end:].lstrip()
        return lines

    def _fitting(self, text: str, width: float) -> int:
        """How many characters fit; at least two."""
        end = min(len(text), int(width))
        while end > 2 and (used := self.width(text[:end])) > width:
            end = min(end - 1, int(end * width / used) + 1)
        return max(end, 2)

    def _runs(self, text: str) -> list[tuple[str, ImageFont.FreeTypeFont]]:
        own = BOLD if self.bold else REGULAR
        if text.isascii():
            return [(text, _font(own, self.size, shaped=False))]
        paths: list[Path | None] = []
        for character in text:
            # Spaces and marks stay in their word's font, so that a phrase is shaped as one.
            joins = paths and paths[-1] and unicodedata.category(character)[0] in "ZMC"
            paths.append(paths[-1] if joins else font_for(character))
        runs = []
        for path, group in groupby(zip(text, paths, strict=True), lambda pair: pair[1]):
            run = "".join(character if path else "\ufffd" for character, _ in group)
            foreign = path if path != REGULAR else None
            runs.append((run, _font(foreign or own, self.size, shaped=bool(foreign))))
        return runs


@lru_cache(20_000)
def font_for(character: str) -> Path | None:
    if _covers(REGULAR, character):
        return REGULAR
    script = unicodedata.name(character, "?").split()[0].lower()
    fonts = sorted(_system_fonts(), key=lambda path: script not in path.name.lower())
    found = next((path for path in fonts if _covers(path, character)), None)
    if found is None:
        log.warning(
            Notice(
                "no-font", f"No font on this system has “{character}”. Install one, or write HTML."
            )
        )
    return found


def _covers(path: Path, character: str) -> bool:
    """A font draws the same box for every character that it lacks."""
    with suppress(OSError):  # Colour emoji fonts come in one size only.
        font = _font(path, 16, shaped=False)
        return bytes(font.getmask(character)) != bytes(font.getmask(_IN_NO_FONT))
    return False


@cache
def _system_fonts() -> list[Path]:
    """Plain sans-serif faces first."""
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in _FOLDERS)
    found = [path for folder in folders for path in folder.rglob("*.[ot]t[fc]")]

    def plainness(path: Path) -> tuple[bool, bool, str]:
        name = path.name.lower()
        styled = any(style in name for style in ("bold", "italic", "oblique", "light", "mono"))
        return styled, "sans" not in name, name

    return sorted(found, key=plainness)


@lru_cache(64)
def _font(path: Path, size: int, *, shaped: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=None if shaped else ImageFont.Layout.BASIC)
