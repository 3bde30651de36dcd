"""Which files have no caption, and when they were taken, without decoding them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from limner.pictures.record import Picture
from limner.progress import progress
from limner.sources.listing import Listing

_SAMPLE = 32


def uncaptioned(root: Path, listings: Sequence[Listing]) -> dict[str, Picture]:
    """By their keys. If a sample has none, the rest are spared and none is returned."""
    sample = listings[:: len(listings) // _SAMPLE + 1]
    if all(picture.has_caption for picture in _headers(root, sample).values()):
        return {}
    return {key: each for key, each in _headers(root, listings).items() if not each.has_caption}


def remembered_headers(root: Path, listings: Sequence[Listing], file: Path) -> dict[str, Picture]:
    """`uncaptioned`, with the help of a file that keeps what was found, and may be lost."""
    import msgspec

    known: dict[str, tuple[str, Picture]] = {}
    with suppress(OSError, msgspec.MsgspecError):
        kind = dict[str, tuple[str, Picture]]
        known = msgspec.json.decode(
            file.read_bytes(), type=kind, dec_hook=lambda to, text: to(text)
        )
    stamps = {each.key: each.stamp for each in listings}
    found = {key: picture for key, (stamp, picture) in known.items() if stamps.get(key) == stamp}
    if new := uncaptioned(root, [each for each in listings if each.key not in found]):
        found |= new
        with suppress(OSError, UnicodeError):
            kept = {key: (stamps[key], picture) for key, picture in found.items()}
            file.write_bytes(msgspec.json.encode(kept, enc_hook=str))
    return found


def wordless(root: Path, listings: Sequence[Listing]) -> list[Listing]:
    """Those that nothing but their pixels can find, the newest first."""
    found = uncaptioned(root, listings)
    chosen = (each for each in listings if each.key in found and not found[each.key].has_words)
    return sorted(chosen, key=lambda each: found[each.key].taken, reverse=True)


def _headers(root: Path, listings: Sequence[Listing]) -> dict[str, Picture]:
    if not listings:
        return {}
    from limner.sources.reading import read_header

    found = {}
    with progress("Sorting", len(listings)) as advance:
        for listing in listings:
            if picture := read_header(root, listing):
                found[listing.key] = picture
            advance(1)
    return found
