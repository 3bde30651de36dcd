"""When a picture was taken, from what its metadata and its name say."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from limner.pictures.wording import tidy

_MOMENT = re.compile(
    r"([12]\d{3})(?:[-:/.]?(\d\d|(?<=[-/.])\d)(?:[-:/.]?(\d\d|(?<=[-/.])\d)"
    r"(?:[T ](\d\d?):?(\d\d)(?::?(\d\d))?(?: ?([AP])M)?.*|[ Z+].*)?)?)?",
    re.ASCII | re.IGNORECASE,
)
_IN_NAME = re.compile(
    r"(?:^|[\W_])(?:[a-f]*+[g-z][a-z]*+)?"  # A prefix such as IMG, but no part of a hash.
    r"(?P<year>19[89]\d|20[0-4]\d|1[89]\d\d(?=[-_.]))(?P<mark>[-_. ]?)"
    r"(?P<month>\d\d)(?P=mark)(?P<day>\d\d)"
    r"(?:(?:[-_T ]| (?:at|um|à|a las|alle|om|às) )?(?P<hour>\d\d|\d(?=\.))(?P<between>[-_.:h]?)"
    r"(?P<minute>\d\d)(?:(?P=between)|m)(?P<second>\d\d)(?:\d{3})?(?:\s?(?P<half>[AP])M)?)?"
    r"(?![a-z]*\d|[a-f])",
    re.IGNORECASE,
)
# A UUID's or a Flickr name's first eight digits only look like a date.
_SERIAL = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-|^\d+_[0-9a-f]{10}(_|\.)", re.IGNORECASE)
_MILLISECONDS = re.compile(r"(?:FB_IMG_|IMG_|mmexport|wx_camera_)?(1[3-9]\d{8})\d{3}\.\w+")
_UNSET_CLOCKS = tuple(f"{year}-01-01T00:00:00" for year in (1904, 1970, 1980, 2000))
_WIDEST_ZONE, _ZONE_STEP = 14 * 3600, 900


def iso_date(text: str) -> str:
    """ISO 8601 from a date that starts with its year. 01/02/2024 is ambiguous: unknown."""
    match = _MOMENT.fullmatch(tidy(text))
    return _iso(*match.groups()) if match else ""


def from_timestamp(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()[:19]


def date_in_name(name: str) -> str:
    """As phones and messengers write it: IMG_20260714_101500, IMG-20260714-WA0001 and the like."""
    if stamp := _MILLISECONDS.fullmatch(name):
        return from_timestamp(int(stamp[1]))
    match = None if _SERIAL.search(name) else _IN_NAME.search(name)
    if match is None:
        return ""
    day = match.group("year", "month", "day")
    return _iso(*day, *match.group("hour", "minute", "second", "half")) or _iso(*day)


def best_date(dates: Iterable[tuple[str, bool]]) -> str:
    """The first date, refined by later ones that agree with it. Each says whether it is in UTC.

    Photos of one outing must be on one clock, and cameras keep local time.
    """
    best, best_is_utc = "", False
    for text, is_utc in dates:
        date = iso_date(text)
        if not date or date in _UNSET_CLOCKS:
            continue
        if (date != best and date.startswith(best)) or (
            best_is_utc and _differ_by_zone(best, date)
        ):
            best, best_is_utc = date, is_utc
    return best


def _differ_by_zone(one: str, other: str) -> bool:
    if min(len(one), len(other)) < 19:
        return False
    apart = abs((datetime.fromisoformat(one) - datetime.fromisoformat(other)).total_seconds())
    return apart <= _WIDEST_ZONE and (apart + 2) % _ZONE_STEP <= 4


def _iso(*parts: str | None) -> str:
    """From as many of year, month, day, hour, minute, second and A or P as are known."""
    numbers = [int(part) for part in parts[:6] if part]
    if len(parts) > 6 and (half := parts[6]):
        numbers[3] = numbers[3] % 12 + 12 * (half in "Pp")
    year, month, day, hour, minute, second = numbers + [0, 1, 1, 0, 0, 0][len(numbers) :]
    try:
        return datetime(year, month, day, hour, minute, second).isoformat()[: 1 + 3 * len(numbers)]
    except ValueError:
        return ""
