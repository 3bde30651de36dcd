"""Which program a Markdown file is written for, where that changes what its text means."""

import os
from pathlib import Path, PurePath
from typing import Literal

Dialect = Literal["common", "mdx", "quarto", "rmarkdown"]

PANDOC = ("quarto", "rmarkdown")
_BY_SUFFIX: dict[str, Dialect] = {".mdx": "mdx", ".qmd": "quarto", ".rmd": "rmarkdown"}


def dialect_of(path: PurePath) -> Dialect:
    if dialect := _BY_SUFFIX.get(path.suffix.lower()):
        return dialect
    folders = path.parents if isinstance(path, Path) else ()
    in_project = any(os.path.lexists(f"{folder}/_quarto.yml") for folder in folders)
    return "quarto" if in_project else "common"
