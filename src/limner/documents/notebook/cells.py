"""A notebook's cells, and which of them its readers are meant to see."""

import json
import re
from base64 import b64decode
from dataclasses import dataclass
from typing import Any

from limner.documents import limits
from limner.errors import DocumentError

MOST_CELLS = 10_000
MOST_VALUES = 5_000_000  # Parsed, each takes some tens of bytes.

# As Jupyter Book, nbconvert's recipes, Quarto, nbdev and Colab mark them.
_TAG = re.compile(r"(?:remove|hide|hidden)(?:[-_ ](cell|input|output)s?)?", re.IGNORECASE)
_OPTION = re.compile(
    r"(?m)^(?:#|//|--|%%) ?\| *(?:(include|echo|output): *(?i:false)|hide(?:_(input|output))?) *$"
)
_PART = {"echo": "input", "input": "input", "output": "output"}


@dataclass(frozen=True, slots=True)
class Cell:
    kind: str  # "markdown", "code" or "raw".
    source: str
    hides: frozenset[str]  # "input", "output" or both.
    attachments: dict[str, Any]
    outputs: list[Any]

    def attached(self, name: str) -> bytes | None:
        return picture_in(self.attachments.get(name))


@dataclass(frozen=True, slots=True)
class Notebook:
    cells: list[Cell]
    title: str
    has_ids: bool


def open_notebook(text: str) -> Notebook:
    limits.check(text.count(",") + text.count("["), MOST_VALUES, "values")
    try:
        whole = json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as problem:
        cause = "an unresolved merge conflict" if "\n<<<<<<< " in text else "not valid JSON"
        raise DocumentError(f"it is {cause} at line {problem.lineno}") from None
    except ValueError, RecursionError:
        raise DocumentError("it is not a notebook") from None
    if isinstance(whole, dict) and "worksheets" in whole:
        raise DocumentError("it is in a format from before 2015. Open it in Jupyter and save it")
    if not isinstance(cells := _typed(whole, dict).get("cells"), list):
        raise DocumentError("it is not a notebook: it has no cells")
    limits.check(len(cells), MOST_CELLS, "cells")
    title = _typed(_typed(whole.get("metadata"), dict).get("title"), str)
    has_ids = _typed(whole.get("nbformat_minor"), int) >= 5
    return Notebook([_cell(each, number) for number, each in enumerate(cells, 1)], title, has_ids)


def _typed(value: Any, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()


def joined(lines: Any) -> str:
    """A text is stored whole or as its lines."""
    text = "".join(_typed(line, str) for line in lines) if isinstance(lines, list) else lines
    return str(_typed(text, str))


def picture_in(bundle: Any) -> bytes | None:
    """From data in several media types."""
    for kind, content in _typed(bundle, dict).items():
        if kind.startswith("image/"):
            text = joined(content).encode(errors="replace")
            try:
                return text if text.lstrip().startswith(b"<") else b64decode(text + b"==")
            except ValueError:
                continue
    return None


def _cell(stored: Any, number: int) -> Cell:
    source = _typed(stored, dict).get("source")
    lines = source if isinstance(source, list) else [source]
    if not all(isinstance(line, str) for line in lines):
        raise DocumentError(f"cell {number} is damaged: it has no text")
    kind, text = _typed(stored.get("cell_type"), str), joined(source)
    if kind not in ("markdown", "code", "raw"):
        raise DocumentError(f"cell {number} is damaged: its type is not markdown, code or raw")
    hides = _hidden_parts(_typed(stored.get("metadata"), dict), text if kind == "code" else "")
    attachments, outputs = _typed(stored.get("attachments"), dict), stored.get("outputs")
    return Cell(kind, text, hides, attachments, _typed(outputs, list))


def _hidden_parts(metadata: dict[str, Any], code: str) -> frozenset[str]:
    jupyter = _typed(metadata.get("jupyter"), dict)
    tags = (_TAG.fullmatch(_typed(tag, str)) for tag in _typed(metadata.get("tags"), list))
    named = [(tag[1] or "").lower() for tag in tags if tag]
    named += [option[1] or option[2] or "" for option in _OPTION.finditer(code)]
    parts = {_PART.get(name, "cell") for name in named}
    slide = _typed(metadata.get("slideshow"), dict).get("slide_type")
    if slide in ("skip", "notes") or metadata.get("hidden") or metadata.get("nbsphinx") == "hidden":
        parts.add("cell")
    if jupyter.get("source_hidden") or metadata.get("hide_input"):
        parts.add("input")
    if metadata.get("cellView") == "form":
        parts.add("input")
    if jupyter.get("outputs_hidden") or metadata.get("collapsed") or metadata.get("hide_output"):
        parts.add("output")
    return frozenset({"input", "output"} if "cell" in parts else parts)
