import shutil

import pytest

import limner

BOATS = "Fishing boats lie in the harbour at dawn."
PICTURES = {
    "boats.png": "Fishing boats in the harbour at dawn",
    "trawler.png": "A fishing boat comes into the harbour",
    "train.png": "A steam train crosses a viaduct",
    "cake.png": "A chocolate cake with candles",
}


@pytest.fixture
def photos(captioned):
    return captioned(PICTURES)


@pytest.fixture
def site(tmp_path):
    def make(posts):
        for name, text in posts.items():
            (path := tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "site"

    return make


def chosen(folder, photos):
    plans = limner.illustrate_site(folder, limner.Library.of(photos)).plans
    return {p.document.stem: [each.picture.path.name for each in p.placements] for p in plans}


def test_a_picture_goes_to_the_post_that_it_fits_best(site, photos):
    folder = site({"a.md": "We saw fishing boats in a harbour, early.", "b.md": BOATS})
    assert chosen(folder, photos) == {"a": ["trawler.png"], "b": ["boats.png"]}


def test_a_picture_is_used_twice_only_when_nothing_else_fits(site, photos):
    folder = site(dict.fromkeys(["a.md", "b.md"], "A steam train crosses the viaduct."))
    one, two = limner.illustrate_site(folder, limner.Library.of(photos)).plans
    assert one.placements[0].picture == two.placements[0].picture
    assert [any("Another post" in note for note in p.notes) for p in (one, two)] == [False, True]
    assert not (one.vetoed or one.placements[0].pinned)


@pytest.mark.parametrize("shows", ["Old.\n\n![](/x.png)", "---\ncover: /x.png\n---\nOld."])
def test_what_the_rest_of_the_site_shows_counts_as_used(site, photos, shows):
    root = site({"hugo.toml": "", "content/old/a.md": shows, "content/new/b.md": BOATS})
    (root / "static").mkdir()
    shutil.copy(photos / "boats.png", root / "static/x.png")
    assert chosen(root / "content/new", photos) == {"b": ["trawler.png"]}


def test_only_posts_that_need_pictures_are_planned(site, photos):
    skipped = {
        "_index.md": (BOATS, "an index page"),
        "trips/index.md": (BOATS, "an index page"),
        "draft.md": (f"+++\ndraft = true\n+++\n{BOATS}", "a draft"),
        "_drafts/a.md": (BOATS, "a draft"),
        "README.md": (BOATS, "not a post"),
        "pictured.md": (f"{BOATS}\n\n![A boat](https://example.org/a.png)", "done"),
        "written.md": (BOATS, "done"),
        "written.illustrated.md": (BOATS, "an earlier output"),
        "empty.md": ("---\ntitle: A\n---\n", "no prose"),
    }
    posts = {"trips/sea/index.md": BOATS, "final.md": f"---\ndraft: false\n---\n{BOATS}"}
    unseen = {".git/a.md": BOATS, "node_modules/a/a.md": BOATS, "broken.docx": "No ZIP"}
    folder = site({name: text for name, (text, _) in skipped.items()} | posts | unseen)
    found = limner.illustrate_site(folder, limner.Library.of(photos))
    assert {plan.document for plan in found.plans} == {folder / name for name in posts}
    assert found.skipped == {folder / name: why for name, (_, why) in skipped.items()}
    assert ["broken.docx" in str(problem) for problem in found.problems] == [True]


def test_the_page_shows_every_proposal_as_text(site, photos):
    folder = site({"a.md": f"# 1 &lt;b&gt; 2\n\n{BOATS}", "b.md": "Tax law is dull."})
    page = limner.illustrate_site(folder, limner.Library.of(photos)).to_html()
    assert page.count('<img src="data:image/') == 1
    assert "1 &lt;b&gt; 2" in page and "<li>b.md</li>" in page


def test_a_post_is_not_done_while_it_lacks_a_cover_or_has_a_wish(site, photos):
    folder = site(
        {
            "a.md": f"---\ntitle: Fishing boats\n---\n{BOATS}",
            "b.md": "---\ntitle: Steam trains\n---\nA steam train.\n\n![](https://example.org/b.jpg)",
            "c.md": "A birthday.\n\n<!-- picture: cake.png -->",
            "d.md": "Another.\n\n![](https://example.org/a.png)\n\n<!-- picture: cake.png -->",
        }
    )
    a, b, c, d = limner.illustrate_site(folder, limner.Library.of(photos), cover=True).plans
    assert a.cover.picture.path.name in ("boats.png", "trawler.png")
    assert b.cover.picture.path.name == "train.png"
    assert [plan.placements[0].picture.path.name for plan in (c, d)] == ["cake.png"] * 2
