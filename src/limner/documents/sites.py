"""The static site that a document belongs to, and where that site serves pictures from."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, Literal
from urllib.parse import urlsplit

from limner.documents import limits
from limner.errors import LimnerError
from limner.files import read_bytes
from limner.text import decode

Generator = Literal["hugo", "jekyll", "hexo", "mkdocs", "docusaurus", "eleventy", "quarto"]

_DATA_SUFFIXES = (".toml", ".yaml", ".yml", ".json")
_SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts")
_QUOTED = r"""["'`]([^"'`\n]*)["'`]"""


@dataclass(frozen=True, slots=True)
class Site:
    """As seen from one of its documents."""

    generator: Generator
    root: Path
    serves_neighbours: bool  # Whether a relative link to a file beside the document works.
    served: dict[Path, str] = field(default_factory=dict)  # Folders copied whole, and their URLs.
    pictures: Path | None = None  # The usual folder for pictures, within one of those.

    def address_of(self, path: Path) -> str | None:
        for folder, address in self.served.items():
            if path.is_relative_to(folder):
                return "/".join([address, *path.relative_to(folder).parts])
        return None

    def file_at(self, link: str) -> Path | None:
        for folder, address in self.served.items():
            prefix = address.replace(" ", "") + "/"  # A template tag is read without its spaces.
            if link.startswith(prefix) and ".." not in link.split("/"):
                return folder / link.removeprefix(prefix).lstrip("/")
        return None


def find_site(document: Path) -> Site | None:
    """The nearest site that publishes `document`, which need not exist yet."""
    document = Path(os.path.realpath(document.parent), document.name)
    for root in document.parents:
        for find in _FINDERS:
            with suppress(OSError, ValueError):
                if site := find(root, document):
                    return site
        if os.path.lexists(root / ".git"):
            break
    return None


def _config(root: Path, stems: tuple[str, ...], suffixes: tuple[str, ...]) -> Path | None:
    paths = (root / f"{stem}{suffix}" for stem in stems for suffix in suffixes)
    return next((path for path in paths if path.is_file()), None)


def site_file_text(path: Path) -> str:
    """Of a site's settings, template or post. Empty if it cannot be read."""
    with suppress(LimnerError):
        return decode(read_bytes(path, limits.MB))[0].lstrip("\ufeff")
    return ""


def _settings(path: Path) -> dict[str, Any]:
    """By their names in lower case. None are read from a file that its site could not read."""
    import json
    import tomllib

    import yaml

    text = site_file_text(path)
    with suppress(ValueError, yaml.YAMLError, RecursionError, AttributeError):
        load = {".toml": tomllib.loads, ".json": json.loads}.get(path.suffix)
        # This loader gives only strings, lists and dictionaries, and passes over any tag.
        found = load(text) if load else yaml.load(text, yaml.BaseLoader)
        return {name.lower(): value for name, value in found.items()}
    return {}


def _setting(settings: dict[str, Any], name: str, default: str = "") -> str:
    value = settings.get(name)
    value = value[0] if isinstance(value, list) and value else value
    return str(value) if value and isinstance(value, str | bool) else default


def _within(root: Path, folder: str) -> Path:
    """A site's settings never send pictures outside it."""
    path = Path(os.path.normpath(root / folder))
    if not path.is_relative_to(root):
        raise ValueError(folder)
    return path


def _hugo(root: Path, document: Path) -> Site | None:
    stems = ("hugo", "config", "config/_default/hugo", "config/_default/config")
    if not (config := _config(root, stems, _DATA_SUFFIXES)):
        return None
    settings = _settings(config)
    if config.stem == "config" and config.parent == root and "baseurl" not in settings:
        marks = ("archetypes", "layouts", "themes", "static")
        if not any((root / mark).is_dir() for mark in marks):
            return None
    content = root / _setting(settings, "contentdir", "content")
    if not document.is_relative_to(content) and "content" not in document.relative_to(root).parts:
        return None
    rewritten = "true" in (_setting(settings, n).lower() for n in ("canonifyurls", "relativeurls"))
    base = "" if rewritten else urlsplit(_setting(settings, "baseurl")).path.rstrip("/")
    static = _within(root, _setting(settings, "staticdir", "static"))
    is_bundle = bool(re.fullmatch(r"index(\.[\w-]+)?\.\w+", document.name))
    return Site("hugo", root, is_bundle, {static: base}, static / "images")


def _jekyll(root: Path, document: Path) -> Site | None:
    config = _config(root, ("_config",), _DATA_SUFFIXES[:3])
    if not config or (root / "_toc.yml").exists():  # That is a Jupyter Book.
        return None
    settings = _settings(config)
    if '"hexo"' in site_file_text(root / "package.json"):
        source = _within(root, _setting(settings, "source_dir", "source"))
        served = {source: _setting(settings, "root").rstrip("/")}
        site = Site("hexo", root, False, served, source / "images")
    else:
        source = _within(root, _setting(settings, "source", "."))
        served = {source: "{{ site.baseurl }}"}
        site = Site("jekyll", root, False, served, source / "assets" / "images")
    return site if document.is_relative_to(source) else None


def _eleventy(root: Path, document: Path) -> Site | None:
    if not (config := _config(root, (".eleventy", "eleventy.config"), _SCRIPT_SUFFIXES)):
        return None
    # It is a program, which is never run.
    script = re.sub(r"(?m)^\s*//.*", "", site_file_text(config))

    def option(name: str) -> str:
        found = re.search(rf"(?:\b{name}[\"']?\s*:|(?i:set{name}Directory)\()\s*{_QUOTED}", script)
        return found[1].strip("/") if found else ""

    source = _within(root, option("input"))
    if not document.is_relative_to(source):
        return None
    base = "" if "HtmlBasePlugin" in script else option("pathPrefix")
    served = {}
    for call in re.findall(r"addPassthroughCopy\(([^()]{0,2000})\)", script):
        copies = re.findall(rf"{_QUOTED}\s*:\s*{_QUOTED}", call) if "{" in call[:3] else []
        for origin, target in copies or [(name, "") for name in re.findall(_QUOTED, call)[:1]]:
            origin = re.sub(r"/\*\*(/\*)?$|/\*$", "", origin)
            if "*" not in origin and not PurePosixPath(origin).suffix:
                folder = _within(root, origin.lstrip("/"))
                inner = folder.relative_to(source if folder.is_relative_to(source) else root)
                address = PurePosixPath("/", base, (target or inner.as_posix()).strip("/"))
                served[folder] = str(address).rstrip("/")
    named = (f for f in served if re.fullmatch("img|images?|media|photos|pictures", f.name))
    general = (f / "images" for f in served if f.name in ("assets", "public", "static", "uploads"))
    pictures = next(named, None) or next(general, None)
    return Site("eleventy", root, "eleventyImageTransformPlugin" in script, served, pictures)


def _following_links(
    generator: Generator, stem: str, suffixes: tuple[str, ...], static: str = ""
) -> Callable[[Path, Path], Site | None]:
    """For generators that themselves publish whatever a page links to."""

    def find(root: Path, document: Path) -> Site | None:
        served = {root / static: ""} if static else {}
        return Site(generator, root, True, served) if _config(root, (stem,), suffixes) else None

    return find


_FINDERS = (
    _hugo,
    _jekyll,
    _eleventy,
    _following_links("mkdocs", "mkdocs", (".yml", ".yaml")),
    _following_links("docusaurus", "docusaurus.config", _SCRIPT_SUFFIXES, "static"),
    _following_links("quarto", "_quarto", (".yml", ".yaml"), "."),
)
