import io
import json
import zipfile
from pathlib import Path
from threading import Event

import docx
import pytest
from samples import EXAMPLES, save_picture

import limner
from limner.library import jobs
from limner.web import uploads
from limner.web.desk import Desk
from limner.web.wording import for_client


def placed(plan):
    return [
        {"paragraph": p["paragraph"], "picture": p["picture"]["id"]} for p in plan["placements"]
    ]


def ids(found):
    return [hit["picture"]["id"] for hit in found["hits"]]


@pytest.mark.parametrize("method", ["auto", "paper", "keywords"])
def test_the_download_is_what_python_writes(api, example_library, article, tmp_path, method):
    id = api.open(article)
    plan = api.call(f"documents/{id}/plan", k=2, method=method, fill=True)
    expected = limner.illustrate(article, example_library, 2, method, True)
    assert plan["appeal"] == expected.appeal
    assert [p["confidence"] for p in plan["placements"]] == [
        p.confidence for p in expected.placements
    ]
    out = tmp_path / "out"
    expected.write(out / "article.illustrated.md")
    archive = zipfile.ZipFile(
        io.BytesIO(api.post(f"documents/{id}/download", placements=placed(plan)).data)
    )
    written = {
        p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*.*") if p.is_file()
    }
    assert len(written) == 3
    assert {name: archive.read(name) for name in archive.namelist()} == written


def test_a_word_document_comes_back_as_one(api):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("A tabby cat with green eyes looks at the camera.")
    document.save(file)
    id = api.upload(file.getvalue(), "C:\\notes\\été\r\n.docx").json()["id"]
    plan = api.call(f"documents/{id}/plan", k=1, fill=True)
    reply = api.post(f"documents/{id}/download", placements=placed(plan))
    assert reply.headers["Content-Disposition"].endswith("''%C3%A9t%C3%A9.illustrated.docx")
    assert len(docx.Document(io.BytesIO(reply.data)).inline_shapes) == 1


def test_search_and_explain_agree_with_python(api, example_library):
    hits = example_library.search("two dogs", 5)
    assert ids(api.call("search", text="two dogs", n=5)) == [hit.picture.id for hit in hits] != []
    tiles = limner.explain("bird", example_library, 4).tiles
    shown = api.call("collages", word="bird", n=4)["tiles"]
    assert [tile["picture"]["id"] for tile in shown] == [tile.picture.id for tile in tiles] != []


def test_a_request_cannot_widen_the_servers_filters(serve, example_library):
    api = serve(Desk(example_library.directory, limner.Filters(exclude_tags=["bird"])))
    pictures = api.call("browse", n=200, scope={"min_size": 0})["pictures"]
    assert 0 < len(pictures) < len(example_library)
    assert not any("bird" in picture["tags"] for picture in pictures)


def test_bad_requests_say_what_is_wrong(api, article):
    id, cat = api.open(article), ids(api.call("search", text="cat"))[0]
    download = f"documents/{id}/download"
    for reply, status, words in [
        (api.upload(b"%PDF-1.7", "paper.pdf"), 400, "unsupported type"),
        (api.upload(b"  ", "empty.md"), 400, "it is empty"),
        (api.post(f"documents/{id}/plan", k=0), 422, "k: "),
        (api.post("search", text="cat", scope={"comercial": True}), 422, "scope.comercial"),
        (api.post(download, placements=[{"paragraph": 99, "picture": cat}]), 400, "paragraph 99"),
        (api.post(download, placements=[{"paragraph": 1, "picture": "0" * 16}]), 404, "has left"),
        (api.post("wordlists", text="\n"), 400, "no words"),
        (api.request("POST", "/api/search", body=b"{"), 422, "body"),
    ]:
        assert (reply.status, words in reply.json()["message"]) == (status, True), reply.data


def test_the_oldest_document_is_dropped_and_keeps_its_id(api, monkeypatch):
    monkeypatch.setattr(uploads, "MOST_DOCUMENTS", 1)
    first = api.upload(b"A cat sleeps.", "a.txt").json()["id"]
    api.upload(b"A dog barks.", "b.txt")
    assert api.post(f"documents/{first}/plan").json()["code"] == "no-document"
    assert api.upload(b"A cat sleeps.", "a.txt").json()["id"] == first


def test_a_changed_picture_is_not_served_from_a_cache(serve, captioned):
    folder, api = captioned({"a.jpg": "A red barn"}), serve()
    api.call("sources", path=str(folder))
    [source] = api.settled()["sources"]
    address = f"/api/pictures/{ids(api.call('search', text='barn'))[0]}"
    known = {"If-None-Match": api.get(address).headers["ETag"]}
    assert api.get(address, headers=known).status == 304
    save_picture(folder / "a.jpg", seed=7, size=(1000, 500))
    api.call(f"sources/{source['id']}/refresh")
    api.settled()
    assert api.get(address, headers=known).status == 404


def test_no_answer_holds_a_path(serve, captioned, tmp_path):
    folder = captioned({"a.jpg": "A red barn", "b.jpg": "A grey heron"}, "my own/photos")
    (folder / "broken.jpg").write_bytes(b"not a picture")
    api = serve()
    api.call("sources", path=str(folder))
    answers = [api.settled(), api.call("browse"), api.call("collages", word="heron")]
    (folder / "a.jpg").unlink()
    id = api.upload(b"The red barn stands in a field.", "a.txt").json()["id"]
    answers.append(api.call(f"documents/{id}/plan", fill=True))
    answers.append(api.get(f"/api/pictures/{ids(api.call('search', text='barn'))[0]}").json())
    assert "a.jpg" in answers[-1]["message"]
    assert "Skipped a.jpg" in " ".join(answers[-2]["notes"])
    for part in tmp_path.name, "my own", Path(limner.Library.own().directory).parent.name:
        assert part not in json.dumps(answers)


def test_messages_lose_folders_and_keep_web_addresses():
    notice = limner.Notice(
        "x", "Skipped /a b/c.jpg, https://example.org/a/b.", limner.Remedy.FILL, ["/a b/c.jpg"]
    )
    assert for_client([notice]) == [
        "Skipped c.jpg, https://example.org/a/b. “Weak matches” adds them all the same."
    ]


def test_serving_and_a_wrong_path_create_no_library(serve, tmp_path):
    api = serve(Desk(tmp_path / "library"))
    assert api.status()["pictures"] == 0
    assert api.post("search", text="cat").json()["code"] == "no-pictures"
    for path in str(tmp_path / "missing"), "", "openverse:cat":
        assert api.post("sources", path=path).status == 400
    assert not (tmp_path / "library").exists()


def test_the_picture_model_is_fetched_only_when_asked_for(serve, tmp_path):
    save_picture(tmp_path / "photos/uncaptioned.jpg")
    api = serve()
    assert api.call("sources", path=str(tmp_path / "photos"))["look_download"] == "1.5 GB"
    assert "cannot be had" not in str(api.settled()["job"])
    api.call("sources", path=str(tmp_path / "photos"), look=True)
    assert "cannot be had" in api.settled()["job"]["messages"][0]  # The hub is out of reach.


def test_indexing_blocks_nothing_and_can_be_stopped_and_resumed(serve, captioned, monkeypatch):
    api = serve()
    api.call("sources", path=str(captioned({"a.jpg": "A red barn"})))
    api.settled()
    reached, released, read = Event(), Event(), jobs.read_files

    def held(*arguments, **options):
        reached.set()
        released.wait()
        return read(*arguments, **options)

    monkeypatch.setattr(jobs, "read_files", held)
    examples = str(EXAMPLES / "pictures")
    try:
        api.call("sources", path=examples)
        assert reached.wait(60)
        assert api.status()["job"]["total"] > 0
        assert len(api.call("search", text="barn")["hits"]) == 1
        assert api.post("sources", path=examples).json()["code"] == "busy"
        # Another server knows only what is on disk, as it would had this one been killed.
        assert [each["what"] for each in serve().status()["unfinished"]] == ["Reading pictures"]
        api.request("DELETE", "/api/job")
    finally:
        released.set()
    stopped = api.settled()
    assert stopped["job"]["state"] == "stopped"
    api.call(f"job/{stopped['unfinished'][0]['id']}")
    assert api.settled()["unfinished"] == []
    assert api.settled()["pictures"] == 1 + stopped["job"]["total"] > stopped["pictures"]


def test_online_sources_are_asked_only_when_named(serve, api, site, article):
    site.add("Dandelion meadow", tags=("dandelion", "meadow"))
    id = api.open(article)
    api.call(f"documents/{id}/plan")
    api.call("search", text="dandelion")
    api.call("collages", word="dandelion")
    api.call(f"documents/{id}/suggestions", paragraph=3, scope={"online": ["openverse"]})
    assert site.seen == []

    found = serve().call("search", text="dandelion", scope={"online": ["openverse"]})
    assert "Openverse" in found["notices"][0]
    # Another server, as after a restart, knows the picture by its id.
    placements = [{"paragraph": 3, "picture": ids(found)[0]}]
    page = api.post(f"documents/{id}/download", placements=placements, page=True).data
    assert b"via Openverse" in page


def test_a_plan_has_the_fields_of_its_file_and_can_be_sent_back_whole(
    api, example_library, article
):
    id = api.open(article)
    plan = api.call(f"documents/{id}/plan", k=2)
    saved = limner.illustrate(article, example_library, 2).to_dict()
    assert saved.keys() - plan.keys() == {"document", "digest", "data"}
    first, own = plan["placements"][0], saved["placements"][0]
    shared = first.keys() & own.keys() - {"picture", "alternatives"}
    assert len(shared) > 6 and all(first[name] == own[name] for name in shared)
    first["caption"] = "Our own words"
    assert b"Our own words" in api.post(f"documents/{id}/download", **plan, page=True).data
    again = api.call(f"documents/{id}/plan", k=3, keep=[first])["placements"]
    assert [each["caption"] for each in again if each["kept"]] == ["Our own words"]
