"""The work that the server keeps, through the requests that the page makes."""

import io
import json
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import encoded, scene
from web.pages import STORY

import limner
from limner.articles.model import shipped
from limner.storage import to_json
from limner.web.desk import Desk, work_folder
from limner.web.work.pasting import suffix_of

LIST = "work/words/" + "1" * 32
LINES = "The cat slept on the warm stairs all day.\nTwo dogs waited at the door for their walk."


def upload(api, path, data, **query):
    return api.request("POST", f"/api/{path}?{urlencode(query)}", body=data)


class Tab:
    """Knows a draft only as it last saw it."""

    def __init__(self, api, text=STORY, name="walk.md", view=None):
        self.api = api
        self.view = (
            view or upload(api, "work/documents", text.encode(), name=name, beside="").json()
        )
        self.path = f"work/documents/{self.view['id']}"

    def reload(self):
        self.view = self.api.get(f"/api/{self.path}").json()
        return self.plan

    def edit(self, do, **fields):
        reply = self.api.post(self.path, do=do, **fields)
        assert reply.status in (200, 400, 409), reply.data
        self.view = reply.json() if reply.status == 200 else self.view
        return reply.status == 200

    @property
    def plan(self):
        return {each["picture"]["id"]: each for each in self.view["plan"]["placements"]}

    @property
    def pinned(self):
        return {id: (p["paragraph"], p["caption"]) for id, p in self.plan.items() if p["pinned"]}


_ACTS = [
    "add",
    "move",
    "type",
    "remove",
    "restore",
    "swap",
    "propose",
    "rewrite",
    "undo",
    "reload",
    "restart",
]


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(_ACTS), st.integers(0, 99)), min_size=12))
@settings(max_examples=12, suppress_health_check=list(HealthCheck))
def test_no_sequence_of_edits_reloads_and_restarts_loses_an_edit(api, steps):
    """Two tabs take turns. What the server accepted stays, until an edit of it or an undo."""
    first = Tab(api)
    first.edit("propose", k=2, method="keywords", fill=True, gesture="opened")
    tabs, judge = [first, Tab(api, view=first.view)], Tab(api, view=first.view)
    pictures = [each["id"] for each in api.call("browse", n=6)["pictures"]]
    history = [{}]
    for serial, (which, act, number) in enumerate(steps[:25]):
        tab, before, wanted = tabs[which], judge.reload(), dict(history[-1])
        revision, last = judge.view["revision"], judge.view["paragraphs"]
        id = [*tab.plan, *pictures][number % max(len(tab.plan), 1)]
        new, place = pictures[number % 6], number % (last + 1)
        if act == "add" and tab.edit("add", picture=new, paragraph=place):
            wanted[new] = place, None
        elif act == "move" and tab.edit("move", picture=id, paragraph=place):
            wanted[id] = place, before[id]["caption"]
        elif act == "type":
            seen = [tab.plan.get(id, {}).get("caption") or ""]
            if tab.edit("reword", picture=id, field="caption", text=f"Words {serial}", seen=seen):
                assert before[id]["caption"] in (None, *seen)
                wanted[id] = before[id]["paragraph"], f"Words {serial}"
        elif act == "remove" and tab.edit("remove", picture=id):
            wanted.pop(id, None)
        elif act == "restore":
            for gone in judge.view["removed"][-1:]:
                assert tab.edit("restore", picture=gone["picture"]["id"])
                wanted[gone["picture"]["id"]] = gone["paragraph"], gone["caption"]
        elif act == "swap" and id != new and tab.edit("swap", picture=id, to=new):
            wanted.pop(id, None)
            wanted[new] = before[id]["paragraph"], tab.plan[new]["caption"]
        elif act == "propose":
            assert tab.edit("propose", k=1 + number % 4)
        elif act == "rewrite":
            text = api.get(f"/api/{tab.path}/text").json()["text"]
            text = text.replace("walk\n\n", f"walk\n\nDay {serial} dawned, grey{serial}.\n\n")
            if tab.edit("rewrite", version=tab.view["version"], text=text, format="markdown"):
                wanted = {id: (at + bool(at), words) for id, (at, words) in wanted.items()}
        elif act == "undo":
            is_current = tab.view["revision"] == revision
            assert tab.edit("undo", revision=tab.view["revision"]) == is_current
        elif act == "reload":
            tab.reload()
        elif act == "restart":
            api.restart()
        judge.reload()
        if judge.view["revision"] != revision:
            history = history[:-1] if act == "undo" else [*history, wanted]
        assert judge.pinned == history[-1] and (act == "undo" or wanted == history[-1])
        assert len(judge.plan) == len(judge.view["plan"]["placements"])
    for state in reversed(history[:-1]):
        judge.edit("undo", revision=judge.view["revision"])
        assert judge.pinned == state


def test_edits_that_arrive_together_are_all_kept(api):
    tab = Tab(api)
    pictures = [each["id"] for each in api.call("browse", n=8)["pictures"]]
    edits = [{"do": "add", "picture": id, "paragraph": 1} for id in pictures]
    with ThreadPoolExecutor(9) as pool:
        list(pool.map(lambda edit: api.call(tab.path, **edit), [{"do": "propose"}, *edits]))
    tab.reload()
    assert tab.pinned.keys() == set(pictures)


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        (f"A title\n\n{LINES}", ".txt"),
        (f"{LINES}\n\nIt rained.", ".txt"),
        ("A title\n\n" + LINES.replace("\n", "\n\n"), ".txt"),
        ("# A title\n\n" + LINES.replace("\n", "\n\n"), ".md"),
        (LINES.replace("\n", "\r\n"), ".txt"),
        ("    " + LINES.replace("\n", "\n\n    "), ".txt"),
        ("\t" + LINES.replace("\n", "\n\t"), ".txt"),
        (LINES.replace("\n", "\n\n"), ".md"),
        (f'<p align="center">Hello</p>\n\n# A title\n\n{LINES}', ".md"),
        (f"<p>Hello</p>\n\n{LINES}", ".md"),
        (f"---\ntitle: A walk\n---\n{LINES}", ".md"),
        (f"\ufeff+++\r\ntitle = 'A walk'\r\n+++\r\n{LINES}", ".md"),
        ("Pack these things:\n\n- A warm coat.\n\n- A good map.", ".md"),
        (f"See [the map](map.html).\n{LINES}", ".md"),
        (f"<h1>A title</h1>\n\n<p>{LINES}</p>\n", ".html"),
        (f"<!DOCTYPE html><title>A</title>{LINES}", ".html"),
    ],
)
def test_a_pasted_text_is_read_as_it_was_meant(text, suffix):
    assert suffix_of(text) == suffix


def test_an_edited_text_keeps_its_line_ends_and_its_code_page(api):
    text = "Le café était fermé, et le chat dormait déjà près de la fenêtre.\r\n\r\nÀ bientôt.\r\n"
    view = upload(api, "work/documents", text.encode("cp1252"), name="a.txt").json()
    tab = Tab(api, view=view)
    typed = text.replace("\r", "").replace("chat", "chien")
    assert tab.edit("rewrite", version=view["version"], text=typed, format="text")
    assert api.post(f"{tab.path}/download").data == text.replace("chat", "chien").encode("cp1252")
    assert not tab.edit("rewrite", version=view["version"], text="Stale.", format="text")


def test_another_text_of_the_same_name_is_another_draft(api):
    one, again, other = (
        upload(api, "work/documents", text.encode(), name="index.md").json()["id"]
        for text in (STORY, STORY.replace("hour", "age"), LINES)
    )
    assert one == again != other


def test_notes_count_the_pins_and_go_when_they_are_no_longer_true(api):
    tab = Tab(api)
    [rocket] = api.call("search", text="rocket", n=1)["hits"]
    tab.edit("add", picture=rocket["picture"]["id"], paragraph=0)
    tab.edit("propose", k=40)
    assert f"Found {len(tab.plan)} of 40" in " ".join(tab.view["plan"]["notes"])
    tab.edit("remove", picture=rocket["picture"]["id"])
    assert tab.view["plan"]["notes"] == []


def test_a_moved_picture_has_no_alternatives_from_its_old_paragraph(api, article):
    tab = Tab(api, article.read_text())
    tab.edit("propose", k=3)
    id = next(id for id, each in tab.plan.items() if each["alternatives"])
    tab.edit("move", picture=id, paragraph=0)
    assert (tab.plan[id]["alternatives"], tab.plan[id]["sentence"]) == ([], "")


def test_a_long_list_goes_on_after_a_restart_with_its_edits(api):
    words = ["owl", *(f"pear {number}" for number in range(31))]
    api.call(LIST, do="type", field="text", text="\n".join(words), seen=[""])
    view = api.call(LIST, do="explain", n=1)
    owl, [cat] = view["entries"][0], api.call("search", text="tabby cat", n=1)["hits"]
    assert view["due"] == words[30:]
    old = owl["collage"]["tiles"][0]["picture"]["id"]
    api.call(LIST, do="swap", entry=owl["key"], picture=old, to=cat["picture"]["id"])
    assert api.post(f"{LIST}/download", format="html").json()["code"] == "unfinished"
    api.restart()
    view = api.call(LIST, do="explain")
    assert (view["due"], len(view["entries"])) == ([], 32)
    assert view["entries"][0]["collage"]["tiles"][0]["picture"] == cat["picture"]


def test_a_zip_file_brings_only_pictures_and_gives_back_none_outside_its_folder(api):
    def packed(files):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return file.getvalue()

    text = f"{STORY}\n![Near](a%20b.jpg)\n\n![Far](../far.jpg)\n"
    files = {"s/p/a.md": text, "s/p/a b.jpg": encoded(scene(1)), "s/far.jpg": encoded(scene(2))}
    files |= {"__MACOSX/s/p/._a.md": "x", "s/p/run.sh": "x"}
    tab = Tab(api, view=upload(api, "work/documents", packed(files), name="a.zip").json())
    assert api.get(f"/api/{tab.path}/body").json()["lost"] == []
    again = zipfile.ZipFile(io.BytesIO(api.post(f"{tab.path}/download").data))
    assert again.namelist() == ["a.illustrated.md", "a b.jpg"]
    for data, words in (b"PK", "not a zip"), (packed({"a.md": "A.", "b.md": "B."}), "2 documents"):
        assert words in upload(api, "work/documents", data, name="a.zip").json()["message"]


def test_the_servers_own_filters_hold_for_every_export(serve, api, example_library):
    cat = api.call("search", text="tabby cat", n=1)["hits"][0]["picture"]["id"]
    (tab := Tab(api)).edit("add", picture=cat, paragraph=1)
    strict = serve(Desk(example_library.directory, limner.Filters(exclude_tags="pet")))
    id = strict.upload(STORY.encode(), "a.md").json()["id"]
    for path, body in [
        (f"{tab.path}/download", {}),
        (f"documents/{id}/download", {"placements": [{"paragraph": 1, "picture": cat}]}),
        ("collages/download", {"collage": {"word": "cat", "tiles": [{"picture": cat}]}}),
    ]:
        assert "“cat.jpg” is ruled out" in strict.post(path, **body).json()["message"]
    assert strict.post(f"{tab.path}/download", troubled="keep").data == STORY.encode()


def test_a_trained_model_is_kept_and_used(api, article, example_library, tmp_path):
    model = json.loads(to_json(shipped())) | {"before": True}
    (tmp_path / "style.json").write_text(json.dumps(model))
    upload(api, "work/preferences/model", json.dumps(model).encode(), name="style.json")
    api.restart()
    (tab := Tab(api, article.read_text())).edit("propose", k=3)
    places = [
        [
            each.paragraph
            for each in limner.illustrate(article, example_library, 3, model=m).placements
        ]
        for m in (tmp_path / "style.json", None)
    ]
    assert [each["paragraph"] for each in tab.plan.values()] == places[0] != places[1]
    refusal = upload(api, "work/preferences/model", b"{}", name="a.json").json()
    assert "not a Limner model" in refusal["message"]


def test_from_afar_no_folder_and_no_other_librarys_work_is_seen(serve, api, tmp_path):
    Tab(api)
    other, afar = serve(Desk(tmp_path / "library")), {"X-Forwarded-For": "192.0.2.1"}
    assert [each["here"] for each in other.get("/api/work").json()["items"]] == [False]
    assert other.get("/api/work", headers=afar).json()["items"] == []
    assert other.get("/api/folders", headers=afar).json()["code"] == "not-local"


def test_work_is_private_and_a_newer_format_is_left_alone(api):
    Tab(api)
    api.restart()
    file = work_folder() / "work.sqlite"
    assert file.stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(file)) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (1,)
        store.execute("PRAGMA user_version = 2")
    before = file.read_bytes()
    assert "Upgrade Limner" in api.get("/api/work").json()["message"]
    assert api.status()["pictures"] and api.call("search", text="cat")["hits"]
    assert file.read_bytes() == before
