"""Licences, and what they allow."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache


@dataclass(frozen=True, slots=True)
class Licence:
    name: str = ""  # Such as "CC BY-SA 4.0"; empty if unknown.
    url: str = ""
    commercial: bool | None = None  # None: not known.
    modifiable: bool | None = None


UNKNOWN = Licence()

_HOME = "https://creativecommons.org"
_CC0 = Licence("CC0 1.0", f"{_HOME}/publicdomain/zero/1.0/", True, True)
_MARK = Licence("Public Domain Mark 1.0", f"{_HOME}/publicdomain/mark/1.0/", True, True)
_PUBLIC_DOMAIN = Licence("Public domain", "", True, True)
_RESERVED = Licence("All rights reserved", "", False, False)

# Patterns are matched against lower-case words with single spaces between them.
_NAMED = {
    r"cc ?(0|zero)|creative commons (0|zero)|publicdomain zero|public domain dedication": _CC0,
    r"public ?domain mark|pdm": _MARK,
    r"public ?domain|^pd|(u s|us|united states) government work": _PUBLIC_DOMAIN,
    r"no known (copyright )?restrictions": Licence("No known copyright restrictions"),
    r"all rights reserved": _RESERVED,
}
_NC = r"nc|non ?commercial"
_ND = r"nd|no ?deriv(?:s|atives?)(?: works)?"
_SA = r"sa|share ?alike"
_TERM = rf"(?:{_NC}|{_ND}|{_SA})"
_CREATIVE_COMMONS = re.compile(
    rf"\b(?:(?:cc|creative ?commons(?: org)?)(?: licen[cs]es?)? ?(?:by|attribution)"
    rf"|^(?:by|attribution)(?= {_TERM}\b| [1-4]\.[05]\b| licen[cs]e$|$))"
    rf"(?P<terms>(?: ?{_TERM})*)(?: licen[cs]e)?(?: ?v?(?P<version>[1-4](?:\.[05])?))?\b"
    r"(?: (?P<port>igo|at|au|br|ca|ch|de|es|fr|it|jp|nl|nz|pl|se|uk|us)(?=$| deed| legalcode))?"
)
_RESERVATION = re.compile(
    r"\b(not|no(?! copyright)|non|noncommercial|nc|nd|only|except|unless|permission|editorial)\b"
)
_URL = re.compile(r"https?://\S+")
_PLACE = re.compile(r"public domain (\([\w .]+\))", re.IGNORECASE)
_NOTHING = {"", "unknown", "none", "n a", "na", "null", "tbd"}


@lru_cache(maxsize=1024)
def parse_licence(text: str) -> Licence:
    """A licence from its name, SPDX identifier or URL. Other terms keep their name."""
    text = " ".join(text.split())
    if _words(text) in _NOTHING:
        return UNKNOWN
    if (found := licence_in(text)) != UNKNOWN:
        return found
    return Licence(text, text if _URL.fullmatch(text) else "")


@lru_cache(maxsize=1024)
def licence_in(notice: str) -> Licence:
    """The licence that a notice names, if any. Of several, the strictest terms hold."""
    words = _words(notice)
    found = [_creative_commons(match) for match in _CREATIVE_COMMONS.finditer(words)]
    words = _CREATIVE_COMMONS.sub("", words)
    for pattern, licence in _NAMED.items():
        words, count = re.subn(rf"\b(?:{pattern})\b", "", words)
        if count and not (licence is _PUBLIC_DOMAIN and (_CC0 in found or _MARK in found)):
            found.append(licence)
    # "CC BY" beside "CC BY 4.0" is one licence, named twice.
    found = [
        one
        for one in dict.fromkeys(found)
        if not any(other.name.startswith(f"{one.name} ") for other in found)
    ]
    if not found:
        return UNKNOWN
    licence = Licence(
        "; ".join(one.name for one in found),
        found[0].url if len(found) == 1 else "",
        _strictest(one.commercial for one in found),
        _strictest(one.modifiable for one in found),
    )
    if licence == _PUBLIC_DOMAIN and (place := _PLACE.search(notice)):
        licence = replace(licence, name=f"{licence.name} {place[1]}")
    if licence != _RESERVED and _RESERVATION.search(words):
        # "CC BY, editorial use only" grants nothing for certain.
        commercial = _strictest([licence.commercial, None])
        return Licence(notice, "", commercial, _strictest([licence.modifiable, None]))
    return licence


def _words(text: str) -> str:
    return " ".join(re.findall(r"\d\.\d|[^\W_]+?(?=\d\.\d)|[^\W_]+", text[:2000].lower()))


def _creative_commons(match: re.Match[str]) -> Licence:
    terms = match["terms"]
    nc, nd, sa = (bool(re.search(term, terms)) for term in (_NC, _ND, _SA))
    code = "by" + "-nc" * nc + ("-nd" if nd else "-sa" * sa)
    name, url = f"CC {code.upper()}", ""
    if version := match["version"]:
        parts = [f"{float(version):.1f}", *filter(None, [match["port"]])]
        name += " " + " ".join(parts).upper()
        url = f"{_HOME}/licenses/{code}/{'/'.join(parts)}/"
    return Licence(name, url, not nc, not nd)


def _strictest(rights: Iterable[bool | None]) -> bool | None:
    return min(rights, key=[False, None, True].index)
