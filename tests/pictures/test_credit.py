from limner.pictures.credit import Span, credit, credit_text
from limner.pictures.licences import parse_licence
from limner.pictures.record import Picture

BY = parse_licence("CC BY 2.0")


def test_title_author_source_licence():
    picture = Picture(
        title="Harbour",
        creator="NASA",
        creator_url="https://example.org/nasa",
        page_url="https://example.org/1",
        licence=BY,
    )
    assert credit_text(picture, cropped=True) == "“Harbour” by NASA, CC BY 2.0, cropped"
    assert [span for span in credit(picture) if span.url] == [
        Span("“Harbour”", "https://example.org/1"),
        Span("NASA", "https://example.org/nasa"),
        Span("CC BY 2.0", BY.url),
    ]


def test_nothing_known_gives_no_credit():
    assert credit(Picture(title="Harbour", caption="Boats."), cropped=True) == []


def test_a_ready_made_line_is_not_repeated_but_its_licence_is_linked():
    line = "“Andes” by NASA/flickr, CC-BY-2.0"
    picture = Picture(title="Andes", creator="NASA", credit=f"credit: {line}", licence=BY)
    assert credit_text(picture) == line
    assert Span("CC-BY-2.0", BY.url) in credit(picture)


def test_what_a_line_lacks_is_added():
    picture = Picture(creator="ESA", credit="ESA Hubble", rights="© 2020 ESA", licence=BY)
    assert credit_text(picture) == "ESA Hubble, © 2020 ESA, CC BY 2.0"


def test_a_name_inside_another_word_is_still_credited():
    assert credit_text(Picture(creator="AP", credit="Snapshots")) == "By AP, Snapshots"


def test_an_untitled_picture_still_gives_its_source():
    picture = Picture(title="IMG_0042.JPG", creator="NASA", page_url="https://example.org/1")
    assert credit_text(picture) == "By NASA, https://example.org/1"


def test_only_web_addresses_become_links():
    picture = Picture(title="A", creator="B", page_url="javascript:x()", creator_url="file:///b")
    assert not any(span.url for span in credit(picture))


def test_print_spells_out_each_address_once():
    picture = Picture(title="Harbour", creator="NASA", page_url="https://example.org/1", licence=BY)
    expected = f"“Harbour” by NASA, CC BY 2.0 (https://example.org/1, {BY.url})"
    assert credit_text(picture, addresses=True) == expected
    assert credit_text(Picture(rights=BY.url, licence=BY), addresses=True).count(BY.url) == 1
