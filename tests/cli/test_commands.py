import ast
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from samples import EXAMPLES, save_picture

import limner
from limner.cli import COMMANDS
from limner.cli.wording import REMEDIES
from limner.settings import default_library


@pytest.fixture
def post(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copy(EXAMPLES / "article.md", tmp_path / "post.md")


@pytest.fixture
def library(example_library):
    return "--library", example_library.directory


def test_the_main_job(command, post, captioned):
    photos = captioned({"a.jpg": "A nuthatch on a tree", "b.jpg": "A tram", "c.jpg": "Dandelions"})
    (photos / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    before = sorted(photos.iterdir())
    ran = command("illustrate", "post.md", "--pictures", "photos", "-k", 3, process=True)
    assert ran.status == 0
    assert "After paragraph 6 (line 37): photos/a.jpg" in ran.out
    assert "broken.jpg" in ran.err
    assert "Found 2 of 3" in ran.err
    assert len(list(post.with_name("post.illustrated-pictures").iterdir())) == 2
    assert sorted(photos.iterdir()) == before
    assert not default_library().exists()


def test_plan_then_apply(command, post, library):
    ran = command("illustrate", post, *library, "--json")
    assert list(post.parent.iterdir()) == [post]
    post.with_name("plan.json").write_text(ran.out, encoding="utf-16")  # As PowerShell's > saves.
    assert command("apply", "plan.json", "-o", "page.html").status == 0
    assert json.loads(ran.out)["placements"][0]["picture"]["caption"] in (
        post.with_name("page.html").read_text()
    )


def test_many_documents_keep_their_folders_and_one_failure_stops_nothing(command, post, library):
    for folder in "a", "b":
        post.with_name(folder).mkdir()
        shutil.copy(post, f"{folder}/index.md")
    ran = command("illustrate", "a/index.md", "gone.md", "b/index.md", *library, "-o", "out")
    assert (ran.status, ran.err.count("gone.md")) == (1, 1)
    assert len(list(post.parent.glob("out/*/index.md"))) == 2


def test_replacing_a_file_takes_a_flag(command, post, library):
    original = post.read_bytes()
    assert "--overwrite" in command("illustrate", post, *library, "-o", post).err
    assert post.read_bytes() == original
    assert command("illustrate", post, *library, "-o", post, "--overwrite").status == 0
    assert b"![" in post.read_bytes()


def test_index_search_info_remove(command, captioned):
    photos = captioned({"a.jpg": "A tram \x1b[2J in Lisbon"})
    save_picture(photos / os.fsdecode(b"h\xe9ron lake.jpg"))
    assert "2 pictures added" in command("index", photos, "--no-pixels").out
    assert "2 unchanged" in command("index", "--no-pixels").out
    ran = command("search", "tram")
    assert "a.jpg  [rights unknown]" in ran.out
    assert "\x1b" not in ran.out
    [hit] = json.loads(command("search", "lake", "--json").out)
    assert os.path.exists(hit["picture"]["path"])  # noqa: PTH110
    assert "2 with unknown rights" in command("info").out
    assert "2 pictures removed" in command("index", "--remove", photos).out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("illustrate empty.md", "empty"),
        ("illustrate binary.md", "binary"),
        ("illustrate gone.md", "gone.md"),
        ("illustrate a.pdf", "pdf"),
        ("illustrate post.md -k 0", "number of pictures"),
        ("illustrate post.md -k many", "-k"),
        ("illustrate post.md", "limner index"),
        ("illustrate post.md --pictures nothing", "no picture"),
        ("illustrate post.md --pictures gone", "gone"),
        ("illustrate post.md --library .", "not a Limner library"),
        ("illustrate post.md -o post.docx", "post.docx"),
        ("search tram", "limner index"),
        ("info", "limner index"),
        ("index gone", "gone"),
        ("apply post.md", "not a plan"),
    ],
)
def test_a_mistake_gets_one_line(command, post, line, cause):
    for name, data in {"empty.md": b"", "binary.md": bytes(range(256)), "a.pdf": b"%PDF"}.items():
        post.with_name(name).write_bytes(data)
    post.with_name("nothing").mkdir()
    ran = command(*line.split())
    [message] = ran.err.splitlines()
    assert ran.status != 0
    assert cause in message
    assert not default_library().exists()


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_an_example(command, name):
    assert f"example: limner {name}" in command(name, "--help").out


def test_the_command_words_every_remedy_and_the_library_names_no_flag():
    assert set(REMEDIES) == set(limner.Remedy)
    for path in Path(limner.__file__).parent.rglob("*.py"):
        strings = (
            n.value for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Constant)
        )
        flags = [
            s for s in strings if isinstance(s, str) and re.search(r"\s(--[a-z]{3}|-[kno]\s)", s)
        ]
        assert path.parent.name in ("cli", "web", "mcp") or not flags, path
