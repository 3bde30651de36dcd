import json
from pathlib import Path

import pytest

BOATS = "# Boats\n\nFishing boats lie in the harbour at dawn.\n"


@pytest.fixture
def illustrate(tmp_path, monkeypatch, captioned, command):
    monkeypatch.chdir(tmp_path)
    photos = captioned(
        {
            "boats.jpg": "Fishing boats in the harbour at dawn",
            "trawler.jpg": "A fishing boat comes into the harbour",
            "ferry.jpg": "Boats and a ferry in the harbour",
            "cake.jpg": "A chocolate cake with candles",
        }
    )
    for name in "content/a.md", "content/2026/b.md":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(BOATS)
    return lambda *options: command("illustrate", "content/", "--pictures", str(photos), *options)


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("options", "outputs"),
    [
        ([], ["content/a.illustrated.md", "content/2026/b.illustrated.md"]),
        (["-o", "out"], ["out/a.md", "out/2026/b.md"]),
        (["-o", "content/out"], ["content/out/a.md", "content/out/2026/b.md"]),
        (["-o", "content", "--overwrite"], ["content/a.md", "content/2026/b.md"]),
    ],
)
def test_each_post_gets_its_own_picture_once(illustrate, options, outputs):
    assert illustrate(*options).status == 0
    after = files()
    assert len({after[name].split(b"-limner-")[1] for name in outputs}) == 2
    assert (after["content/a.md"] == BOATS.encode()) == ("--overwrite" not in options)
    again = illustrate(*options)
    assert again.status == 0 and "done (2)" in again.err
    assert files() == after


def test_posts_are_not_changed_unasked(illustrate):
    before, ran = files(), illustrate("-o", "content")
    assert ran.status == 1 and "--overwrite" in ran.err
    assert files() == before


def test_a_dry_run_changes_nothing_and_its_plans_can_be_applied(illustrate, command):
    before, ran = files(), illustrate("--dry-run")
    assert Path(ran.out.strip().partition(" are in ")[2]).read_text().count("<figure>") == 2
    plans = illustrate("--json").out
    assert files() == before and len(json.loads(plans)) == 2
    Path("plans.json").write_text(plans)
    assert command("apply", "plans.json").status == 0
    assert Path("content/2026/b.illustrated.md").exists()
