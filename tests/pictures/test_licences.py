import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limner.pictures.licences import UNKNOWN, Licence, parse_licence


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
