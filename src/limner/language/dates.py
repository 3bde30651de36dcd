"""The days, months and years that a text names."""

import re
from calendar import monthrange
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from limner.errors import LimnerError

# English first, then German, French, Spanish, Italian, Portuguese and Dutch where they differ.
_MONTHS = """
january jan januar janvier enero gennaio janeiro januari
february feb februar février febrero febbraio fevereiro februari
march mar märz mars marzo março maart
april apr avril abril aprile
may mai mayo maggio maio mei
june jun juni juin junio giugno junho
july jul juli juillet julio luglio julho
august aug août agosto augustus
september sep sept septembre septiembre settembre setembro
october oct oktober octobre octubre ottobre outubro
november nov novembre noviembre novembro
december dec dezember décembre diciembre dicembre dezembro
"""
_NUMBERS = {name: n for n, line in enumerate(_MONTHS.split("\n")) for name in line.split()}
_MONTH = rf"(?P<name>{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\b\.?"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"
_FORMS = (
    rf"{_YEAR}[-/.:](?P<month>[01]?\d)[-/.:](?P<day>[0-3]?\d)(?:[T ]\d\d:[\d:.]+\S*)?",
    rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
    rf"(?P<day>[0-3]?\d)\.\s?(?P<month>[01]?\d)\.\s?{_YEAR}",
    rf"(?P<day>1[3-9]|[23]\d)[-/](?P<month>[01]?\d)[-/]{_YEAR}",
    rf"(?P<month>[01]?\d)[-/](?P<day>1[3-9]|[23]\d)[-/]{_YEAR}",
    rf"{_DAY}[ -](?:of |de )?{_MONTH},?[ -](?:de )?{_YEAR}",
    rf"{_MONTH} {_DAY},? {_YEAR}",
    rf"{_MONTH},? (?:of |de )?{_YEAR}",
    rf"{_YEAR}[-/](?P<month>0\d|1[0-2])",
    rf"(?P<month>[01]?\d)/{_YEAR}",
    _YEAR,
)
_YEARLESS = rf"{_DAY} (?:of |de )?{_MONTH}", rf"{_MONTH} {_DAY}"


class Mention(NamedTuple):
    first: date
    last: date
    start: int  # In the text.
    end: int


def period(text: str) -> tuple[date, date]:
    """The first and last day of a day, month or year, however it is spelled."""
    text = text.strip()
    for found in mentions(text):
        if (found.start, found.end) == (0, len(text)):
            return found.first, found.last
    raise LimnerError(
        f"{text[:40]!r} is not a clear date. Write it as 2026-07-14, 2026-07 or 2026."
    )


def iso_period(text: str) -> str:
    """A day, month or year in ISO 8601, however it is spelled. Empty if it is not clear."""
    try:
        first, last = period(text[:100])
    except LimnerError:
        return ""
    return first.isoformat()[: 10 if first == last else 7 if first.month == last.month else 4]


def mentions(text: str, written: date | None = None) -> Iterator[Mention]:
    """The most exact first. A day without a year is the last such day when it was `written`."""
    taken = bytearray(len(text))
    forms = _FORMS if re.search(r"\d{4}", text) else ()
    for form in (*forms[:-1], *(_YEARLESS if written else ()), *forms[-1:]):
        for match in re.finditer(rf"(?<![\w/.$€£]){form}(?![\w/]|[.,]\d)", text, re.IGNORECASE):
            start, end = match.span()
            if not any(taken[start:end]) and (days := _days(match.groupdict(), written)):
                taken[start:end] = b"\1" * (end - start)
                yield Mention(*days, start, end)


def _days(parts: dict[str, str], written: date | None) -> tuple[date, date] | None:
    month = _NUMBERS.get(parts.get("name", "").lower()) or int(parts.get("month", 0))
    try:
        if "year" not in parts:
            assert written
            day = date(written.year, month, int(parts["day"]))
            day = day if day <= written else day.replace(year=day.year - 1)
            return day, day
        year = int(parts["year"])
        if "day" in parts:
            return (day := date(year, month, int(parts["day"]))), day
        if len(parts) == 1:
            return date(year, 1, 1), date(year, 12, 31)
        return date(year, month, 1), date(year, month, monthrange(year, month)[1])
    except ValueError:
        return None
