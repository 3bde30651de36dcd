"""Ways to damage and overgrow a file, for fuzz.py."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any

LARGEST_GROWTH = 400_000  # Bytes. Linear work on this much stays under the cap.
ODD_TEXTS = [
    *"\0\t\n\r\x0c\x85\xa0\u2028\ufeff\u0301 İß²٣雪😀\\\"'<>&[]{}()*_`|#,;:=-.!/%$~",
    *("\n\n", "&#0;", "&#xD800;", "&#" + "9" * 5000 + ";", "%00", "a" * 300, "\ud800", "sep=\n"),
]
ODD_NUMBERS = [0, -1, 255, 65_536, 1_048_576, 2**31 - 1, 2**32, 2**63, 10**400, 1e39, 1e-60, 0.5]
ODD_VALUES = [None, True, "", [], {}, [[]], [None], float("nan"), float("inf"), *ODD_NUMBERS]
TOKEN = re.compile(r"<[^<>\n]{1,200}>|\w+|\n+|.", re.DOTALL)
ELEMENT = re.compile(r"(?=(<([\w:-]+)[^<>]*(?<!/)>)(.{0,2000}?)(</\2>))", re.DOTALL)


def repeats(random: Random, piece: str) -> int:
    return min(random.choice([2, 2, 30, 190, 2000, 100_000]), LARGEST_GROWTH // (len(piece) + 1))


def mutated_text(random: Random, text: str) -> str:
    tokens = TOKEN.findall(text) or [""]
    at = random.randrange(len(tokens))
    stop = at + random.choice([1, 1, 2, 3, 5, 20])
    before, piece, after = map("".join, (tokens[:at], tokens[at:stop], tokens[stop:]))
    odd, kind = random.choice(ODD_TEXTS), random.randrange(9)
    if kind == 0 and (elements := list(ELEMENT.finditer(text))):
        found = random.choice(elements)
        opening, _, inner, closing = found.groups()
        times = repeats(random, opening + inner + closing)
        grown = [opening * times + inner + closing * times, (opening + inner + closing) * times]
        return text[: found.start()] + random.choice(grown) + text[found.end(4) :]
    if kind == 1 and (numbers := list(re.finditer(r"(?<=[\"'>])[A-Z]?\d+|(?<=:)[A-Z]\d+", text))):
        found = random.choice(numbers)
        column = random.choice(["A", "XFD", "ZZZZZZZ"]) if found[0][0].isalpha() else ""
        return f"{text[: found.start()]}{column}{random.choice(ODD_NUMBERS)}{text[found.end() :]}"
    if kind in (2, 3):
        unit = random.choice([piece, piece, odd, piece + odd])
        return before + unit * repeats(random, unit) + piece + after
    if kind == 4:
        return random.choice([before, before + after, after + piece + before])
    return before + random.choice([odd, random.choice(tokens)]) + random.choice([piece, ""]) + after


def slots(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in list(value) if isinstance(value, dict) else range(min(len(value), 3)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def mutated_json(random: Random, text: str) -> str:
    whole = [json.loads(text)]
    holder, key = random.choice(list(slots(whole)))
    old = holder[key]
    times = min(repeats(random, json.dumps(old)), 30 if "picture" in json.dumps(old) else 10**5)
    changed = mutated_text(random, old) if isinstance(old, str) else [old] * times
    grown = old * times if isinstance(old, list) else {f"k{n}.a": old for n in range(times)}
    holder[key] = random.choice([changed, changed, grown, *random.choices(ODD_VALUES, k=3)])
    if isinstance(holder, dict) and random.random() < 0.1:
        del holder[key]
    return json.dumps(whole[0])


def zipped(parts: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    return packed.getvalue()


def mutated(random: Random, data: bytes) -> bytes:
    if random.random() < 0.08:
        at = random.randrange(len(data))
        return data[:at] + random.randbytes(4) + random.choice([data[at + 4 :], data[at:], b""])
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        weights = [
            12 if re.search(r"(document|sheet1|content|slides/slide\d)\.xml$", n) else 1
            for n in parts
        ]
        (name,) = random.choices(list(parts), weights)
        is_bomb = random.random() < 0.005
        parts[name] = parts[name] + b" " * 2**27 if is_bomb else mutated(random, parts[name])
        return zipped(parts)
    text = data.decode(errors="replace")
    if text.startswith(("{", "[")) and random.random() < 0.8:
        with suppress(json.JSONDecodeError):
            return mutated_json(random, text).encode()
    for _ in range(random.choice([1, 1, 2, 4])):
        text = mutated_text(random, text) if len(text) < 50_000 else text
    codec = random.choices(["utf-8", "utf-16", "cp1252"], [30, 1, 1])[0]
    return text.encode(codec, "backslashreplace")
