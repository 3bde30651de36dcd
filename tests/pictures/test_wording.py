from hypothesis import given, settings
from hypothesis import strategies as st

from limner.pictures.record import Picture
from limner.pictures.wording import alt_for, caption_for, shorten


def test_names_tags_and_serial_numbers_are_never_published():
    picture = Picture(names="private party", tags=("dog",), title="DSC_0042")
    assert caption_for(picture) == alt_for(picture) == ""


def test_each_prefers_its_own_field_and_borrows_the_other():
    both = Picture(caption="Caption.", alt="Alt.", title="Title")
    assert (caption_for(both), alt_for(both)) == ("Caption.", "Alt.")
    assert caption_for(Picture(alt="Alt.")) == "Alt."
    assert alt_for(Picture(title="Title")) == "Title"


def test_a_long_caption_ends_with_a_sentence():
    first = "Dr. King speaks in Washington, D.C. to a crowd of many thousands."
    assert caption_for(Picture(caption=f"{first} It {'goes on and ' * 30}on.")) == first


def test_one_endless_sentence_is_cut_between_words():
    assert caption_for(Picture(caption="winding " * 100)).endswith(" winding…")


@settings(derandomize=True, max_examples=100)
@given(st.text("ab .?!“”é。\n", max_size=200))
def test_shortening_only_cuts(text):
    short = shorten(text, 40)
    assert len(short) <= 50
    assert " ".join(text.split()).startswith(short.removesuffix("…"))
    assert bool(short) == bool(text.strip())
