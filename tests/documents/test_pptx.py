import io
import zipfile
from random import Random

import pptx
import pytest
from lxml import etree
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Inches, Pt

import limner
from limner.documents.model import Figure
from limner.documents.reading import open_document, parse_document
from limner.documents.writing import render
from limner.errors import DocumentError
from limner.pictures.record import Picture

TITLE, CONTENT, SECTION, TWO, TITLE_ONLY, BLANK, PICTURE = 0, 1, 2, 3, 5, 6, 8
BOATS = "Trawlers come in at dawn\nGulls follow them"


def new_deck():
    deck = pptx.Presentation()
    add(deck, "The harbour", "A talk", TITLE)
    return deck


def add(deck, title, text="", layout=CONTENT):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    if text:
        slide.placeholders[2 if layout == PICTURE else 1].text = text
    return slide


def text_box(slide, text, *inches):
    box = slide.shapes.add_textbox(*map(Inches, inches or (1, 6, 3, 0.5)))
    box.text_frame.text, box.text_frame.word_wrap = text, True
    return box


def reopened(document, figures, **options):
    return pptx.Presentation(io.BytesIO(render(document, figures, "a.pptx", **options).data))


def ours(slide):
    return [shape for shape in slide.shapes if "-limner-" in shape.name]


def overlap(a, b):
    across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
    return across > 0 and min(a.top + a.height, b.top + b.height) > max(a.top, b.top)


def page_of(document):
    return render(document, [], "a.html").data.decode()


@pytest.fixture
def read(saved):
    return lambda deck: parse_document(saved(deck), "a.pptx")


def test_a_slide_is_one_paragraph_with_its_notes(read, saved):
    deck = new_deck()
    slide = add(deck, "Boats", BOATS)
    slide.notes_slide.notes_text_frame.text = "Mention the nets."
    document = read(deck)
    assert document.title == "The harbour"
    [paragraph] = document.paragraphs
    assert (paragraph.text, paragraph.line) == (f"Boats\n{BOATS}\nMention the nets.", 2)
    assert "Trawlers" in page_of(document) and "nets" not in page_of(document)
    assert open_document(saved(deck)).format == "pptx"


def test_signposts_pictured_and_full_slides_take_no_picture(read, picture):
    deck = new_deck()
    add(deck, "Today’s agenda", "One\nTwo")
    add(deck, "Where we are going", "Boats\nNets")
    add(deck, "Part one", layout=SECTION)
    add(deck, "Boats", BOATS).shapes.add_picture(str(picture.path), 0, 0, Inches(0.6))  # A logo.
    add(deck, "Nets", BOATS).shapes.add_picture(str(picture.path), 0, 0, Inches(3))
    add(deck, "Rules", "\n".join(["A long rule about the mesh of every net in the port"] * 12))
    add(deck, "Thank you!", "Questions are welcome")
    document = read(deck)
    assert [each.section for each in document.paragraphs] == [5, 6, 7]
    assert document.free_slides == {5}
    assert [each.paragraph for each in document.pictures] == [2]


@pytest.mark.parametrize("layout", [PICTURE, TWO])
def test_an_empty_placeholder_is_filled(read, picture, layout):
    deck = new_deck()
    empty = add(deck, "Boats", "Trawlers", layout).placeholders[1 if layout == PICTURE else 2]
    slide = reopened(read(deck), [Figure(1, picture, "A boat", "A teal boat")]).slides[1]
    shape, legend = ours(slide)
    assert shape.placeholder_format.idx == empty.placeholder_format.idx
    assert overlap(shape, empty) and len(slide.shapes) == 4
    assert shape.element.xpath("*/p:cNvPr/@descr") == ["A teal boat"]
    assert legend.text == "A boat\nBy Port, CC BY 4.0"
    licence = legend.text_frame.paragraphs[1].runs[-1]
    assert licence.font.size <= Pt(9) and licence.hyperlink.address == picture.licence.url


def test_free_space_is_used_before_text_is_narrowed(read, picture):
    deck = new_deck()
    column = text_box(add(deck, "Boats", layout=TITLE_ONLY), BOATS, 0.5, 2, 4, 4)
    body = add(deck, "Nets", BOATS).placeholders[1]
    after = reopened(read(deck), [Figure(1, picture), Figure(2, picture)])
    assert after.slides[1].shapes[1].element.xml == column.element.xml
    narrowed = after.slides[2].placeholders[1]
    assert (narrowed.left, narrowed.top, narrowed.text) == (body.left, body.top, BOATS)
    assert narrowed.left + narrowed.width < ours(after.slides[2])[0].left


def test_a_picture_keeps_clear_of_the_layouts_logo(read, picture):
    deck = new_deck()
    slide = add(deck, "Boats", BOATS)
    logo = slide.shapes.add_shape(1, Inches(6), Inches(1.8), Inches(3.5), Inches(1))
    slide.slide_layout.shapes.element.append(logo.element)
    added = ours(reopened(read(deck), [Figure(1, picture)]).slides[1])
    assert added and not any(overlap(shape, logo) for shape in added)


def test_a_credit_can_be_read_on_a_dark_slide(read, picture):
    deck = new_deck()
    background = add(deck, "Boats", layout=TITLE_ONLY).background.fill
    background.solid()
    background.fore_color.rgb = RGBColor(20, 30, 60)
    deck.slides[1].notes_slide.notes_text_frame.text = BOATS
    _, legend = ours(reopened(read(deck), [Figure(1, picture)]).slides[1])
    assert {str(run.font.color.rgb) for run in legend.text_frame.paragraphs[0].runs} == {"FFFFFF"}


def test_what_an_audience_cannot_see_stays_out(read):
    deck = new_deck()
    add(deck, "Secret slide", "Secret").element.set("show", "0")
    slide = add(deck, "Boats", "Trawlers")
    text_box(slide, "Secret shape").element.xpath("*/p:cNvPr")[0].set("hidden", "1")
    text_box(slide, "Secret aside", 11, 1, 2, 1)
    group = slide.shapes.add_group_shape([text_box(slide, "Secret group")])
    group.element.xpath("*/p:cNvPr")[0].set("hidden", "true")
    white, tiny = (text_box(slide, "Secret ink").text_frame.paragraphs[0].runs[0] for _ in "ab")
    white.font.color.rgb, tiny.font.size = RGBColor(255, 255, 255), Pt(1)
    text_box(slide, "Secret redacted", 6, 6, 2, 0.5)
    cover = slide.shapes.add_shape(1, *map(Inches, (5.9, 5.9, 2.2, 0.7)))
    cover.fill.solid()
    cover.fill.fore_color.rgb = RGBColor(0, 0, 0)
    on_black = text_box(slide, "Seen", 6, 6, 2, 0.5).text_frame.paragraphs[0].runs[0]
    on_black.font.color.rgb = RGBColor(255, 255, 255)
    document = read(deck)
    assert [each.text for each in document.paragraphs] == ["Boats\nTrawlers\nSeen"]
    assert "Secret" not in page_of(document)


def test_a_page_has_only_what_a_crop_leaves(read, picture):
    deck = new_deck()
    add(deck, "Boats", BOATS).shapes.add_picture(str(picture.path), 0, 0, Inches(3)).crop_left = 0.5
    [shown] = parse_document(page_of(read(deck)).encode(), "a.html").pictures
    assert Image.open(io.BytesIO(shown.data)).size == (60, 90)


def test_a_picture_put_where_there_is_no_room_gets_its_own_slide(read, picture):
    deck = new_deck()
    add(deck, "Rules", "\n".join(["A long rule about the mesh of every net in the port"] * 12))
    add(deck, "Boats", BOATS)
    after = reopened(read(deck), [Figure(0, picture), Figure(1, picture)])
    assert [(slide.shapes.title.text, bool(ours(slide))) for slide in after.slides] == [
        ("The harbour", False),
        ("The harbour", True),
        ("Rules", False),
        ("Rules", True),
        ("Boats", False),
    ]


def test_a_new_slide_joins_its_neighbours_section(read, picture):
    deck = new_deck()
    add(deck, "Boats", BOATS)
    ids = "".join(f'<sldId id="{slide.slide_id}"/>' for slide in deck.slides)
    sections = (
        f'<sectionLst xmlns="urn:a"><section><sldIdLst>{ids}</sldIdLst></section></sectionLst>'
    )
    deck.element.append(parse_xml(f"<p:extLst {nsdecls('p')}><p:ext>{sections}</p:ext></p:extLst>"))
    after = reopened(read(deck), [Figure(0, picture)])
    listed = [int(each.get("id")) for each in after.element.iter("{urn:a}sldId")]
    assert listed == [slide.slide_id for slide in after.slides] == [256, 258, 257]


def test_a_wish_gives_way_to_its_picture(read, picture):
    deck = new_deck()
    add(deck, "Boats", f"{BOATS}\n[picture: a trawler]")
    add(deck, "Nets", "[Picture: a net]")
    text_box(add(deck, "Gulls", layout=TITLE_ONLY), "[picture: a gull]")
    add(deck, "Tides", BOATS).notes_slide.notes_text_frame.text = "[picture: low tide]"
    document = read(deck)
    wished = [(each.phrase, each.paragraph) for each in document.wishes]
    assert wished == [("a trawler", 1), ("a net", 2), ("a gull", 3), ("low tide", 4)]
    assert not any("[" in each.text for each in document.paragraphs)
    figures = [Figure(paragraph, picture, wish=phrase) for phrase, paragraph in wished]
    after = parse_document(render(document, figures, "a.pptx").data, "a.pptx")
    assert (after.wishes, after.paragraphs) == ((), document.paragraphs)
    assert [each.paragraph for each in after.pictures] == [1, 2, 3, 4]
    page = render(document, figures, "a.html").data.decode()
    assert page.count("<figure") == 4 and "[picture" not in page


def test_a_glossary_gets_slides_once(read, entry):
    deck = new_deck()
    add(deck, "Boats", BOATS)
    document, entries = read(deck), [entry(word) for word in ("trawler", "gull", "dawn", "net")]
    once = parse_document(render(document, [], "a.pptx", glossary=entries).data, "a.pptx")
    assert (once.paragraphs, once.pictures) == (document.paragraphs, ())
    assert len(reopened(once, [], glossary=entries).slides) == 4


@pytest.mark.parametrize("seed", range(12))
def test_any_deck_keeps_all_but_the_space_for_its_pictures(read, seed, tmp_path):
    random, deck = Random(seed), new_deck()
    deck.slide_width = random.choice([Inches(10), Inches(13.333)])
    for _ in range(6):
        words = ("nets", "of", "the", "extraordinary", "港の船", "fleet")
        lines = (" ".join(random.choices(words, k=random.randint(1, 9))) for _ in range(4))
        layout, text = random.choice([CONTENT, TWO, PICTURE, TITLE_ONLY]), "\n".join(lines)
        slide = add(deck, "Boats", "" if layout == TITLE_ONLY else text[:120], layout)
        for _ in range(random.choice([0, 0, 1, 3])):
            text_box(slide, "A note", random.uniform(0, 8), random.uniform(0, 7), 2, 0.5)
    size = random.choice([(900, 600), (500, 900), (1500, 200)])
    Image.new("RGB", size, "teal").save(tmp_path / "a.jpg")
    photo, document = Picture("0" * 16, tmp_path / "a.jpg", creator="Ann"), read(deck)
    caption = random.choice(["<b>A & B</b> %s {0}", "Boats at dawn. " * 14])
    free = [each for each in document.paragraphs if each.section in document.free_slides]
    data = render(document, [Figure(each.number, photo, caption) for each in free], "a.pptx").data
    for old, new in zip(deck.slides, pptx.Presentation(io.BytesIO(data)).slides, strict=True):
        added, ids = ours(new), [shape.shape_id for shape in new.shapes]
        kept = [shape for shape in new.shapes if shape not in added]
        assert [s.text for s in kept if s.text] == [s.text for s in old.shapes if s.text]
        assert len(set(ids)) == len(ids)
        for shape in added:
            assert not any(overlap(shape, other) for other in new.shapes if other != shape)
            assert 0 <= shape.left <= deck.slide_width - shape.width
            assert 0 <= shape.top <= deck.slide_height - shape.height
        if added:
            assert added[0].width / added[0].height == pytest.approx(size[0] / size[1], 0.002)
            assert added[1].text.startswith(caption[:14])
    again = parse_document(data, "a.pptx")
    assert free and not again.free_slides
    assert again.paragraphs == document.paragraphs
    assert [each.limner_id for each in again.pictures] == [photo.id] * len(free)
    before, after = (zipfile.ZipFile(io.BytesIO(each)) for each in (document.data, data))
    for name in (n for n in before.namelist() if n.endswith(".xml") and n.startswith("ppt/")):
        canonical = [
            etree.tostring(etree.parse(z.open(name)), method="c14n") for z in (before, after)
        ]
        assert name.startswith("ppt/slides/") or canonical[0] == canonical[1]


def test_each_slide_gets_its_own_picture_and_a_second_run_adds_none(saved, example_library):
    deck = new_deck()
    add(deck, "Coffee", "An espresso takes 25 seconds\nWarm the cup")
    add(deck, "Lift-off").notes_slide.notes_text_frame.text = "The Falcon 9 rocket on its pad."
    plan = limner.illustrate(saved(deck), example_library)
    chosen = [(each.line, each.picture.path.name) for each in plan.placements]
    assert chosen == [(2, "espresso.jpg"), (3, "rocket.jpg")]
    assert limner.illustrate(plan.to_bytes(), example_library).placements == []


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"PK\x03\x04 cut", "not a PowerPoint presentation"), (b"\xd0\xcf\x11\xe0", "old .ppt file")],
)
def test_a_file_that_is_no_deck_is_refused(data, message):
    with pytest.raises(DocumentError, match=message):
        parse_document(data, "a.pptx")
