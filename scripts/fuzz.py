"""Feed Limner's readers damaged and overgrown files. Each must give a result or a LimnerError.

    python scripts/fuzz.py SECONDS_PER_READER SEED [--only html,docx]

Each case runs in a child process under caps on memory and CPU time, which needs Linux. Failing
inputs are saved in build/fuzz/, each with its traceback.
"""

import argparse
import faulthandler
import io
import json
import logging
import os
import re
import resource
import signal
import sys
import traceback
import zipfile
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

from limner.articles.glossary import GlossaryWord
from limner.articles.model import SHIPPED, Model
from limner.articles.plan import Alternative, Placement, Plan
from limner.documents.model import Figure, GlossaryEntry
from limner.documents.reading import read_document
from limner.documents.writing import render
from limner.errors import LimnerError
from limner.pictures.export import export
from limner.pictures.record import Picture
from limner.sources.columns import row_fields
from limner.sources.manifest import read_manifest
from limner.words.wordlist import read_words

MEMORY = 2**30  # Bytes, beyond what the process has before the case.
CPU_SECONDS = 10
LARGEST_GROWTH = 400_000  # Bytes. Linear work on this much stays under the cap.
ROOT = Path(__file__).resolve().parents[1]

PROSE = "The harbour wakes early, and the boats leave before the gulls do."
MARKDOWN = f"""---\ntitle: "Tides"\n---\n# Tides\n\n{PROSE}[^1] *So* [it](#a) `is`:\n
- one\n  1. two\n\n> {PROSE}\n\n![A boat](boat.png "Boat")\n\n*Figure 1. A boat*\n
| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nx\n```\n\n[^1]: A note.\n\n[a]: b "c"\n
{{{{< figure src="boat.png" caption="A" >}}}}\n\n{{% if a %}}\nb\n{{% endif %}}\n
:::note\nA ![[boat.png|9]] %%b%% {{{{ c }}}} &amp;\n:::\n\n$$\nx\n$$\n\nimport a from "b"\n
<Tabs>\n<img src="data:image/png;base64,AA">\n</Tabs>\n\n<!-- a -->\n
!!! note "A"\n\n    b [c]{{.hidden}} <b style="opacity:0">d\n\nTerm\n: e\n
## Glossary\n\n{PROSE}\n"""
HTML = f"""<!doctype html>\n<html><head><meta charset="utf-8"><title>Tides</title></head><body>
<style>@media(min-width:9em){{.a p,b+i{{display:var(--a,none);i{{color:#fff}}}}}}</style>
<nav><a href="#a">Up</a></nav><article class="post-body"><header><h1>Tides</h1></header>
<p id="a">{PROSE}<sup><a>1</a></sup> &amp; &#233; <b><i>so</i></b></p>{PROSE}<br><br>{{{{ a }}}}
<figure><img data-src="boat.png" src="a" width="99"><figcaption>A</figcaption></figure><!-- a -->
<div class="share"><ul><li>One<li>Two</ul></div><table><tr><td colspan="2"><p>A</table><![if a]>
<p><span class="limner-term">boats<span class="limner-gloss">A</span></span></p><svg><g/></svg>
<script>a</script><select><option>A</select><?a?></article></body></html>"""
WORDPRESS = f"""{PROSE}\n\n[caption id="a" width="9"]<img src="boat.png"> A[/caption]\n
<!-- picture: a boat -->\n\n<!-- wp:paragraph -->\n<p>{PROSE}</p>\n<!-- /wp:paragraph -->\n
<!-- wp:group {{"layout":{{"type":"flex"}}}} --><div><!-- wp:heading --><h2>A</h2>
<!-- /wp:heading --><!-- wp:spacer /--></div><!-- /wp:group -->\n\n<!--more-->\n\n{PROSE}"""
SLIDES = "# A\n\nB\n\n---\n\n## C\n\n- d\n\n<!-- picture: a boat -->\n\n[picture: a gull]"
TEXT = f"Tides\n=====\n\n{PROSE}\n  {PROSE}\n\n- one\n2. two\n\n[Picture: A <boat.png>]\n\n{PROSE}"
TABLE = [
    ["file", "caption", "tags", "taken", "word", "hint"],
    ["boat.png", "A boat, moored", "['a', 'b']", "2024-03-14", "boat (ship)", "sea"],
    ["gull.png", "A gull", "#a #b", "14", "gull", "bird"],
]
WORDS = "Week 1:\n1. boat (ship)\n- gull - a bird of the coast\ntide, quay; net\nrope\ta thick cord"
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


def word_file() -> bytes:
    import docx

    package = docx.Document()
    for style in "Title", "Heading 1", "Normal", "List Bullet", "Quote", "Caption":
        package.add_paragraph(PROSE, style).add_run("So").bold = True
    package.add_picture("boat.png", 2_000_000)
    table = package.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 1)).text = PROSE
    for style in package.styles.element.xpath("w:style[@w:type='table']|w:latentStyles"):
        style.getparent().remove(style)  # They are most of the file, and slow each case.
    package.save("seed.docx")
    with zipfile.ZipFile("seed.docx") as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()})


def deck() -> bytes:
    import pptx

    package = pptx.Presentation()
    for layout in 0, 1, 8:
        slide = package.slides.add_slide(package.slide_layouts[layout])
        slide.shapes.title.text = "Tides"
        list(slide.placeholders)[-1].text = f"{PROSE}\n[picture: a boat]"
    slide.notes_slide.notes_text_frame.text = PROSE
    slide.shapes.add_table(2, 2, 0, 0, 900_000, 900_000).table.cell(0, 0).text = PROSE
    group = slide.shapes.add_group_shape().shapes
    group.add_picture("boat.png", 0, 0, 2_000_000).crop_left = 0.2
    group.add_shape(1, 0, 0, 900_000, 900_000).rotation = 30
    for layout in [each for each in package.slide_layouts if not each.used_by_slides]:
        package.slide_layouts.remove(layout)
    package.save("seed.pptx")
    with zipfile.ZipFile("seed.pptx") as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()})


def notebook() -> bytes:
    picture = {"image/png": b64encode(Path("boat.png").read_bytes()).decode()}
    outputs = [{"data": {"text/html": [f"<b>{PROSE}"]}}, {"data": picture}, {"text": PROSE}]
    prose = ["# Tides\n", "\n", "![A](attachment:a.png)\n", "\n", f"{PROSE} $a$:"]
    cells = [
        {"attachments": {"a.png": picture}, "cell_type": "markdown", "source": prose},
        {"cell_type": "code", "metadata": {"tags": ["a"]}, "outputs": outputs, "source": "a = 1"},
        {"cell_type": "markdown", "metadata": {"jupyter": {}}, "source": MARKDOWN},
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat_minor": 5}, indent=1).encode()


def workbooks() -> dict[str, bytes]:
    def rows(row: str, cell: str) -> str:
        cells = (
            "".join(cell.format(f"{c}{n}", text) for c, text in zip("ABCDEF", texts, strict=True))
            for n, texts in enumerate(TABLE, 1)
        )
        return "".join(row.format(n, text) for n, text in enumerate(cells, 1))

    link = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    excel = {
        "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets><sheet name="a" r:id="r"/>'
        "</sheets></workbook>",
        "xl/sharedStrings.xml": '<sst uniqueCount="1"><si><t>net</t></si></sst>',
        "xl/worksheets/sheet1.xml": '<worksheet><dimension ref="A1:F4"/><sheetData>'
        + rows('<row r="{}">{}</row>', '<c r="{}" t="inlineStr"><is><t>{}</t></is></c>')
        + '<row><c t="s"><v>0</v></c><c r="F4"><v>7</v></c></row></sheetData>'
        '<mergeCells count="1"><mergeCell ref="B2:B3"/></mergeCells></worksheet>',
    }
    open_document = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": '<office:spreadsheet><table:table table:name="a">'
        + rows(
            '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>',
            '<table:table-cell table:number-columns-repeated="1" office:value-type="string">'
            '<text:p>{1}<text:s text:c="1"/></text:p></table:table-cell>',
        )
        + "</table:table></office:spreadsheet>",
    }
    return {
        suffix: zipped({name: text.encode() for name, text in parts.items()})
        for suffix, parts in {".xlsx": excel, ".ods": open_document}.items()
    }


def boat() -> Picture:
    return Picture("0" * 16, Path("boat.png"), caption="A boat", creator="Ann", tags=("sea",))


def use_document(path: Path) -> None:
    document = read_document(path)
    figures = [Figure(place, boat(), "A boat") for place in (0, len(document.paragraphs))]
    glossary = [GlossaryEntry("boat", ("boats",), "A vessel.", export(boat()))]
    figures += [Figure(w.paragraph, boat(), wish=w.phrase) for w in document.wishes[:3]]
    render(document, figures, path.name, glossary=glossary, cover=Figure(0, boat()))
    render(document, figures, "page.html", page=True, glossary=glossary)


def use_manifest(path: Path) -> None:
    for row in read_manifest(path):
        row_fields(row.columns, row.cells)


def use_plan(path: Path) -> None:
    plan = Plan.load(path)
    json.dumps(plan.to_dict(), allow_nan=False)
    pictures = [p.picture for p in plan.placements] + [p for w in plan.glossary for p in w.pictures]
    if not any(picture.service for picture in pictures):  # Those would be downloaded.
        plan.write("out.md", overwrite=True)


def use_model(path: Path) -> None:
    Model.load(path).save("out.json", overwrite=True)
    assert not re.search(r"[ \[]-?(NaN|Infinity)[,\]}]", Path("out.json").read_text("utf-8"))


def readers() -> dict[str, tuple[Callable[[Path], object], dict[str, bytes]]]:
    """What to do with a file, and a sound one for each suffix. Fills the current folder."""
    Image.new("RGB", (96, 72), "teal").save("boat.png")
    Path("tides.md").write_text(PROSE)
    plan = Plan.of(Path("tides.md"))
    plan.placements = [Placement(1, boat(), caption="A", alternatives=[Alternative(boat(), 0.5)])]
    plan.glossary = [GlossaryWord("boat", ("boats",), "A vessel.", (boat(),))]
    records = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
    tables = {
        ".csv": "\n".join(",".join(f'"{cell}"' for cell in row) for row in TABLE).encode(),
        ".tsv": "\n".join(map("\t".join, TABLE)).encode(),
    }
    listings = {
        ".json": json.dumps({"pictures": records}).encode(),
        ".jsonl": "\n".join(map(json.dumps, records)).encode(),
    }
    markdown = {
        ".md": MARKDOWN,
        ".mdx": MARKDOWN,
        ".markdown": f'---\nmarp: true\ncover:\n  image: ""\n---\n{SLIDES}',
        ".qmd": f"---\nformat: revealjs\n---\n{SLIDES}",
    }
    return {
        "markdown": (use_document, {suffix: text.encode() for suffix, text in markdown.items()}),
        "html": (use_document, {".html": HTML.encode(), ".htm": WORDPRESS.encode()}),
        "text": (use_document, {".txt": TEXT.encode()}),
        "docx": (use_document, {".docx": word_file()}),
        "pptx": (use_document, {".pptx": deck()}),
        "notebook": (use_document, {".ipynb": notebook()}),
        "manifest": (use_manifest, tables | listings),
        "workbook": (use_manifest, workbooks()),
        "words": (read_words, tables | {".txt": WORDS.encode()}),
        "plan": (use_plan, {".json": json.dumps(plan.to_dict()).encode()}),
        "model": (use_model, {".json": SHIPPED.read_bytes()}),
    }


def run_capped(use: Callable[[Path], object], path: Path) -> int:
    """The child's exit status: 0 for a result, 2 for a refusal, and 1 for a failure."""
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + MEMORY, mapped + MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.alarm(6 * CPU_SECONDS)  # For a case that waits, and so uses no CPU.
    for stop in signal.SIGXCPU, signal.SIGALRM:
        faulthandler.register(stop, chain=True)
    try:
        use(path)
    except BaseException as problem:  # A panic in Rust is not an Exception.
        trace = traceback.format_exc()
        if isinstance(problem, LimnerError) and "MemoryError" not in trace:
            return 2
        print(trace, file=sys.stderr, flush=True)
        return 1
    return 0


def run_case(use: Callable[[Path], object], path: Path) -> tuple[int, float]:
    """The exit status, which is negative for a signal, and the CPU time."""
    with Path("trace").open("w") as trace:
        if not (child := os.fork()):
            os.dup2(trace.fileno(), 2)
            os._exit(run_capped(use, path))
    _, status, usage = os.wait4(child, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def fuzz(options: argparse.Namespace) -> int:
    failures = 0
    for name, (use, seeds) in readers().items():
        if options.only and name not in options.only.split(","):
            continue
        for suffix, data in seeds.items():  # Also loads the modules, once for all children.
            Path(f"case{suffix}").write_bytes(data)
            use(Path(f"case{suffix}"))
        cases, refused, spent = 0, 0, 0.0
        while spent < options.seconds and cases < options.cases:
            random = Random(f"{name} {options.seed} {cases}")
            path = Path(f"case{random.choice(list(seeds))}")
            path.write_bytes(mutated(random, seeds[path.suffix]))
            status, seconds = run_case(use, path)
            if status not in (0, 2):
                saved = options.out / f"{name}-{options.seed}-{cases}{path.suffix}"
                saved.parent.mkdir(parents=True, exist_ok=True)
                saved.write_bytes(path.read_bytes())
                Path(f"{saved}.trace").write_bytes(Path("trace").read_bytes())
                print(saved, signal.strsignal(-status) if status < 0 else "Exception", flush=True)
                failures += 1
            cases, refused, spent = cases + 1, refused + (status == 2), spent + seconds
        print(f"{name}: {cases} cases, {refused} refused", flush=True)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("seconds", type=float, help="CPU time for each reader")
    parser.add_argument("seed", type=int)
    parser.add_argument("--cases", type=int, default=sys.maxsize, help="the most for each reader")
    parser.add_argument("--only", help="readers, with commas between")
    parser.add_argument(
        "--out", type=lambda text: Path(text).resolve(), default=ROOT / "build/fuzz"
    )
    options = parser.parse_args()
    logging.disable()
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(1 if fuzz(options) else 0)


if __name__ == "__main__":
    main()
