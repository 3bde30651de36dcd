"""The manual's `sh` and `python` examples run, and its links lead somewhere."""

import os
import re
import shlex
import shutil
from pathlib import Path

import docx
import pytest
from samples import EXAMPLES

import limner
from limner.cli import COMMANDS

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Other tests cover what needs a network or never ends.
NOT_HERE = re.compile(r"online|Online|limner serve|^make |pip|^uv ", re.MULTILINE)


def examples(page):
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    for language, code in blocks:
        for piece in code.replace("\\\n", "").splitlines() if language == "sh" else [code]:
            if not NOT_HERE.search(piece) and (language == "python" or piece.startswith("limner ")):
                yield language, piece


@pytest.fixture
def desk(tmp_path, monkeypatch, example_library):
    """The files that the manual speaks of."""
    monkeypatch.chdir(tmp_path)
    for path in map(Path, ["post.md", "content/posts/tides.md", "_posts/2026-05-01-tides.md"]):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(EXAMPLES / "article.md", path)
    Path("photos").symlink_to(EXAMPLES / "pictures")
    Path("examples").symlink_to(EXAMPLES)
    shutil.copytree(example_library.directory, os.environ["LIMNER_LIBRARY"])
    for name in "words.txt", "words.csv":
        Path(name).write_text("bird\nfruit\nboat\n")
    report = docx.Document()
    report.add_paragraph("A rocket stood on the launch pad.")
    report.save("report.docx")
    for k in 2, 4:
        limner.illustrate("post.md", example_library, k).write(f"posts/{k}.md")


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run(page, desk, command):
    names = {"limner": limner}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
            continue
        line, _, target = code.partition(" > ")
        ran = command(*shlex.split(line, comments=True)[1:])
        assert ran.status == 0, f"{code}\n{ran.err}"
        if target:
            Path(target).write_text(ran.out, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_reference(name, command):
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z][\w-]+", command(name, "--help").out))
    assert options - {"--output", *re.findall(r"--[\w-]+", reference)} <= {"--help"} < options


def test_every_command_and_public_name_is_in_the_reference():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"`limner {name}" not in reference] == []
    assert [name for name in limner.__all__ if name not in reference] == []
    assert all(getattr(limner, name) for name in limner.__all__)
