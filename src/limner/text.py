"""Bytes to text."""

import codecs
import re

from limner.errors import LimnerError

# What people's programs save. Offered all that it knows, chardet reads "Straße" as Mac Turkish.
_CODECS = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("koi8-r", "koi8-u", "iso8859-2", "iso8859-5", "mac-roman", "utf-16-le", "utf-16-be"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_DECLARED = re.compile(rb"""<(?:meta|\?xml)\b[^<>]{0,200}(?:charset|encoding)\s*=["' ]*([\w:-]+)""")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_STRAY = re.compile("[\udc80-\udcff]")


def decode(data: bytes, declared: str = "") -> tuple[str, str]:
    """The text and its codec. `declared` is the charset that a header or a container names.

    A BOM stays, as U+FEFF. A byte that the codec lacks becomes one character, as in Windows-1252.
    """
    try:
        codec = _codec(data, declared)
        text = read_as(data, codec)
        if not _is_binary(text):
            return text, codec
    except UnicodeError:
        pass
    raise LimnerError("it is not text")


def read_as(data: bytes, codec: str) -> str:
    text = data.decode(codec, "surrogateescape")
    return _STRAY.sub(lambda s: bytes([ord(s[0]) & 0xFF]).decode("cp1252", "replace"), text)


def _is_binary(text: str) -> bool:
    return len(_CONTROL.findall(text, 0, 100_000)) > 2 + min(len(text), 100_000) // 100


def _codec(data: bytes, declared: str) -> str:
    for bom, codec in _BOMS.items():
        if data.startswith(bom):
            return codec
    # Hardly anything else passes for UTF-8, so it outranks a declaration, which may be stale.
    valid = data.decode("utf-8", "ignore")
    strays = len(data) - len(valid.encode())
    if strays <= len(valid) - len(valid.encode("ascii", "ignore")) and not _is_binary(valid):
        return "utf-8"

    import chardet
    import webencodings

    found = _DECLARED.search(data[:4096].lower())
    known = webencodings.lookup(declared or (found[1].decode() if found else ""))
    if known and known.name not in ("utf-16le", "utf-16be", "replacement", "x-user-defined"):
        return str(known.codec_info.name)
    # Lines in plain English would outvote the few that tell.
    telling = data if b"\0" in data else b"\n".join(n for n in data.splitlines() if not n.isascii())
    guess = chardet.detect(telling or data, include_encodings=_CODECS, compat_names=False)
    return guess["encoding"] or "cp1252"
