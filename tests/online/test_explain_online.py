import json

import pytest

import limner
from limner.settings import default_library


@pytest.fixture
def elephants(site):
    for n, place in enumerate(["zoo", "river", "temple", "savanna", "circus"]):
        site.add(f"An elephant at the {place}", tags=("elephant", place), owner=f"owner{n}")
    site.add("A tractor", tags=("farm",))


@pytest.mark.parametrize("service", ["openverse", "commons", "flickr"])
@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_collage_needs_no_library(elephants, site, service, method):
    collage = limner.explain("elephant", n=3, method=method, online=[service])
    assert len(collage.tiles) == 3
    assert all(tile.picture.path.is_file() for tile in collage.tiles)
    assert collage.phrases == ["elephant"]
    asked = len(site.seen)
    assert b"creativecommons.org" in collage.to_bytes(".html")
    assert len(site.seen) == asked


def test_the_command_gives_the_notice_and_creates_no_library(elephants, command, tmp_path):
    ran = command(
        "explain", "elephant", "--online", "openverse", "--json", "-o", tmp_path / "e.png"
    )
    assert all("owner" in tile["credit"] for tile in json.loads(ran.out)["tiles"])
    assert "Openverse" in ran.err
    assert (tmp_path / "e.png").exists()
    assert not default_library().exists()


def test_a_picture_that_cannot_be_had_is_replaced(elephants, site, monkeypatch, tmp_path):
    first = limner.explain("elephant", n=3, online=["openverse"]).tiles[0].picture
    monkeypatch.setenv("LIMNER_CACHE", str(tmp_path))
    site.script[first.url.removeprefix(site.url)] = [(404, b"")] * 3
    collage = limner.explain("elephant", n=3, online=["openverse"])
    assert len({tile.picture.url for tile in collage.tiles} - {first.url}) == 3
    assert any("Cannot use" in note for note in collage.notes)
