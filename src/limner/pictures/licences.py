"""Licences, and what they allow."""

import re
import unicodedata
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
    r"public ?domain|^pd( (old|art|self|us\w*|anon\w*|author|user|ineligible|scan)\b.*?$)?"
    r"|(u s|us|united states) government work|gemeinfrei|domaine public|dom[ií]nio público"
    r"|pubblico dominio|publiek domein": _PUBLIC_DOMAIN,
    r"no known (copyright )?restrictions": Licence("No known copyright restrictions"),
    r"all rights reserved|alle rechte vorbehalten|tous droits réservés|alle rechten voorbehouden"
    r"|todos los derechos reservados|tutti i diritti riservati": _RESERVED,
}
_NC = r"nc|non ?commercial"
_ND = r"nd|no ?deriv(?:s|atives?)(?: works)?"
_SA = r"sa|share ?alike"
_TERM = rf"(?:{_NC}|{_ND}|{_SA})"
_CREATIVE_COMMONS = re.compile(
    rf"\b(?:(?:cc|creative ?commons(?: org)?)(?: licen[cs]es?)? ?(?:by|attribution)"
    rf"|^(?:by|attribution)(?= {_TERM}\b| [1-4]\.\d\b| licen[cs]e$|$))"
    rf"(?P<terms>(?: ?{_TERM})*)(?: licen[cs]e)?"
    r"(?: ?(?:v|version )?(?P<version>[1-4](?:\.\d)?))?\b"
)
# Before 4.0, each country had a licence of its own: a port.
_COUNTRIES = """
armenia:am argentina:ar austria:at österreich:at australia:au azerbaijan:az belgium:be bulgaria:bg
brazil:br canada:ca switzerland:ch chile:cl china:cn colombia:co costa_rica:cr czech_republic:cz
germany:de deutschland:de denmark:dk ecuador:ec estonia:ee egypt:eg spain:es finland:fi france:fr
georgia:ge greece:gr guatemala:gt hong_kong:hk croatia:hr hungary:hu ireland:ie igo:igo israel:il
india:in italy:it japan:jp korea:kr south_korea:kr luxembourg:lu macedonia:mk malta:mt mexico:mx
malaysia:my netherlands:nl norway:no new_zealand:nz peru:pe philippines:ph poland:pl puerto_rico:pr
portugal:pt romania:ro serbia:rs uk_scotland:scotland scotland:scotland sweden:se singapore:sg
slovenia:si thailand:th taiwan:tw ukraine:ua uganda:ug england:uk united_states:us venezuela:ve
vietnam:vn south_africa:za
"""
_PORTS = dict(port.replace("_", " ").split(":") for port in _COUNTRIES.split())
# "3.0 no" is Norway's, but "3.0 no commercial use" and "2.0 at Flickr" are not ports.
_PORT = re.compile(
    rf"[ ,](?P<port>{'|'.join(_PORTS).replace(' ', '[ ,]')}|[a-z]{{2}}\b)\b"
    r"(?P<ends>(?=$|,| (?:deed|legalcode|licen[cs]e|via|by|from|https?|©)(?!\w)))?"
)
_PORTS_THAT_ARE_WORDS = {"am", "at", "be", "de", "in", "it", "my", "no", "us"}

_RESERVATION = re.compile(
    r"\b(not|(?<!deed )(?<!legalcode )no(?! copyright| rights reserved| \d)|non|noncommercial|nc|nd"
    r"|only|except|excluding|unless|until|permission|editorial|prohibited|forbidden|never|isn t"
    r"|nicht|keine?|nur|uniquement|sauf|s[oó]lo)\b"
)
# In its clause, these show that a licence is another work's, another time's, or a guess.
_ELSEWHERE = re.compile(
    r"\b(of|from|after|with|was|uses|using|shows|showing|depicts|depicting|featuring)"
    r"( an?| the| some| two| several)?$"
    r"|\b(based (up)?on|(derived|adapted|modified) from|derivative of|inspired by|includes?"
    r"|including|contains?|containing|incorporat\w+|(will|would|may|might) (be|become|enter|fall)"
    r"|formerly|previously|maybe|probably|possibly|presum\w+|believed|likely|assumed|if|whether)\b"
)
_OTHER_WORK = (
    r"(?:paintings?|artworks?|sculptures?|statues?|originals?|underlying|texts?|data|metadata|music"
    r"|lyrics|fonts?|logos?|background|base ?map|elements?|parts?|portions?|sources?|software|code)"
)
_PART_BEFORE = re.compile(
    rf"\b{_OTHER_WORK}(?: (?:is|are|itself|work|image|photo|in|the|under|licen[cs]ed|available))*$"
)
_PART_AFTER = re.compile(rf"( licen[cs]ed)? {_OTHER_WORK}\b")
# What may follow "public domain" without making it an adjective or a name.
_PLAIN_SEQUEL = re.compile(
    r"( (1\.0|universal|licen[cs]e|photo|photograph|image|picture|work))*"
    r"($|,| (?:via|by|from|in|as|under|because|since|and|or|courtesy|worldwide|cc\w*|https?|us|usa"
    r"|no|nc|\d+|©)(?!\w))"
)
_CLAIM = re.compile(r"(?<!no )(?<!of )(©|\bcopyright(ed)?\b)(?![ ,]*(free|expired|status|©|$))")
_DEDICATION = re.compile(r"\b(released?|dedicated?|placed?|donated?)\b")
_TOKEN = re.compile(r"(\d\.\d|[^\W_]+?(?=\d\.\d)|[^\W_]+|©)([^\w©]*)")
_BREAK = re.compile(r"[,;()\[\]|/.<>•·]|\s[-–—]")
_URL = re.compile(r"https?://\S+")
_PLACE = re.compile(r"public domain (\([\w .]+\))", re.IGNORECASE)
_NOTHING = {"", "unknown", "none", "n,a", "n a", "na", "null", "tbd"}


def stated_licence(name: str, url: str) -> Licence:
    """The licence of a source that gives its name, its address or both. The address is kept."""
    stated, linked = parse_licence(name), licence_in(url)
    if not linked.name:
        return replace(stated, url=stated.url or url) if stated.name else UNKNOWN
    licence = licence_in(f"{name} ({url})") if stated.name else linked
    return replace(licence, url=url) if _URL.fullmatch(url) else licence


@lru_cache(maxsize=1024)
def parse_licence(text: str) -> Licence:
    """A licence from its name, SPDX identifier or URL. Other terms keep their name."""
    text = " ".join(text.split())
    if _clauses(text) in _NOTHING:
        return UNKNOWN
    if (found := licence_in(text)) != UNKNOWN:
        return found
    return Licence(text, text if _URL.fullmatch(text) else "")


@lru_cache(maxsize=1024)
def licence_in(notice: str) -> Licence:
    """The licence that a notice grants, if any. Of several, the strictest terms hold."""
    clauses = _clauses(notice)
    named, rest = _named_in(clauses)
    granted = [one for one, start, end in named if _is_granted(one, clauses, start, end, rest)]
    limits = [one for one, *_ in named if False in (one.commercial, one.modifiable)]
    found = _distinct(granted + limits)
    if not found or (notice.rstrip(")").endswith("?") and not limits):
        return UNKNOWN
    licence = Licence(
        "; ".join(one.name for one in found),
        found[0].url if len(found) == 1 else "",
        _strictest(one.commercial for one in found),
        _strictest(one.modifiable for one in found),
    )
    if licence == _PUBLIC_DOMAIN and (place := _PLACE.search(notice)):
        licence = replace(licence, name=f"{licence.name} {place[1]}")
    if licence != _RESERVED and (_RESERVATION.search(rest) or not set(limits) <= set(granted)):
        # "CC BY, editorial use only" grants nothing for certain.
        commercial = _strictest([licence.commercial, None])
        return Licence(notice, "", commercial, _strictest([licence.modifiable, None]))
    return licence


def _clauses(text: str) -> str:
    """Lower-case words, with a comma between clauses and a space within them."""
    text = re.sub(r"\(c\)|ⓒ", "©", unicodedata.normalize("NFC", text[:2000]).lower())
    parts = (word + ("," if _BREAK.search(gap) else " ") for word, gap in _TOKEN.findall(text))
    return "".join(parts)[:-1]


def _named_in(clauses: str) -> tuple[list[tuple[Licence, int, int]], str]:
    """Each licence with its start and end, and the words that remain."""
    named, rest = [], clauses.replace(",", " ")

    def take(licence: Licence, start: int, end: int) -> None:
        nonlocal rest
        named.append((licence, start, end))
        rest = rest[:start] + " " * (end - start) + rest[end:]

    for match in _CREATIVE_COMMONS.finditer(rest):
        port, end = _port(match, clauses)
        take(_creative_commons(match, port), match.start(), end)
    for pattern, licence in _NAMED.items():
        for match in re.finditer(rf"\b(?:{pattern})\b", rest):
            take(licence, *match.span())
    return named, " ".join(rest.split())


def _is_granted(licence: Licence, clauses: str, start: int, end: int, rest: str) -> bool:
    """Whether the notice puts this picture under a licence, and does not just mention it."""
    if licence == _RESERVED:
        return True
    before, after = clauses[:start], clauses[end:]
    # "The painting (public domain)" has its subject in the clause before.
    lead = before[:-1].rpartition(",")[2]
    if _PART_BEFORE.search(lead) or _PART_AFTER.match(after) or _ELSEWHERE.search(lead):
        return False
    if licence in (_PUBLIC_DOMAIN, _MARK):
        claimed = _CLAIM.search(rest) and not _DEDICATION.search(lead)
        return bool(_PLAIN_SEQUEL.match(after)) and not claimed
    return not ("©" in before and "©" in after)  # A second owner has not agreed to it.


def _distinct(licences: list[Licence]) -> list[Licence]:
    """CC BY beside CC BY 4.0 is one licence, named twice."""
    exact = _CC0 in licences or _MARK in licences
    return [
        one
        for one in dict.fromkeys(licences)
        if not any(other.name.startswith(f"{one.name} ") for other in licences)
        and not (exact and one == _PUBLIC_DOMAIN)
    ]


def _port(licence: re.Match[str], clauses: str) -> tuple[str, int]:
    """The port that follows a Creative Commons licence, and where the two end."""
    match = _PORT.match(clauses, licence.end())
    if match and "1" <= (licence["version"] or "") < "4":
        port = _PORTS.get(match["port"].replace(",", " "), match["port"])
        ends = match["ends"] is not None
        in_address = "commons org" in licence[0] and match[0][0] == ","
        plain = match[0][0] == " " and match["port"] not in _PORTS_THAT_ARE_WORDS
        if (ends or plain) if port in _PORTS.values() else (ends and in_address):
            return port, match.end()
    return "", licence.end()


def _creative_commons(match: re.Match[str], port: str) -> Licence:
    terms = match["terms"]
    nc, nd, sa = (bool(re.search(term, terms)) for term in (_NC, _ND, _SA))
    code = "by" + "-nc" * nc + ("-nd" if nd else "-sa" * sa)
    name, url = f"CC {code.upper()}", ""
    if version := match["version"]:
        parts = [f"{float(version):.1f}", *filter(None, [port])]
        name += " " + " ".join(parts).upper()
        url = f"{_HOME}/licenses/{code}/{'/'.join(parts)}/".replace("nc-nd/1.0", "nd-nc/1.0")
    return Licence(name, url, not nc, not nd)


def _strictest(rights: Iterable[bool | None]) -> bool | None:
    return min(rights, key=[False, None, True].index)
