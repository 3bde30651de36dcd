import io

import docx
import pytest
from docx.oxml import parse_xml

from limner.documents.alt_texts import with_alt_texts
from limner.documents.reading import parse_document

PROSE = "The harbour wakes early.\r\n\r\n"


def filled(name, data, text="A boat"):
    document = parse_document(data, name)
    return with_alt_texts(document, dict.fromkeys(range(len(document.pictures)), text))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.md", "![](a.jpg) ![Mine](a.jpg)", "![A boat](a.jpg) ![Mine](a.jpg)"),
        ("a.md", "`![](a.jpg)` <!-- ![](a.jpg) -->\n\n![](a.jpg)", None),
        ("a.md", "[![][b]](c)\n\n[b]: a.jpg", "[![A boat][b]](c)\n\n[b]: a.jpg"),
        ("a.md", "![[a.jpg|300]]", "![[a.jpg|A boat|300]]"),
        ("a.md", '{{< figure src="a.jpg" >}}', '{{< figure alt="A boat" src="a.jpg" >}}'),
        ("a.md", '<img src="a.jpg">', '<img alt="A boat" src="a.jpg">'),
        ("a.qmd", "![](a.jpg)", '![](a.jpg){fig-alt="A boat"}'),
        ("a.qmd", "![](a.jpg){width=50%}", '![](a.jpg){fig-alt="A boat" width=50%}'),
        ("a.html", '<img title="alt" src=a.jpg>', '<img alt="A boat" title="alt" src=a.jpg>'),
        ("a.html", '<img src="a.jpg" alt="">', '<img src="a.jpg" alt="">'),
        ("a.html", '<img src="a.jpg" role="none">', '<img src="a.jpg" role="none">'),
        (
            "a.html",
            '<img src="a.jpg" alt="" class="wp-image-7"/>',
            '<img src="a.jpg" alt="A boat" class="wp-image-7"/>',
        ),
    ],
)
def test_only_missing_alt_text_is_filled_in(name, before, after):
    after = after or before.removesuffix("![](a.jpg)") + "![A boat](a.jpg)"
    assert filled(name, (PROSE + before).encode()) == (PROSE + after).encode()


@pytest.mark.parametrize(("name", "picture"), [("a.md", "![](a.jpg)"), ("a.html", "<img src=a>")])
def test_alt_text_stays_text(name, picture):
    text = 'A "[sign]" <b> & *more* {{ x }} é'
    written = filled(name, (PROSE + picture).encode(), text)
    assert [each.alt for each in parse_document(written, name).pictures] == [text]


def test_word_pictures_get_alt_text_unless_hidden_or_decorative(picture, saved):
    package = docx.Document()
    package.add_paragraph(PROSE)
    _, decorative, _ = (package.add_picture(str(picture.path), 2_000_000) for _ in range(3))
    package.paragraphs[1].runs[0].font.hidden = True
    space = "http://schemas.microsoft.com/office/drawing/2017/decorative"
    decorative._inline.docPr.append(parse_xml(f'<decorative xmlns="{space}" val="1"/>'))
    shapes = docx.Document(io.BytesIO(filled("a.docx", saved(package)))).inline_shapes
    assert [shape._inline.docPr.get("descr") for shape in shapes] == [None, None, "A boat"]
