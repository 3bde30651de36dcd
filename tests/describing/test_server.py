import io
import socket

import pytest
from PIL import Image
from samples import encoded, exif, save_picture, scene

import limner
from limner.describing.drafting import AltRequest, draft_alt_texts

PICTURE = encoded(scene())


def test_it_is_sent_the_paragraph_the_language_and_the_pixels_alone(chat_server, monkeypatch):
    monkeypatch.setenv("LIMNER_DESCRIBE_URL_MODEL", "gemma3")
    monkeypatch.setenv("LIMNER_DESCRIBE_KEY", "sesame\n")
    tags = exif(Artist="Secret", Orientation=6)
    photo = encoded(scene(size=(3000, 2000)), exif=tags, comment=b"Secret", xmp=b"Secret")
    chat_server.usual = "Ein Hund im Schnee"
    drafts = draft_alt_texts([AltRequest(photo, "Wir gingen spazieren.", "de-AT")])
    assert (drafts.texts, drafts.notes) == (["Ein Hund im Schnee."], [])
    [asked] = chat_server.asked
    assert "Wir gingen spazieren." in asked.part("text")
    assert "'de'" in asked.part("text")
    assert (asked.body["model"], asked.headers["Authorization"]) == ("gemma3", "Bearer sesame")
    assert b"Secret" not in asked.picture
    assert Image.open(io.BytesIO(asked.picture)).size == (683, 1024)


@pytest.mark.parametrize(
    "form", ["{}", " http://{}/ ", "http://{}/v1/", "http://{}/v1/chat/completions"]
)
def test_the_address_as_people_type_it(chat_server, monkeypatch, form):
    monkeypatch.setenv("LIMNER_DESCRIBE_URL", form.format(chat_server.host))
    assert limner.describe(PICTURE) == "Coloured circles."
    assert chat_server.asked[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("An image of a dog on a beach. It looks happy.", "A dog on a beach."),
        ('<think>Hm.\nA cat?</think>\nHere it is:\n\n**Alt text:** "A dog."', "A dog."),
        ("The image shows a Chinese man reading", "A man reading."),
        ("A Dalmatian beside a Ferris wheel.", "A Dalmatian beside a Ferris wheel."),
        ("A dog on a beach in Cornwall.", "A dog on a beach in Cornwall."),
        ("A dog on a beach in Devon.", "A dog on a beach."),
        ('A sign that reads "No Dogs".', 'A sign that reads "No Dogs".'),
        ("A dog\x1b[31m on a rug.", "A dog on a rug."),
        ("A dog" + " with a ball" * 30, "A dog" + " with a ball" * 9 + "."),
        ("I'm sorry, I can't help with that.", ""),
        ("", ""),
    ],
)
def test_a_reply_becomes_one_plain_sentence(chat_server, said, kept):
    chat_server.usual = said
    drafts = draft_alt_texts([AltRequest(PICTURE, "We went to Cornwall.")])
    assert drafts.texts == [kept]
    assert [note.code for note in drafts.notes] == ([] if kept else ["alt-unsure"])


@pytest.mark.parametrize(
    ("reply", "cause", "setting"),
    [
        ((401, {}), "another key", "KEY"),
        ((404, {"error": {"message": "no model for sesame"}}), "no model for …", "URL_MODEL"),
        ((404, b"<html>"), "HTTP 404", "URL"),
        ((200, b"<html>"), "not a chat completion", "URL"),
        ((200, {"choices": []}), "not a chat completion", "URL"),
    ],
)
def test_a_failure_is_told_once_and_not_remembered(chat_server, monkeypatch, reply, cause, setting):
    monkeypatch.setenv("LIMNER_DESCRIBE_KEY", "sesame")
    requests = [AltRequest(encoded(scene(seed))) for seed in range(4)]
    chat_server.replies = ["A first.", reply]
    drafts = draft_alt_texts(requests)
    assert (drafts.texts, len(chat_server.asked)) == (["A first.", "", "", ""], 2)
    [note] = drafts.notes
    assert cause in note
    assert f"LIMNER_DESCRIBE_{setting} " in note
    assert draft_alt_texts(requests).texts == ["A first.", *["Coloured circles."] * 3]


def test_a_server_that_is_still_loading_is_asked_again(chat_server):
    chat_server.replies = [(503, {"error": {"message": "Loading model"}})]
    assert limner.describe(PICTURE) == "Coloured circles."


def test_a_server_that_is_not_running(monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LIMNER_DESCRIBE_URL", f"127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(limner.LimnerError, match=r"connection to 127\.0\.0\.1 failed"):
            limner.describe(PICTURE)


def test_a_draft_follows_the_content_the_paragraph_and_the_model(
    chat_server, tmp_path, monkeypatch
):
    chat_server.replies = ["One.", "Two.", "Three.", "Four."]
    path = save_picture(tmp_path / "a.jpg")
    assert draft_alt_texts([AltRequest(path), AltRequest(path.read_bytes())]).texts == ["One."] * 2
    assert limner.describe(path.rename(tmp_path / "b.jpg")) == "One."
    assert limner.describe(save_picture(path, seed=5)) == "Two."
    assert draft_alt_texts([AltRequest(path, "A paragraph.")]).texts == ["Three."]
    monkeypatch.setenv("LIMNER_DESCRIBE_URL_MODEL", "another")
    assert limner.describe(path) == "Four."
