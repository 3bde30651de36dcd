"""Which program a Markdown file is written for, where that changes what its text means."""

from pathlib import Path, PurePath
from typing import Literal

from limner.documents.sites import find_site

Dialect = Literal["common", "mdx", "quarto", "rmarkdown"]

PANDOC = ("quarto", "rmarkdown")
_BY_SUFFIX: dict[str, Dialect] = {".mdx": "mdx", ".qmd": "quarto", ".rmd": "rmarkdown"}


def dialect_of(path: PurePath) -> Dialect:
    if dialect := _BY_SUFFIX.get(path.suffix.lower()):
        return dialect
    site = find_site(path) if isinstance(path, Path) else None
    return "quarto" if site and site.generator == "quarto" else "common"
