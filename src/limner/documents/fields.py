"""Front matter as keys with positions, so that one can be filled in and the rest left as it is."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from limner.documents import front_matter, splicing

Key = tuple[str, ...]  # From the outermost. An item of a YAML list is "-".

WRITABLE = ("yaml", "toml", "json", "bare")

_QUOTED = r""""(?:\\.|[^"\\])*+"|'[^']*+'"""
_FIELD = re.compile(
    rf"""([ \t]*)(?:(-)(?!\S)|["']?([\w.-]+)["']?[ \t]*(?::(?![^\s"\[{{])|=))"""
    rf"""[ \t]*((?:{_QUOTED}|[^\s#,]|(?<=\S)#|[ \t,]++(?=[^\s#]))*+)"""
)
_TABLE = re.compile(r"\s*\[\[?\s*([\w.-]+)\s*\]")
_EMPTY = re.compile(r"""(?i)|null|~|\[?\s*(""|'')?\s*\]?""")


class Field(NamedTuple):
    key: Key
    value: str  # As written.
    line: int
    column: int  # Of the value.
    indent: str

    @property
    def is_empty(self) -> bool:
        return self.value != "[" and bool(_EMPTY.fullmatch(self.value))

    @property
    def text(self) -> str:
        return self.value.strip("[]\"' ")


@dataclass(frozen=True, slots=True)
class Fields:
    syntax: str
    lines: list[str]  # With its rules. None if there is no front matter.
    ends: list[int]
    all: list[Field]

    @property
    def leaves(self) -> list[Field]:
        parents = {field.key[:n] for field in self.all for n in range(len(field.key))}
        return [field for field in self.all if field.key not in parents]


def of(text: str) -> Fields:
    lines, ends = splicing.split_lines(text)
    lines = lines[: front_matter.read(lines).lines]
    opener = next((line.strip() for line in lines if line.strip()), "---")
    named = {"---": "yaml", "+++": "toml", "{": "json"}.get(opener)
    syntax = named or (opener[3:].strip() if opener.startswith(("---", ";;;")) else "bare")
    found: list[Field] = []
    parents: list[Field] = []
    table: Key = ()
    for number, line in enumerate(lines):
        if syntax == "toml" and (header := _TABLE.match(line)):
            table = tuple(header[1].split("."))
            found.append(Field(table, "{", number, 0, ""))
        elif field := _FIELD.match(line[:2000]):
            indent, dash, name, value = field.groups()
            depth = len(indent) + bool(dash)  # A list need not be indented below its key.
            while parents and len(parents[-1].indent) + (parents[-1].key[-1] == "-") >= depth:
                parents.pop()
            outer = parents[-1].key if parents else ()
            key = (
                (*table, *name.split(".")) if syntax == "toml" and name else (*outer, name or dash)
            )
            is_text = parents and syntax != "toml" and parents[-1].value not in ("", "{")
            if not is_text:
                value = value or _continuation(lines, number, indent)
                found.append(Field(key, value, number, field.start(4), indent))
                parents.append(found[-1])
    return Fields(syntax, lines, ends, found)


def _continuation(lines: list[str], number: int, indent: str) -> str:
    """YAML lets a value start on the next line."""
    below = "".join(lines[number + 1 : number + 2])
    is_deeper = below.startswith(indent + " ") and not below.strip().startswith("#")
    return below.strip() if is_deeper and not _FIELD.match(below[:2000]) else ""


def filled(source: splicing.Source, key: Key, value: str | list[str]) -> splicing.Source:
    """With the value at `key`, unless that has one."""
    matter = of(source.text)
    written = json.dumps(value, ensure_ascii=False) if matter.syntax != "bare" else str(value)
    if old := next((field for field in matter.all if field.key == key), None):
        if not old.is_empty or old not in matter.leaves:
            return source
        line = matter.lines[old.line]
        at = matter.ends[old.line] - len(line) + old.column
        before = "" if line[old.column - 1].isspace() else " "
        after = " " if not old.value and line[old.column :] else ""
        edit = at, at + len(old.value), before + written + after
    elif not matter.lines:
        at = splicing.text_start(source.text)
        edit = at, at, f"---\n{_nested(key, written, '', 'yaml')}\n---\n\n"
    else:
        line_above, new = _insertion(matter, key, written)
        edit = matter.ends[line_above], matter.ends[line_above], f"\n{new}"
    start, stop, new = edit
    new = new.replace("\n", splicing.newline_of(source.text))
    if not source.codec.startswith("utf") and matter.syntax != "bare":
        new = re.sub(r"[^\0-~]", lambda mark: json.dumps(mark[0])[1:-1], new)
    return source.edited([(start, stop, new)])


def _insertion(matter: Fields, key: Key, written: str) -> tuple[int, str]:
    """The line that a new field follows, and its text."""
    holders = [field for field in matter.all if field.key == key[: len(field.key)]]
    parent = holders[-1] if holders else None
    outer = parent.key if parent else ()
    inner = [field for field in matter.all if field.key[: len(outer)] == outer and field != parent]
    opener = next(number for number, line in enumerate(matter.lines) if line.strip())
    first, rest = parent.line if parent else opener, key[len(outer) :]
    deeper = f"{parent.indent}  " if parent else ""
    indent = inner[0].indent if inner else deeper * (matter.syntax != "toml")
    new = _nested(rest, written, indent, matter.syntax)
    if matter.syntax == "json":
        return first, new + "," * bool(inner)
    later = (
        field.line
        for field in matter.all
        if field.line > first
        and (field.value == "{" if matter.syntax == "toml" else field.key[: len(outer)] != outer)
    )
    last = next(later, len(matter.lines) - (matter.syntax != "bare")) - 1
    while last > first and not matter.lines[last].strip():
        last -= 1
    return last, new


def _nested(key: Key, written: str, indent: str, syntax: str) -> str:
    if syntax == "toml":
        return f"{indent}{'.'.join(key)} = {written}"
    name = f'{indent}"{key[0]}":' if syntax == "json" else f"{indent}{key[0]}:"
    if len(key) == 1:
        return f"{name} {written}"
    inner = _nested(key[1:], written, f"{indent}  ", syntax)
    return f"{name} {{\n{inner}\n{indent}}}" if syntax == "json" else f"{name}\n{inner}"
