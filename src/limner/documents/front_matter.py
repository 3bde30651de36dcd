"""The fields at the top of a post. Patterns read them, since many are not valid YAML."""

import re
from dataclasses import dataclass

from limner.documents.dates import date_in

_ENDS = {"---": ("---", "..."), "+++": ("+++",), "{": ("}",), ";;;": (";;;",)}
_LANGUAGE = re.compile(r"(?<=^---) ?(js|javascript|json|toml|yaml|node)$")  # Eleventy names it.
_FIELD = re.compile(r"""\s*(["']?[\w .-]+["']?\s*[:=]|\[|#\s*[a-z])""")
# MkDocs and Pelican also take fields with no rule around them.
_BARE_FIELD = re.compile(r"(?i)(title|date|authors?|slug|tags|category|status|template): ")
_DATE_KEYS = ("date", "publishDate", "pubDate", "published", "created")


@dataclass(frozen=True, slots=True)
class FrontMatter:
    lines: int = 0  # How many it takes.
    text: str = ""

    def value(self, key: str) -> str:
        """As written, with the lines that continue it."""
        name = rf"""^(?:{key}|[ \t]*"{key}")[ \t]*[:=][ \t]*(?:[>|][+-]?)?"""
        found = re.search(rf"""(?im){name}(.*(?:\n(?:[ \t]+(?!"\w+":)|- )\S.*)*)""", self.text)
        return found[1].strip().removesuffix(",") if found else ""

    @property
    def title(self) -> str:
        return unquoted(self.value("title"))

    @property
    def date(self) -> str:
        return next(filter(None, (date_in(self.value(key)) for key in _DATE_KEYS)), "")

    @property
    def tags(self) -> tuple[str, ...]:
        listed = ",".join(self.value(key) for key in ("tags", "categories", "keywords"))
        items = re.findall(r""""[^"\n]*"|'[^'\n]*'|[^\s,\[\]"'-][^,\[\]\n]*""", listed)
        return tuple(dict.fromkeys(filter(None, (unquoted(item.strip()) for item in items))))


def read(lines: list[str]) -> FrontMatter:
    first = next((n for n, line in enumerate(lines) if line.strip()), 0)
    opener, has_language = _LANGUAGE.subn("", lines[first].rstrip())
    closers = _ENDS.get(opener, ())
    for last in range(first + 1, len(lines) if closers else 0):
        if lines[last].rstrip() in closers:
            fields = [line for line in lines[first + 1 : last] if line.strip()]
            if fields and not has_language and not any(_FIELD.match(f[:100]) for f in fields[:5]):
                break  # Only a rule above some prose.
            return FrontMatter(last + 1, "\n".join(fields))
    if _BARE_FIELD.match(lines[0]):
        fields = lines[: next((n for n, line in enumerate(lines) if not line.strip()), 0)]
        if all(re.match(r"[\w-]+:|    ", line) for line in fields):
            return FrontMatter(len(fields), "\n".join(fields))
    return FrontMatter()


def unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return value[1:-1].replace('\\"', '"').replace("''", "'")
    return value
