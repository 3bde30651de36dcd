"""What a document hides stays out of its paragraphs, its page and the desk."""

import base64
import io
import re

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from limner.documents.model import Figure
from limner.documents.page import body_html
from limner.documents.reading import parse_document, read_document
from limner.documents.writing import render
from limner.errors import DocumentError


def check(document, source=""):
    """Each "secret" is gone, and each "Shown" is still there."""
    words = [document.title, *(f"{p.text} {p.heading}" for p in document.paragraphs)]
    words += [f"{p.caption} {p.alt}" for p in document.pictures]
    body = body_html(document)
    page = render(document, [], "a.html", page=True).data.decode()
    assert "secret" not in " ".join([*words, body, page]).lower()
    assert document.paragraphs[-1].text == "Last."
    if source:
        assert re.sub("<[^>]*>", "", body).count("Shown") == source.count("Shown")


HTML = [
    "<p>Shown <span hidden>secret</span> Shown</p>",
    "<p>Shown <span hidden>secret</p>",
    "<div style='DISPLAY : None !important'><p>secret</p></div>",
    "<div style='display:/**/none'>\n\n## secret\n\n<div>secret</div>\n\nsecret\n\n</div>",
    "<p style='display:none;display:block'>Shown</p>",
    "<p style='visibility:hidden'><i>secret</i> <b style='visibility:visible'>Shown</b></p>",
    "<div style='font-size:0'><p style='font-size:2em'>secret</p>"
    "<p style='font:1rem a'>Shown</p></div>",
    "<p style='opacity:0.0'>secret</p><p style='opacity:0;animation:in 1s'>Shown</p>",
    "<p style='position:absolute;left:-9999px'>secret</p>",
    "<p style='height:0;overflow:hidden'>secret</p><p style='height:0'>Shown</p>",
    "<p style='clip-path:inset(50%)'>secret</p><p style='color:transparent'>secret</p>",
    "<p><font color=white>secret</font> <b style='color:#fff;background:navy'>Shown</b></p>",
    "<div style='background:#000'><p style='color:black'>secret</p></div>",
    "<style>.a p,#b{display:none}.a .c{display:block}</style>"
    "<div class=a><p>secret</p><p class=c>Shown</p></div><p id=b>secret</p>",
    "<style>@media print{.a{display:none}}@media(max-width:600px){.a{display:none}}"
    "@media screen and (min-width:40em){.b{display:none}}</style>"
    "<p class=a>Shown</p><p class=b>secret</p>",
    "<style>:root{--d:none}.a{b{display:var(--d)}}.a::after{display:none}</style>"
    "<p class=a>Shown <b>secret</b></p>",
    "<style>[data-a]+p{display:none}</style><p data-a>Shown</p><p>secret</p>",
    "<p class=sr-only>secret</p><p class='hidden md:block'>Shown</p>",
    "<template><p>secret</p></template><dialog><p>secret</p></dialog><p popover>secret</p>",
    "<p>Shown <video>secret</video><script>secret</script><!-- secret --></p>",
    "<table><tr hidden><td>secret</td></tr><tr><td>Shown</td></tr></table>",
    "<figure><img src=a.png hidden alt=secret><figcaption hidden>secret</figcaption></figure>",
    "<h1 hidden>secret</h1>",
    "<p><img src='/Users/ann/secret/a.png'> <img src='../secret.png'></p>",
]
MARKDOWN = [
    "Shown {% comment %}secret{% endcomment %} Shown",
    "Shown {%- comment -%}\nsecret `\n\n```\nsecret\n{%- endcomment -%} Shown",
    "{% # secret %} {# secret #} {{/* secret */}} {{!-- secret }} secret --}} Shown",
    "{% if false %}secret{% if a %}secret{% else %}secret{% endif %}{% else %}Shown{% endif %}",
    "{% capture a %}\nsecret\n{% endcapture %}",
    "Shown {{< comment >}}secret\n\nsecret{{< /comment >}}",
    "Shown %% secret is 50% done %% Shown %% secret\n\nsecret %% Shown",
    "## Shown %%secret%% <span hidden>secret</span>\n\nText.",
    "- Shown\n\n    %%\n    secret\n\n    secret\n    %%",
    "> Shown\n> <!-- secret\n>\n> secret -->",
    "| a |\n|---|\n| Shown %%secret%% |",
    "!!! note\n\n    Shown %%secret%%",
    "Shown <!-- secret\n\nsecret --> <span hidden>secret *secret*\n\nShown",
    "{::comment}\nsecret\n{:/}\n\nShown {>>secret<<}{--secret--}{~~secret~>Shown~~}",
    "Shown\n[//]: # (secret (secret))\n\n[^a]: secret",
    "Text %%[^a]%%\n\n[^a]: secret",
    "secret\nsecret\n{: .hidden}\n\nShown *secret*{: style='display:none'} [secret](a){hidden}",
    "::: {.content-hidden}\nsecret\n\n::: a\nsecret\n:::\n\nsecret\n:::",
    '::: {.content-visible when-format="pdf"}\nsecret\n:::\n\n'
    '::: {.content-hidden when-format="pdf"}\nShown\n:::',
    "::: hidden\nsecret\n:::\n\nShown [secret [a](b)]{.content-hidden}",
    "Shown {/* secret {a} */} <div style={{display: 'none'}}>secret</div>",
    "<style>.a{display:none}</style>\n\nShown [secret]{.a}",
    "`%% Shown %%` and\n\n```\n<!-- Shown -->\n```\n\n    <b hidden>Shown</b>\n\n## Shown {#a}",
]
QUARTO = [
    "```{r, echo=FALSE}\nsecret\n```\n\n```{r}\n#| label: secret\nShown\n```",
    "```{python}\n#| include: false\nsecret\n```",
    "```{r include=F}\nknitr::opts_chunk$set(echo = FALSE)\n```\n\n```{r}\nsecret\n```\n\n"
    "```{r echo=TRUE}\nShown\n```",
    "```{=latex}\nsecret\n```\n\nShown `r secret`",
    "---\nnote: secret\n---",
    "## secret {.hidden}\n\nsecret\n\n### secret\n\n## Shown",
]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *(("a.html", source) for source in HTML),
        *(("a.md", source) for source in HTML + MARKDOWN),
        *(("a.qmd", source) for source in QUARTO),
        ("a.mdx", "Shown {false && <b>secret {a}</b>}\n\n<A b={() => secret}>\n\nShown\n\n</A>"),
    ],
)
def test_hidden_text(name, source, everywhere):
    last = "<p>Last.</p>" if name == "a.html" else "Last."
    document = parse_document(f"First.\n\n{source}\n\n{last}\n".encode(), name)
    check(document, source)
    illustrated = parse_document(render(document, everywhere(document), name).data, name)
    check(illustrated, source)
    assert sum(bool(p.limner_id) for p in illustrated.pictures) == len(document.paragraphs) + 1


@pytest.mark.parametrize("opening", ["%%", "<!--", "<div hidden>", "::: {.content-hidden}"])
def test_what_is_never_closed_hides_the_rest(opening, picture):
    document = parse_document(f"Last.\n\n{opening}\nsecret\n\nsecret".encode(), "a.md")
    check(document)
    assert render(document, [Figure(1, picture)], "a.md").data.startswith(b"Last.\n\n![")


def test_a_linked_style_sheet_is_read_but_not_for_an_upload(tmp_path):
    (tmp_path / "a.css").write_text("@import url('b.css');")
    (tmp_path / "b.css").write_text("@import 'a.css'; body .draft { display: none }")
    path = tmp_path / "a.html"
    path.write_text("<link rel=stylesheet href='a.css?v=2'><p class=draft>secret<p>Last.")
    check(read_document(path))
    assert len(parse_document(path.read_bytes(), str(path)).paragraphs) == 2


def test_styles_that_nest_without_end_are_refused():
    with pytest.raises(DocumentError, match=r"nested|limit"):
        parse_document(f"<style>{'a{' * 3000}</style><p>Last.".encode(), "a.html")


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def field(kind):
    return f"<w:r><w:fldChar w:fldCharType='{kind}'/></w:r>"


def table(row_settings="", settings=""):
    row = f"<w:tr><w:trPr>{row_settings}</w:trPr><w:tc><w:p>{run('secret')}</w:p></w:tc></w:tr>"
    return f"<w:tbl><w:tblPr>{settings}</w:tblPr>{row}</w:tbl>"


WORD = [
    "<w:p>" + run("secret", "<w:rStyle w:val='Heir2'/>") + run("Shown") + "</w:p>",
    f"<w:p><w:pPr><w:pStyle w:val='Heir1'/></w:pPr>{run('secret')}"
    + run("Shown", "<w:vanish w:val='0'/>")
    + "</w:p>",
    table(settings="<w:tblStyle w:val='Heir3'/>"),
    table("<w:hidden/>"),
    table("<w:del/>"),
    f"<w:p><w:del>{run('secret')}</w:del><w:moveFrom>{run('secret')}</w:moveFrom></w:p>",
    f"<w:p>{field('begin') * 2}{field('separate')}{run('secret')}{field('end')}"
    f"{field('separate')}{run('Shown')}{field('end')}</w:p>",
    "<w:p>" + run("secret", "<w:color w:val='FFFFFF'/>") + "</w:p>",
    "<w:p>" + run("secret", "<w:highlight w:val='black'/>") + "</w:p>",
    "<w:p>" + run("Shown", "<w:color w:val='FFFFFF'/><w:shd w:fill='000080'/>") + "</w:p>",
    f"<w:p><w:bookmarkStart w:id='1' w:name='secret'/>{run('Shown')}</w:p>",
    "<w:p><w:r><w:pict><v:shape xmlns:v='urn:schemas-microsoft-com:vml' style='visibility:hidden'>"
    f"<v:textbox><w:txbxContent><w:p>{run('secret')}</w:p></w:txbxContent></v:textbox>"
    "</v:shape></w:pict></w:r></w:p>",
    "<w:p><w:r><w:footnoteReference w:id='1'/></w:r></w:p>",
]


@pytest.mark.parametrize("block", WORD, ids=range(len(WORD)))
def test_hidden_in_word(block, saved):
    package = docx.Document()
    package.core_properties.title = "secret"
    for kind in WD_STYLE_TYPE.PARAGRAPH, WD_STYLE_TYPE.CHARACTER, WD_STYLE_TYPE.TABLE:
        base = package.styles.add_style(f"Base{kind.value}", kind)
        base.font.hidden = True
        package.styles.add_style(f"Heir{kind.value}", kind).base_style = base
    note = f"<w:footnote w:id='1'><w:p>{run('secret', '<w:vanish/>')}</w:p></w:footnote>"
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes, None)
    package.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    package.add_paragraph("Last.")._p.addprevious(
        parse_xml(f"<w:body {nsdecls('w')}>{block}</w:body>")[0]
    )
    check(parse_document(saved(package), "a.docx"), block)


def test_a_word_picture_is_cropped_as_in_word_and_a_hidden_one_is_left_out(saved):
    image = Image.new("RGB", (400, 200), "red")
    image.paste("white", (100, 0, 200, 100))
    image.save(file := io.BytesIO(), "PNG")
    package = docx.Document()
    cropped, hidden = (package.add_picture(file)._inline for _ in range(2))
    crop = parse_xml(f'<a:srcRect {nsdecls("a")} l="25000" r="50%" b="50000" t="-9"/>')
    cropped.xpath(".//pic:blipFill")[0].insert(1, crop)
    cropped.docPr.set("descr", r"C:\Users\ann\secret.png")
    hidden.docPr.set("hidden", "1")
    package.add_paragraph("Last.")
    body = body_html(parse_document(saved(package), "a.docx"))
    [data] = re.findall('base64,([^"]+)', body)
    shown = Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")
    assert shown.getcolors() == [(100 * 100, (255, 255, 255))]
    assert "secret" not in body
