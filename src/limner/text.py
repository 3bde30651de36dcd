"""Bytes to text."""

import codecs
import re

from limner.errors import LimnerError

_BINARY = re.compile("[\x00-\x06]")


def decode(data: bytes) -> tuple[str, str]:
    """The text and its codec. A BOM stays as U+FEFF, so `text.encode(codec) == data`."""
    from charset_normalizer import from_bytes

    # Without cp_isolation, short Windows-1252 texts are taken for other code pages. Without the
    # other two, valid UTF-8 is dropped for looking untidy or for a stale charset declaration.
    codecs_in_use = ["utf_8", "utf_16", "cp1252"]
    matches = from_bytes(data, cp_isolation=codecs_in_use, threshold=99, preemptive_behaviour=False)
    match = min(matches, key=lambda match: codecs_in_use.index(match.encoding), default=None)
    if match is not None:
        codec = match.encoding
        if codec == "utf_16":
            codec = "utf_16_be" if data.startswith(codecs.BOM_UTF16_BE) else "utf_16_le"
        text = data.decode(codec)
        if not _BINARY.search(text):
            return text, codec
    raise LimnerError("it is not text in UTF-8, UTF-16 or Windows-1252")
