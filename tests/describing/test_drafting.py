import io
import json

import pytest
from samples import encoded, save_picture, scene
from small_encoders import Colours

import limner
from limner import settings
from limner.describing.drafting import AltRequest, draft_alt_texts
from limner.progress import asker, no_downloads

PICTURE = encoded(scene())


@pytest.fixture
def user():
    """Keeps the questions, and gives its `answer`."""

    def ask(question):
        ask.questions.append(question)
        return ask.answer

    ask.questions, ask.answer = [], None
    token = asker.set(ask)
    yield ask
    asker.reset(token)


def test_a_picture_is_drafted_once_for_each_model(tiny_describer):
    checker, requests = Colours(), [AltRequest(PICTURE), AltRequest(PICTURE, "Other words.")]
    first = draft_alt_texts(requests, checker=checker)
    assert (first.errors, checker.seen) == ([], 1)
    assert draft_alt_texts(requests, checker=checker) == first
    assert (checker.seen, checker.loads) == (1, 1)
    draft_alt_texts(requests, checker=(other := Colours("another")))
    assert other.seen == 1


def test_a_damaged_or_unwritable_cache_costs_only_time(chat_server, monkeypatch, tmp_path):
    limner.describe(PICTURE)
    for path in (settings.cache_folder() / "alt-text").iterdir():
        path.write_bytes(b'"Colo\xff')
    assert limner.describe(PICTURE) == "Coloured circles."
    monkeypatch.setenv("LIMNER_CACHE", str(save_picture(tmp_path / "a-file.jpg")))
    assert limner.describe(PICTURE) == "Coloured circles."


def test_a_text_in_another_language_gets_no_english(user):
    drafts = draft_alt_texts([AltRequest(PICTURE, "Ein Absatz.", "de")])
    assert (drafts.texts, user.questions) == ([""], [])
    [note] = drafts.notes
    assert (note.code, note.remedy.name) == ("alt-language", "describe_url")


def test_a_no_to_the_download_holds_until_drafts_are_asked_for(user):
    user.answer = False
    for _ in range(2):
        drafts = draft_alt_texts([AltRequest(PICTURE)])
        assert (drafts.texts, [n.code for n in drafts.notes]) == ([""], ["alt-not-downloaded"])
    [question] = user.questions
    assert "(2 GB) and the picture model (1.5 GB)?" in question
    user.answer = True
    with pytest.raises(limner.LimnerError, match="cannot be had"):  # The hub is out of reach.
        limner.describe(PICTURE)


def test_not_now_is_not_remembered_as_a_no(user):
    with no_downloads():
        [note] = draft_alt_texts([AltRequest(PICTURE)], checker=Colours()).notes
    assert (note.code, user.questions) == ("alt-not-downloaded", [])
    draft_alt_texts([AltRequest(PICTURE)])
    assert len(user.questions) == 1


@pytest.mark.parametrize(("download", "said"), [("1 GB", "That needs"), ("", "cannot be had")])
def test_with_nobody_to_ask_it_follows_the_picture_model(download, said):
    [note] = draft_alt_texts([AltRequest(PICTURE)], checker=Colours(download=download)).notes
    assert said in note


def test_every_form_of_a_picture(chat_server, tmp_path):
    path = save_picture(tmp_path / "photos/a.jpg")
    [picture] = [hit.picture for hit in _library(tmp_path).search("circles")]
    with path.open("rb") as file:
        forms = path, str(path), path.read_bytes(), bytearray(path.read_bytes()), file, picture
        assert set(map(limner.describe, forms)) == {"Coloured circles."}
    path.rename(path.with_name("b.jpg"))
    save_picture(path, seed=9)
    assert limner.describe(picture) == "Coloured circles."
    assert len(chat_server.asked) == 1


def _library(folder):
    (folder / "photos/pictures.csv").write_text("file,caption\na.jpg,Some circles\n")
    library = limner.Library(folder / "library")
    library.add(folder / "photos", pixels=False)
    return library


@pytest.mark.parametrize(
    "bad", [None, 3, b"", b"text", PICTURE[:300], io.StringIO("x"), "a\0b", ".", limner.Picture()]
)
def test_what_is_no_picture_is_refused_before_any_download(user, bad):
    with pytest.raises(limner.LimnerError, match=r"picture|Cannot describe"):
        limner.describe(bad)
    assert user.questions == []


def test_the_command_keeps_the_order_and_goes_on_past_a_bad_file(chat_server, command, tmp_path):
    b, a = (save_picture(tmp_path / name) for name in ("b.jpg", "a.png"))
    chat_server.replies = ["A bee.", "An ant."]
    assert command("describe", b).out == "A bee.\n"
    ran = command("describe", b, tmp_path / "gone.jpg", a, b, "--json")
    assert [each["alt"] for each in json.loads(ran.out)] == ["A bee.", "", "An ant.", "A bee."]
    assert json.loads(ran.out)[2] == {"path": str(a), "alt": "An ant."}
    assert ran.status == 1
    assert ran.err.startswith(f"limner: Cannot describe {tmp_path / 'gone.jpg'}: no such file")
    assert command("describe", a, b).out == f"{a}: An ant.\n{b}: A bee.\n"
