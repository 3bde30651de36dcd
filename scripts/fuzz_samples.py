"""A small, sound file of each format, for fuzz.py to start from."""

import json
import zipfile
from base64 import b64encode
from pathlib import Path

from fuzz_mutations import zipped

PROSE = "The harbour wakes early, and the boats leave before the gulls do."
MARKDOWN = f"""---\ntitle: "Tides"\n---\n# Tides\n\n{PROSE}[^1] *So* [it](#a) `is`:\n
- one\n  1. two\n\n> {PROSE}\n\n![A boat](boat.png "Boat")\n\n*Figure 1. A boat*\n
| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nx\n```\n\n[^1]: A note.\n\n[a]: b "c"\n
{{{{< figure src="boat.png" caption="A" >}}}}\n\n{{% if a %}}\nb\n{{% endif %}}\n
:::note\nA ![[boat.png|9]] %%b%% {{{{ c }}}} &amp;\n:::\n\n$$\nx\n$$\n\nimport a from "b"\n
<Tabs>\n<img src="data:image/png;base64,AA">\n</Tabs>\n\n<!-- a -->\n
!!! note "A"\n\n    b [c]{{.hidden}} <b style="opacity:0">d\n\nTerm\n: e\n
## Glossary\n\n{PROSE}\n"""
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
