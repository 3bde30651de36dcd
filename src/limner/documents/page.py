"""Any document as one self-contained page, in which none of its own markup can run."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

import nh3

from limner.documents import formats, limits, names, splicing
from limner.documents.html.figures import escape, figure_html
from limner.documents.html.glossary import with_glossary
from limner.documents.html.tree import VOID, Element, parse, set_of
from limner.documents.model import Document
from limner.documents.outline import data_uri_bytes, tidy
from limner.documents.prepared import PreparedEntry, PreparedFigure
from limner.documents.reading import file_link, local_picture
from limner.documents.styles import stylesheet
from limner.errors import DocumentError, LimnerError
from limner.files import reason
from limner.notices import Notice
from limner.parallel import in_threads
from limner.pictures.export import export
from limner.pictures.record import Picture

_ID_PREFIX = "doc-"  # Keeps the document's ids apart from those of an app around it.
_TAGS = (nh3.ALLOWED_TAGS | {"section", "tfoot"}) - {"area", "map", "article"}
_ATTRIBUTES = {
    "*": {"id", "class", "lang", "dir", "title"},
    "a": {"href"},
    "img": {"src", "alt", "width", "height", "data-limner"},
    "ol": {"start"},
    "span": {"tabindex"},
    "td": {"colspan", "rowspan", "style"},
    "th": {"colspan", "rowspan", "style", "scope"},
}
_FORMATTING = set_of("a b big code em font i nobr s small strike strong tt u")
_PLACE = re.compile(r'<div data-place="(\d+)"></div>')
_PATH = re.compile(r"(?i)[a-z]:[\\/]|\\\\|file:|~?/\S+/|Macintosh HD:")
_PAGE = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data: https: http:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<article dir="auto">
{body}
</article>
</body>
</html>
"""


def body_html(document: Document) -> str:
    """The sanitised body, with `<div data-place="N"></div>` wherever a figure can stand."""
    return _body(document.keeping_glossary(), [])


def whole_page(
    document: Document, figures: Sequence[PreparedFigure], glossary: Sequence[PreparedEntry]
) -> tuple[bytes, list[Notice]]:
    notices: list[Notice] = []
    by_place: dict[int, str] = defaultdict(str)
    for figure in figures:
        by_place[figure.place] += figure_html(figure)
    body = _PLACE.sub(lambda place: by_place[int(place[1])], _body(document, notices))
    style = stylesheet("page.css")
    if not glossary and "limner-gloss" in body:  # The input was a page with a glossary.
        style += stylesheet("glossary.css")
    title = escape(document.title or tidy(PurePath(document.name).stem))
    page = _PAGE.format(title=title, style=style, body=body)
    source = splicing.Source(page.encode(), page, "utf-8")
    return (with_glossary(source, glossary) if glossary else source).data, notices


def _body(document: Document, notices: list[Notice]) -> str:
    secret = f"limner{os.urandom(8).hex()}"  # So that no document can forge a marker.
    markers = [f"{secret}n{place}x" for place in range(len(document.anchors.places))]
    try:
        body = _sanitised(formats.FORMATS[document.format].handler.to_html(document, markers))
        body = _with_pictures_inlined(body, document, notices)
    except DocumentError as problem:
        cause = reason(problem)
        raise DocumentError(
            f"Cannot make a page of {document.name}: {cause[:1].lower()}{cause[1:]}."
        ) from problem
    body = _with_places(body, secret, len(markers))
    lead = body.partition('<div data-place="0">')[0]
    if document.title and "<h1" not in lead:
        title = escape(document.title)
        wording = re.escape(nh3.clean(title))
        # Word's title may be a styled heading, or just a bold line.
        line = rf"<(h2|p)\b[^<>]*>(?:<[^<>]+>){{,20}}{wording}(?:</[^<>]+>)*?</\1>"
        titled, found = re.subn(line, lambda _: f"<h1>{title}</h1>", lead, count=1)
        body = (titled if found else f"<h1>{title}</h1>\n{lead}") + body[len(lead) :]
    return body


def _closed(markup: str) -> str:
    """With the end tags that our own reading implies, and so within its limits.

    The sanitiser parses as browsers do: it would nest each <div/> in the last, and copy every
    unclosed <b> into every later paragraph.
    """
    edits = [
        (node.end, node.end, f"</{node.tag}>")
        for node in parse(markup).walk()
        if isinstance(node, Element) and node.end == node.content_end and node.tag not in VOID
        if node.tag in _FORMATTING or markup.endswith("/>", node.start, node.content_start)
    ]
    return splicing.apply(markup, reversed(edits))  # Inner ones first.


def _sanitised(markup: str) -> str:
    return nh3.clean(
        _closed(markup),
        tags=_TAGS,
        clean_content_tags={"script", "style", "title", "noscript", "iframe", "template", "svg"},
        attributes=_ATTRIBUTES,
        attribute_filter=_attribute,
        url_schemes={"http", "https", "mailto", "tel", "data"},
        filter_style_properties={"text-align"},
    )


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "class":
        return " ".join(word for word in value.split() if word.startswith("limner-")) or None
    if name == "id":
        return _ID_PREFIX + value.removeprefix(_ID_PREFIX)
    if name == "href" and value.startswith("#"):
        return f"#{_ID_PREFIX}{value[1:].removeprefix(_ID_PREFIX)}"
    if name == "href" and re.sub(r"[\x00-\x20]", "", value).lower().startswith("data:"):
        return None
    if name == "href" and value.startswith(("/Users/", "/home/", "\\\\")):
        return None
    return value


def _with_places(body: str, secret: str, count: int) -> str:
    """Broken markup may swallow a marker; its place then goes with the next one."""
    waiting = set(range(count))
    lowest = 0

    def places(up_to: int, present: set[int]) -> str:
        nonlocal lowest
        due = [n for n in range(lowest, up_to) if n in waiting and n not in present] + [up_to]
        lowest = max(lowest, up_to)
        markup = "".join(f'<div data-place="{n}"></div>' for n in due if n in waiting)
        waiting.difference_update(due)
        return markup

    whole = re.compile(rf"<p>(?:<\w+>)*{secret}n(\d+)x(?:</\w+>)*?</p>")
    present = set(map(int, whole.findall(body)))
    body = whole.sub(lambda marker: places(int(marker[1]), present), body)
    return re.sub(rf"{secret}n\d+x", "", body) + places(count, set())


def _with_pictures_inlined(body: str, document: Document, notices: list[Notice]) -> str:
    images = list(parse(body).find("img")) if "<img" in body else []
    sources = list({image.attrs.get("src", "") for image in images})
    found = dict(zip(sources, in_threads(lambda s: _shown(s, document), sources), strict=True))
    for source in sorted(s for s in sources if document.path and not found[s]):
        fact = f"The page has only the alt text of {source[:200]}, which cannot be read."
        notices.append(Notice("picture-missing", fact, paths=[source[:200]]))
    inlined = sum(len(found[image.attrs.get("src", "")]) for image in images)
    limits.check_repeats(inlined - sum(map(len, found.values())))
    edits = [(i.start, i.end, _image(i, found[i.attrs.get("src", "")])) for i in images]
    return splicing.apply(body, edits)


def _shown(source: str, document: Document) -> str:
    """What to put in src. A picture is exported afresh, which drops its place and camera."""
    if source.startswith(("http://", "https://")):
        return source if document.path else ""
    try:
        if data := data_uri_bytes(source) or document.attached.get(file_link(source)):
            with TemporaryDirectory() as folder:  # Only files can be exported.
                embedded = Path(folder, "picture")
                embedded.write_bytes(data)
                return export(Picture(path=embedded)).uri
        path = local_picture(document, source)
        return export(Picture(path=path)).uri if path else ""
    except LimnerError:
        return ""


def _image(image: Element, shown: str) -> str:
    source, alt = image.attrs.get("src", ""), image.attrs.get("alt", "")
    alt = "" if _PATH.match(alt) else alt  # Word and some editors fill it with the file's path.
    if not shown:
        return f'<span class="limner-missing">{escape(alt or "Picture")}</span>'
    attrs = image.attrs | {"src": shown, "alt": alt}
    if own := names.limner_id(source):
        attrs["data-limner"] = own
    return "<img " + " ".join(f'{key}="{escape(value)}"' for key, value in attrs.items()) + ">"
