"""`limner describe DOC` fills in the alt text that a document's own pictures lack."""

import json

import docx
import pytest
from samples import save_picture

POST = (
    "# Spaziergang\r\n\r\nWir sind mit dem Hund durch den Wald gegangen, und es war sehr kalt.\r\n"
    "\r\n![](a.jpg)\r\n\r\n![Meine Worte](b.jpg)\r\n\r\n![](https://example.invalid/c.jpg)\r\n"
)


@pytest.fixture
def post(tmp_path):
    for name in "a.jpg", "b.jpg":
        save_picture(tmp_path / name)
    (tmp_path / "post.md").write_bytes(POST.encode())
    return tmp_path / "post.md"


def test_only_what_is_missing_changes(chat_server, command, post):
    chat_server.usual = "Ein Hund."
    ran = command("describe", post)
    out = post.with_name("post.described.md")
    assert out.read_bytes() == POST.replace("![](a", "![Ein Hund.](a").encode()
    assert (ran.status, post.read_bytes()) == (0, POST.encode())
    assert "c.jpg is not a file on this machine" in ran.err
    [asked] = chat_server.asked
    assert "durch den Wald" in asked.part("text")
    assert "'de'" in asked.part("text")

    assert "--overwrite" in command("describe", post).err
    assert command("describe", post, "-o", post, "--overwrite").status == 0
    assert post.read_bytes() == out.read_bytes()
    assert "drafted for 0 pictures" in command("describe", out).out


def test_json_alone_writes_nothing(chat_server, command, post):
    rows = json.loads(command("describe", post, "--json").out)
    assert rows == [{"path": "a.jpg", "alt": "Coloured circles."}]
    assert not post.with_name("post.described.md").exists()


def test_word(chat_server, command, tmp_path):
    report = docx.Document()
    report.add_paragraph("We walked the dog through the wood, and it was very cold.")
    report.add_picture(str(save_picture(tmp_path / "a.jpg")))
    report.save(tmp_path / "report.docx")
    assert command("describe", tmp_path / "report.docx", "-o", f"{tmp_path}/new/").status == 0
    written = docx.Document(tmp_path / "new/report.docx")
    assert written.element.xpath("//wp:docPr/@descr") == ["Coloured circles."]


def test_mistakes_are_refused_before_any_work(chat_server, command, post):
    picture = post.with_name("a.jpg")
    assert "not both" in command("describe", post, picture).err
    assert "-o is for documents" in command("describe", picture, "-o", "x").err
    assert "must end in .md" in command("describe", post, "-o", post.with_suffix(".docx")).err
    assert chat_server.asked == []
