"""Illustrate decks of many designs, render them with LibreOffice, and check every new picture.

    python benchmarks/decks.py OUT [DECK.pptx...] [--templates FOLDER]

The decks are made by python-pptx, by pandoc, and by LibreOffice from its own templates; any that
are named join them. Overlap is judged from the rendered PDF, by pdftotext's box for each word, and
so not by Limner's own estimate. OUT gets the decks and contact sheets. Needs soffice, pandoc,
poppler and ImageMagick.
"""

import argparse
import subprocess
import zipfile
from collections import Counter
from html import escape
from pathlib import Path
from random import Random

import lxml.html
import pptx
from lxml import etree
from pptx.dml.color import RGBColor
from pptx.util import Inches, Pt

import limner
from limner.documents.pptx.boxes import POINT, Box
from limner.documents.pptx.slides import LEGEND_PREFIX

PICTURES = Path(__file__).parents[1] / "examples/pictures"
TEMPLATES = (
    *("Beehive", "Blue_Curve", "Blueprint_Plans", "DNA", "Forestbird", "Metropolis"),
    *("Midnightblue", "Nature_Illustration", "Pencil", "Piano", "Vintage", "Vivid"),
)
SLIDES = {
    "Birds of the wood": [
        "The nuthatch climbs down tree trunks head first",
        "It wedges nuts in the bark",
        "Listen for it in early spring",
    ],
    "Forest streams": ["Waterfalls add oxygen", "Moss covers the wet rocks"],
    "Dragonflies": [
        "Adults rest on dry stems between their hunting flights",
        "The larvae live under water for up to five years",
        "They catch nine in ten of the insects that they chase",
        "Ponds without fish suit them best",
    ],
    "Getting to orbit": ["A Falcon 9 rocket on the launch pad", "Two stages", "Nine engines"],
    "The deep field": ["Hubble saw thousands of distant galaxies in one dark patch of sky"],
    "Women in space": [
        "Eileen Collins piloted the space shuttle in 1995",
        "Four years later she was its commander",
    ],
    "Coffee": ["An espresso takes 25 seconds", "Grind just before brewing", "Warm the cup"],
    "Dogs at home": ["Spaniels need two walks a day", "They wait by the door", "Brush their ears"],
    "Mountain paths": [
        "Cross the high pasture early, before the clouds build over the limestone peaks",
        "Old snow lies on the path until June",
    ],
    "Care of brushes": ["Rinse paintbrushes before the paint dries", "Store them bristles up"],
}
ODF = {
    name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
    for name in ("office", "drawing", "style", "presentation", "text")
}


def run(*line: object) -> str:
    return subprocess.run(list(map(str, line)), check=True, capture_output=True, text=True).stdout


def convert(paths: list[Path], kind: str, folder: Path) -> None:
    profile = f"-env:UserInstallation={(folder.parent / 'profile').resolve().as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths)


def talk(seed: str, n: int) -> list[tuple[str, list[str]]]:
    return Random(seed).sample(list(SLIDES.items()), n)


def opened(wide: bool, stretch: bool = True) -> pptx.presentation.Presentation:
    """Scripts often widen python-pptx's template and leave its layouts as they were."""
    deck = pptx.Presentation()
    if wide:
        deck.slide_width = Inches(13.333)
        for sheet in (deck.slide_master, *deck.slide_layouts) if stretch else ():
            for frame in sheet.element.xpath("//p:sp//a:xfrm"):
                frame.x, frame.cx = frame.x * 4 // 3, frame.cx * 4 // 3
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Things worth a look"
    return deck


def with_placeholders(name: str, deck: pptx.presentation.Presentation) -> None:
    """Title and content (twice), two contents, picture with caption, content with caption."""
    for (title, lines), layout in zip(talk(name, 5), (1, 1, 3, 8, 7), strict=True):
        slide = deck.slides.add_slide(deck.slide_layouts[layout])
        slide.shapes.title.text = title
        slide.placeholders[1 if layout < 7 else 2].text = "\n".join(
            lines[: 1 if layout == 8 else 9]
        )


def with_text_boxes(name: str, deck: pptx.presentation.Presentation) -> None:
    """Dark and made by hand: wide text, a column, a table, and text that does not wrap."""
    width = deck.slide_width
    for kind, (title, lines) in enumerate(talk(name, 4)):
        slide = deck.slides.add_slide(deck.slide_layouts[6])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = RGBColor(20, 30, 60)
        boxes = [(title, 0.4, 1, 0.9, 36), ("\n".join(lines), 1.7, 2, (0.9, 0.4)[kind % 2], 20)]
        for text, top, height, share, points in boxes[: 1 if kind == 2 else 2]:
            box = slide.shapes.add_textbox(
                width // 20, Inches(top), int(width * share), Inches(height)
            )
            box.text_frame.text, box.text_frame.word_wrap = text, kind != 3
            for paragraph in box.text_frame.paragraphs:
                font = paragraph.runs[0].font
                font.size, font.color.rgb = Pt(points), RGBColor(240, 240, 230)
        if kind == 2:
            frame = slide.shapes.add_table(
                len(lines), 1, width // 20, Inches(1.7), width // 2, Inches(1)
            )
            for row, line in enumerate(lines):
                frame.table.cell(row, 0).text = line


def by_pandoc(out: Path, columns: bool) -> None:
    parts = ["% Things worth a look\n"]
    for title, lines in talk(out.stem, 4):
        items = ["\n".join(f"- {line}" for line in some) for some in (lines[::2], lines[1::2])]
        cells = "".join(f"::: column\n{each}\n:::\n" for each in items)
        parts.append(
            f"## {title}\n\n" + (f":::: columns\n{cells}::::" if columns else "\n".join(items))
        )
    (source := out.with_suffix(".md")).write_text("\n\n".join(parts))
    run("pandoc", source, "-o", out)


def from_template(template: Path, out: Path) -> None:
    """Slides on the master that has the highest outline."""
    with zipfile.ZipFile(template) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    content, styles = (etree.fromstring(parts[name]) for name in ("content.xml", "styles.xml"))
    pages = content.xpath("//drawing:page", namespaces=ODF)
    masters = styles.xpath("//style:master-page[*[@presentation:class='outline']]", namespaces=ODF)
    height = (
        "number(substring-before(*[@presentation:class='outline']/@*[local-name()='height'], 'c'))"
    )
    master = max(masters, key=lambda each: each.xpath(height, namespaces=ODF))
    name = master.get(f"{{{ODF['style']}}}name")
    spaces = " ".join(f'xmlns:{key}="{value}"' for key, value in ODF.items())
    for title, lines in talk(template.stem, 3):
        items = "".join(
            f"<text:list-item><text:p>{escape(x)}</text:p></text:list-item>" for x in lines
        )
        page = etree.fromstring(f'<drawing:page {spaces} drawing:master-page-name="{name}"/>')
        texts = {"title": f"<text:p>{title}</text:p>", "outline": f"<text:list>{items}</text:list>"}
        for kind, text in texts.items():
            model = master.xpath(f"*[@presentation:class='{kind}']", namespaces=ODF)[0]
            frame = etree.SubElement(page, model.tag, model.attrib)
            frame.attrib.pop(f"{{{ODF['presentation']}}}placeholder", None)
            frame.set(f"{{{ODF['drawing']}}}layer", "layout")
            frame.append(etree.fromstring(f"<drawing:text-box {spaces}>{text}</drawing:text-box>"))
        pages[0].addnext(page)
    for page in pages[1:]:
        page.getparent().remove(page)
    with zipfile.ZipFile(out, "w") as archive:
        for part, data in (parts | {"content.xml": etree.tostring(content)}).items():
            archive.writestr(part, data)


def make_decks(folder: Path, templates: Path) -> None:
    folder.mkdir(parents=True)
    for fill in with_placeholders, with_text_boxes:
        for shape, options in {"4-3": [False], "16-9": [True], "widened": [True, False]}.items():
            fill(name := f"{fill.__name__[5:]}-{shape}", deck := opened(*options))
            deck.save(folder / f"{name}.pptx")
    by_pandoc(folder / "pandoc.pptx", columns=False)
    by_pandoc(folder / "pandoc-columns.pptx", columns=True)
    for name in TEMPLATES:
        from_template(templates / f"{name}.otp", folder / f"{name}.otp")
    convert(sorted(folder.glob("*.otp")), "pptx", folder)


def box_of(shape) -> Box:
    return Box(shape.left, shape.top, shape.left + shape.width, shape.top + shape.height)


def without_frame(shape) -> bytes:
    """All of a shape but what narrowing may change."""
    element = etree.fromstring(etree.tostring(shape.element))
    etree.strip_elements(element, "{*}xfrm", "{*}normAutofit")
    return etree.tostring(element)


def faults(before, after, words: list[Box], page: Box) -> Counter:
    """Of one slide."""
    old = {shape.shape_id: shape for shape in before.shapes}
    new = [s for s in after.shapes if "-limner-" in s.name]
    legends = [box_of(s).grown(3 * POINT) for s in new if s.name.startswith(LEGEND_PREFIX)]
    others = [s for s in after.shapes if s not in new]
    found = Counter(changed=sum(without_frame(s) != without_frame(old[s.shape_id]) for s in others))
    replaced = old.keys() - {s.shape_id for s in others}
    found["lost"] = sum(not old[id].is_placeholder or bool(old[id].text) for id in replaced)
    for shape in new:
        box = box_of(shape)
        found["off the slide"] += box.share_in(page) < 0.9999
        found["over a shape"] += any((box & box_of(other)).area for other in others)
        if not shape.name.startswith(LEGEND_PREFIX):
            found["pictures"] += 1
            found["over a rendered word"] += any((box & word).area for word in words)
            width, height = shape.image.size
            found["stretched"] += abs(box.width / box.height * height / width - 1) > 0.002
    if any(box_of(s) != box_of(old[s.shape_id]) for s in others):
        found["narrowed"] += 1
        found["words off the slide"] += any(word.share_in(page) < 0.99 for word in words)
    if new:
        inside = sum(any(word.share_in(box) > 0.9 for box in legends) for word in words)
        written = sum(len(s.text.split()) for s in new if s.name.startswith(LEGEND_PREFIX))
        found["caption runs over"] += inside < written
    return found


def words_by_page(pdf: Path) -> list[list[Box]]:
    root = lxml.html.fromstring(run("pdftotext", "-bbox", pdf, "-").encode())
    sides = ("xmin", "ymin", "xmax", "ymax")
    return [
        [Box(*(float(word.get(side)) * POINT for side in sides)) for word in page.iter("word")]
        for page in root.iter("page")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("decks", nargs="*", type=Path)
    parser.add_argument(
        "--templates", type=Path, default=Path("/usr/lib/libreoffice/share/template/common/presnt")
    )
    options = parser.parse_args()
    made, done = options.out / "made", options.out / "illustrated"
    if not made.exists():
        make_decks(made, options.templates)
    library, decks = limner.Library.of(PICTURES), [*sorted(made.glob("*.pptx")), *options.decks]
    total = Counter(decks=len(decks))
    for deck in decks:
        plan = limner.illustrate(deck, library)
        total["free slides"] += len(plan.open().free_slides)
        out = plan.write(done / deck.name, overwrite=True)
        total["added by a second run"] += len(limner.illustrate(out, library).placements)
    convert([done / deck.name for deck in decks], "pdf", done)
    for deck in decks:
        before, after = pptx.Presentation(deck), pptx.Presentation(done / deck.name)
        pdf, page = done / f"{deck.stem}.pdf", Box(0, 0, after.slide_width, after.slide_height)
        pairs = zip(before.slides, after.slides, strict=True)
        shown = [pair for pair in pairs if pair[0].element.get("show") != "0"]
        found = Counter()
        for pair, words in zip(shown, words_by_page(pdf), strict=True):
            found.update(faults(*pair, words, page))
        print(f"{deck.stem}: {dict(+found)}")
        total.update(found)
        run("pdftoppm", "-f", 2, "-scale-to", 400, "-jpeg", pdf, done / f"slide-{deck.stem}")
    print(dict(total))
    tiles = ["-tile", "5x5", "-geometry", "400x300+4+4", "-background", "gray"]
    run("montage", *sorted(done.glob("slide-*.jpg")), *tiles, options.out / "sheet.jpg")


if __name__ == "__main__":
    main()
