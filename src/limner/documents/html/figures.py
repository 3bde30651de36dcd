"""A figure as HTML, for every format that holds some."""

import html
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from limner.documents.prepared import LinkedText, PreparedFigure


class Classes(NamedTuple):
    figure: str = ""
    image: str = ""
    caption: str = ""


def escape(text: str) -> str:
    """Braces and brackets too, since a page may pass through Liquid, Hugo or WordPress."""
    return html.escape(text).replace("{", "&#123;").replace("[", "&#91;").replace("]", "&#93;")


def figure_html(
    figure: PreparedFigure, classes: Classes | None = None, escape: Callable[[str], str] = escape
) -> str:
    classes = classes or Classes()
    parts = [escape(figure.caption)] if figure.caption else []
    if figure.credit:
        parts.append(f'<small class="limner-credit">{linked(figure.credit, escape)}</small>')
    caption = f"<figcaption{_class(classes.caption)}>{' '.join(parts)}</figcaption>" * bool(parts)
    image = image_html(figure, classes.image, escape)
    return f"<figure{_class(f'{classes.figure} limner-figure')}>{image}{caption}</figure>"


def _class(names: str) -> str:
    return f' class="{html.escape(names.strip())}"' if names else ""


def image_html(
    figure: PreparedFigure, classes: str = "", escape: Callable[[str], str] = escape
) -> str:
    loading = ' loading="lazy"' if figure.lazy else ""
    return (
        f'<img data-limner="{figure.id}"{_class(classes)} alt="{escape(figure.alt)}"'
        f' width="{figure.image.width}" height="{figure.image.height}"{loading}'
        f' style="max-width: 100%; height: auto" src="{html.escape(figure.source)}" />'
    )


def linked(phrases: Sequence[LinkedText], escape: Callable[[str], str] = escape) -> str:
    return "".join(
        f'<a href="{html.escape(url)}">{escape(text)}</a>' if url else escape(text)
        for text, url in phrases
    )
