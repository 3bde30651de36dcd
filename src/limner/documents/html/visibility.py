"""What a browser would not show: by tag, attribute or style, directly or by inheritance."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from limner.documents import splicing
from limner.documents.html.tree import Element, Text, parse, set_of
from limner.errors import DocumentError

Style = dict[str, str]

# What a player, a frame or a canvas holds is only for browsers that lack them.
_NEVER_SHOWN = set_of(
    "audio canvas datalist iframe noembed noframes noscript object rp script style template video"
)
# Frameworks' classes, whose style sheets are seldom at hand.
_HIDING_CLASSES = set_of(
    "d-none hidden hide invisible is-hidden screen-reader-text sr-only visually-hidden"
    " visuallyhidden"
)
_SHOWN_WHEN_WIDE = re.compile(r"\b(d-(sm|md|lg|xl)-|(sm|md|lg|xl):)(block|flex|grid|inline|table)")
_SIZES = ("width", "height", "max-width", "max-height")
_OFFSETS = ("left", "top", "right", "margin-left", "margin-top", "text-indent")
_PROPERTIES = {*_SIZES, *_OFFSETS} | set_of(
    "animation animation-name background background-clip background-color background-image clip"
    " clip-path color content-visibility display filter font font-size opacity overflow overflow-x"
    " overflow-y position scale transform transition visibility -webkit-background-clip"
)
_ZERO = re.compile(r"[+-]?(0+\.?0*|\.0+)([a-z]*|%)")
_FAR_AWAY = re.compile(r"-(\d{3,}(\.\d+)?(r?em|v[wh]|%)|(999|\d{4,})(\.\d+)?p[xt])")
_NO_AREA = re.compile(
    r"rect\(([01](px)?[ ,]*){4}\)|inset\((50|100)%\)|circle\(0(px|%)?[ )]"
    r"|(scale[xy]?|opacity)\(0%?[,)]"
)
_WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True, slots=True)
class _Inherited:
    variables: Style
    paper: object  # The colour behind the text; None if it is not known.
    ink: object = None
    invisible: bool = False
    sizeless: bool = False

    @property
    def hides_text(self) -> bool:
        return self.invisible or self.sizeless or (self.ink is not None and self.ink == self.paper)


def remove_hidden(root: Element, sheets: Sequence[str]) -> list[Element | Text]:
    """Take what is hidden out of the tree, and return it."""
    removed: list[Element | Text] = []

    def prune(parent: Element, inherited: _Inherited) -> None:
        kept: list[Element | Text] = []
        for child in parent.children:
            if isinstance(child, Text):
                hidden, size = inherited.hides_text and parent.tag != "title", child.text.strip()
                parent.size -= len(size) * hidden
            else:
                style, before = _style(child, matched.get(child, []), inherited), child.size
                within = _inherit(inherited, style)
                hidden = _is_gone(child, style) or (child.tag == "img" and within.invisible)
                if not hidden:
                    prune(child, within)
                parent.size = max(0, parent.size - before + child.size * (not hidden))
            (removed if hidden else kept).append(child)
        parent.children = kept

    try:
        matched = {}
        if any(sheets):
            from limner.documents.html.css import cascade

            matched = cascade(root, sheets, _PROPERTIES)
        top = _Inherited({}, paper=_WHITE if all(sheets) else None)
        prune(root, _inherit(top, _style(root, matched.get(root, []), top)))
    except RecursionError:
        raise DocumentError("Its styles are nested too deeply.") from None
    return removed


def without_hidden(markup: str, sheets: Sequence[str]) -> str:
    removed = remove_hidden(parse(markup), sheets)
    return splicing.apply(markup, [(node.start, node.end, "") for node in removed])


def _style(element: Element, matched: list[tuple[str, str, bool]], inherited: _Inherited) -> Style:
    attrs, style = element.attrs, {}
    if not attrs and not matched:
        return {"display": "none"} if element.tag == "dialog" else {}
    by_class = not _HIDING_CLASSES.isdisjoint(element.classes)
    closed = (element.tag == "dialog" and "open" not in attrs) or "popover" in attrs
    if "hidden" in attrs or closed or (by_class and not _SHOWN_WHEN_WIDE.search(attrs["class"])):
        style["display"] = "none"
    for old, name in ("color", "color"), ("bgcolor", "background"), ("background", "background"):
        if old in attrs:
            style[name] = attrs[old].lower()
    if "style" in attrs:
        from limner.documents.html.css import declarations

        matched = matched + declarations(attrs["style"])
    for name, value, _ in sorted(matched, key=lambda declaration: declaration[2]):
        if name == "font" and (size := re.search(r"(?<!\S)(0|[\d.]+[a-z%]+)(?=[ /])", value)):
            name, value = "font-size", size[1]
        style["background" if name == "background-color" else name] = value.lower()
    for name, value in style.items():
        if variable := re.fullmatch(r"var\(\s*(--[\w-]+)\s*(?:,\s*(.*))?\)", value):
            known = style.get(variable[1]) or inherited.variables.get(variable[1])
            style[name] = known or variable[2] or value
    return style


def _is_gone(element: Element, style: Style) -> bool:
    """Whether nothing within it can show."""
    if element.tag in _NEVER_SHOWN or not style:
        return element.tag in _NEVER_SHOWN
    if "limner-gloss" in element.classes:  # It shows on hover.
        return False

    def any_of(pattern: re.Pattern[str], *names: str) -> bool:
        return any(pattern.fullmatch(style.get(name, "")) for name in names)

    clipped = any(style.get(f"overflow{axis}") in ("hidden", "clip") for axis in ("", "-x", "-y"))
    # Many pages fade their content in.
    moves = any(
        style.get(n, "none") != "none" for n in ("animation", "animation-name", "transition")
    )
    shapes = " ".join(style.get(name, "") for name in ("clip", "clip-path", "transform", "filter"))
    return (
        (style.get("display") == "none" and element.tag not in ("html", "body"))
        or style.get("content-visibility") == "hidden"
        or ((clipped or element.tag == "img") and any_of(_ZERO, *_SIZES))
        or any_of(_FAR_AWAY, *_OFFSETS)
        or (
            not (moves or element.tag in ("html", "body"))
            and (any_of(_ZERO, "opacity", "scale") or bool(_NO_AREA.search(shapes)))
        )
    )


def _inherit(outer: _Inherited, style: Style) -> _Inherited:
    if not style:
        return outer
    from tinycss2.color3 import parse_color

    paper, ink, sizeless = outer.paper, outer.ink, outer.sizeless
    if style.get("position") in ("absolute", "fixed"):  # It may lie on a picture.
        paper = None
    if style.get("background", "none") not in ("none", "transparent", "inherit"):
        paper = parse_color(style["background"])
    if style.get("background-image", "none") != "none":
        paper = None
    if style.get("color", "inherit") != "inherit":
        ink = parse_color(style["color"])
        is_stencil = "text" in (style.get("background-clip"), style.get("-webkit-background-clip"))
        if getattr(ink, "alpha", 1) == 0 and not is_stencil:
            ink = paper = "transparent"
    size = style.get("font-size", "inherit")
    if not re.fullmatch(r"inherit|smaller|larger|0*\.?[1-9][\d.]*(em|%)", size):
        sizeless = bool(_ZERO.fullmatch(size) or re.fullmatch(r"(1|0?\.\d+)p[xt]", size))
    visibility = style.get("visibility", "inherit")
    invisible = outer.invisible if visibility == "inherit" else visibility in ("hidden", "collapse")
    own = {name: value for name, value in style.items() if name.startswith("--")}
    variables = outer.variables | own if own else outer.variables
    return _Inherited(variables, paper, ink, invisible, sizeless)
