"""The style sheets of the page, which the desk shares."""

from importlib.resources import files


def stylesheet(name: str) -> str:
    return files("limner.documents").joinpath(name).read_text(encoding="utf-8")
