import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limner.pictures.fields import merge
from limner.pictures.licences import UNKNOWN, Licence, licence_in, parse_licence, stated_licence


@pytest.mark.parametrize(
    "text",
    [
        "CC BY-NC-SA 4.0",
        "CC-BY-NC-SA-4.0",
        "cc_by_nc_sa_4.0",
        "CC BY–NC–SA4.0",
        "by-nc-sa 4.0",
        "Attribution-NonCommercial-ShareAlike 4.0 International",
        "Licensed under a Creative Commons Attribution Non-Commercial Share Alike License v4",
        "http://creativecommons.org/licenses/by-nc-sa/4.0/deed.de",
        "CC BY-NC-SA (https://creativecommons.org/licenses/by-nc-sa/4.0/legalcode)",
    ],
)
def test_spellings_of_one_licence(text):
    url = "https://creativecommons.org/licenses/by-nc-sa/4.0/"
    assert parse_licence(text) == Licence("CC BY-NC-SA 4.0", url, False, True)


@pytest.mark.parametrize(
    ("text", "name", "commercial", "modifiable"),
    [
        ("cc-by", "CC BY", True, True),
        ("Attribution-NoDerivs License", "CC BY-ND", True, False),
        ("CC BY-SA 3.0 IGO", "CC BY-SA 3.0 IGO", True, True),
        ("CC0-1.0", "CC0 1.0", True, True),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0 1.0", True, True),
        (
            "creativecommons.org/publicdomain/mark/1.0/",
            "Public Domain Mark 1.0",
            True,
            True,
        ),
        ("Public domain (USA)", "Public domain (USA)", True, True),
        ("PD-old", "Public domain", True, True),
        ("© 2020 Reuters. All Rights Reserved.", "All rights reserved", False, False),
        ("Public domain; CC BY-NC 2.0", "CC BY-NC 2.0; Public domain", False, True),
        ("No known copyright restrictions", "No known copyright restrictions", None, None),
    ],
)
def test_rights(text, name, commercial, modifiable):
    licence = parse_licence(text)
    assert (licence.name, licence.commercial, licence.modifiable) == (name, commercial, modifiable)


@pytest.mark.parametrize(
    "text",
    ["Getty editorial", "Not public domain", "CC BY 4.0, for schools only", "By Royal Appointment"],
)
def test_other_terms_keep_their_name_and_grant_nothing(text):
    assert parse_licence(text) == Licence(text)


@pytest.mark.parametrize("text", ["", " ", "unknown", "N/A", "?"])
def test_nothing_is_unknown(text):
    assert parse_licence(text) == UNKNOWN


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.sampled_from(["CC", "BY", "SA", "ND", "4.0", "CC0", "or", "PD"]), max_size=6))
def test_a_noncommercial_term_is_never_lost(words):
    for place in range(len(words) + 1):
        text = " ".join([*words[:place], "NC", *words[place:]])
        assert not parse_licence(text).commercial


@pytest.mark.parametrize(
    ("text", "name", "path"),
    [
        ("CC BY-SA 2.1 jp", "CC BY-SA 2.1 JP", "by-sa/2.1/jp"),
        ("CC BY 3.0 no", "CC BY 3.0 NO", "by/3.0/no"),
        ("CC-BY-SA-3.0-NO, via Wikimedia Commons", "CC BY-SA 3.0 NO", "by-sa/3.0/no"),
        ("cc-by-2.5-dk", "CC BY 2.5 DK", "by/2.5/dk"),
        ("CC BY 2.5 Scotland", "CC BY 2.5 SCOTLAND", "by/2.5/scotland"),
        ("Attribution-ShareAlike 3.0 Germany", "CC BY-SA 3.0 DE", "by-sa/3.0/de"),
        ("Attribution 2.0 UK: England & Wales", "CC BY 2.0 UK", "by/2.0/uk"),
        ("https://creativecommons.org/licenses/by/2.5/in/deed.en", "CC BY 2.5 IN", "by/2.5/in"),
        ("https://creativecommons.org/licenses/by/3.0/zz/", "CC BY 3.0 ZZ", "by/3.0/zz"),
        ("https://creativecommons.org/licenses/by/3.0/deed.no", "CC BY 3.0", "by/3.0"),
        ("CC BY 2.0 at Flickr", "CC BY 2.0", "by/2.0"),
        ("CC BY 2.0 / AP", "CC BY 2.0", "by/2.0"),
        ("CC BY 3.0 Unported", "CC BY 3.0", "by/3.0"),
        ("CC BY-NC-ND 1.0", "CC BY-NC-ND 1.0", "by-nd-nc/1.0"),
    ],
)
def test_versions_and_ports(text, name, path):
    licence = parse_licence(text)
    assert (licence.name, licence.url) == (name, f"https://creativecommons.org/licenses/{path}/")
    assert licence.commercial is ("NC" not in name)


def test_the_address_is_the_one_that_the_source_gave():
    url = "http://creativecommons.org/licenses/by-sa/2.1/jp/deed.en"
    for name in ("", "CC BY-SA", "CC BY-SA 2.1", "CC BY-SA 2.1 jp"):
        assert stated_licence(name, url) == Licence("CC BY-SA 2.1 JP", url, True, True)


@pytest.mark.parametrize(
    "notice",
    [
        "Photo of a public domain painting, © City Museum",
        "Photo of a public domain painting",
        "The painting is in the public domain. Photograph: City Museum",
        "Public domain. Scan (c) 2020 City Museum",
        "Copyright City Museum; original in the public domain",
        "The Public Domain Review",
        "PD Smith Photography",
        "PDM Studios",
        "Will enter the public domain in 2040",
        "Probably public domain",
        "Public domain?",
        "Based on a CC BY 2.0 photo by NASA",
        "Adapted from a CC BY-ND 2.0 photo",
        "© Agency. Contains CC0 textures",
        "Text: CC BY 4.0. Pictures: Agency",
        "Map data CC BY-SA 2.0",
        "© Agency, CC BY 4.0; photo © Other Agency",
        "CC BY 3.0 no commercial use",
        "Nicht gemeinfrei",
    ],
)
def test_a_mention_grants_nothing(notice):
    for licence in (licence_in(notice), parse_licence(notice)):
        assert not (licence.commercial or licence.modifiable or licence.url)


@pytest.mark.parametrize(
    ("notice", "name"),
    [
        ("NASA/JPL, public domain", "Public domain"),
        ("This image is in the public domain.", "Public domain"),
        ("Public domain photo by NASA", "Public domain"),
        ("Copyright: Public Domain", "Public domain"),
        ("No copyright. Public domain", "Public domain"),
        ("© 2020 ESA. Released into the public domain", "Public domain"),
        ("Library of Congress, Public domain, via Wikimedia Commons", "Public domain"),
        ("© 2020 ESA, CC0", "CC0 1.0"),
        ("CC0 1.0 Universal (CC0 1.0) Public Domain Dedication", "CC0 1.0"),
        ("© ESA / CC BY-SA 4.0 (via Wikimedia Commons)", "CC BY-SA 4.0"),
        ("Photo of a harbour by ESA is licensed under CC BY 2.0", "CC BY 2.0"),
        ("“Boats after the storm” by ESA, CC BY 2.0", "CC BY 2.0"),
        ("Photo by May Lee, CC BY 2.0", "CC BY 2.0"),
        ("Will Lee CC BY 2.0", "CC BY 2.0"),
        ("Inv. no. 12, CC BY 4.0", "CC BY 4.0"),
        ("Photo of a public domain painting, © City Museum, CC BY 4.0", "CC BY 4.0"),
    ],
)
def test_a_grant_within_a_notice(notice, name):
    assert (licence_in(notice).name, licence_in(notice).commercial) == (name, True)


def test_an_outranked_notice_does_not_undo_a_claim():
    picture = merge([{"rights": "© City Museum"}, {"rights": "Public domain"}])
    assert (picture.rights, picture.licence) == ("© City Museum", UNKNOWN)
