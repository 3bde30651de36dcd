"""The SDK's own client, against the real command and against a server in this process."""

import asyncio
import io
import json
import os
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image
from samples import save_picture

import limner
from limner.mcp.folders import Folders
from limner.mcp.server import server_for
from limner.mcp.workspace import Workspace

POST = "# A day out\n\nThe Falcon 9 rocket stood on its launch pad.\n\nWe drank an espresso.\n"


@pytest.fixture
def blog(tmp_path):
    (folder := tmp_path / "blog").mkdir()
    (folder / "post.md").write_text(POST)
    return folder


@pytest.fixture
def serve(example_library, blog):
    """Gives a function that calls a tool, and returns its data or its error's text."""

    def start(library=example_library, folders=(blog,), **filters):
        server = server_for(Workspace(lambda: library, Folders(folders), limner.Filters(**filters)))

        async def ask(tool, arguments):
            async with Client(server) as client:
                return await client.call_tool(tool, arguments)

        def call(tool, **arguments):
            result = asyncio.run(ask(tool, arguments))
            if result.is_error:
                return result.content[0].text
            return result.structured_content | {"extras": result.content[1:]}

        return call

    return start


def images(blocks):
    return [Image.open(io.BytesIO(b64decode(b.data))) for b in blocks if b.type == "image"]


def test_a_whole_job_over_standard_input_and_output(blog, example_library):
    line = [
        "-m",
        "limner",
        "mcp",
        "--folder",
        str(blog),
        "--library",
        str(example_library.directory),
    ]
    command = StdioServerParameters(command=sys.executable, args=line, env=dict(os.environ))

    async def job():
        async with Client(command) as client:
            found = await client.call_tool("search_pictures", {"text": "a tabby cat", "n": 2})
            assert max(images(found.content)[0].size) == 320
            cat = json.loads(found.content[0].text)["hits"][0]["picture"]["id"]
            proposed = await client.call_tool("illustrate", {"path": "post.md", "k": 2})
            plan = proposed.structured_content
            names = [each["picture"] for each in plan["plan"]["placements"]]
            assert names == ["rocket.jpg", "espresso.jpg"]
            which = {"plan_id": plan["plan_id"]}
            await client.call_tool(
                "edit_plan", which | {"action": "swap", "index": 1, "picture": cat}
            )
            return (await client.call_tool("apply_plan", which)).structured_content

    text = Path(asyncio.run(job())["written"]).read_text()
    assert "Falcon 9 rocket carrying" in text and "Chelsea, a tabby cat" in text
    assert len(list((blog / "post.illustrated-pictures").iterdir())) == 2
    assert (blog / "post.md").read_text() == POST


def test_the_plan_is_the_commands_own_and_survives_a_new_proposal(serve, blog):
    call = serve()
    id = call("illustrate", path=str(blog / "post.md"), k=2)["plan_id"]
    call("edit_plan", plan_id=id, action="veto", index=0)
    call("edit_plan", plan_id=id, action="reword", index=0, caption="Ours")
    call("edit_plan", plan_id=id, action="move", index=0, paragraph=0)
    call("edit_plan", plan_id=id, action="add", picture="cat.jpg", paragraph=2)
    (blog / "post.md").write_text(POST.replace("We drank", "A new line.\n\nWe drank"))
    assert "has changed" in call("apply_plan", plan_id=id)
    call("edit_plan", plan_id=id, action="reanchor")
    plan = limner.Plan.from_dict(call("illustrate", plan_id=id, k=2)["plan"])
    found = [(each.paragraph, each.picture.path.name, each.caption) for each in plan.placements]
    assert found == [(0, "espresso.jpg", "Ours"), (3, "cat.jpg", None)]
    assert "needs `index`" in call("edit_plan", plan_id=id, action="swap")
    assert "no plan" in call("apply_plan", plan_id="other")


def test_a_cover_is_chosen_and_swapped(serve, blog):
    (blog / "post.md").write_text(f"---\ntitle: Rockets\n---\n{POST}")
    call = serve()
    id = call("illustrate", path="post.md", cover=True)["plan_id"]
    edited = call("edit_plan", plan_id=id, action="swap", index="cover", picture="galaxies.jpg")
    assert edited["plan"]["cover"]["picture"] == "galaxies.jpg"
    assert "galaxies" in Path(call("apply_plan", plan_id=id)["written"]).read_text().split("---")[1]


def test_without_a_library_words_are_still_explained(serve):
    call = serve(library=None)
    assert call("explain_word", word="dog")["tiles"]
    assert "limner index FOLDER" in call("search_pictures", text="dog")


def test_a_text_needs_no_folder(serve):
    call = serve(folders=[])
    proposed = call("illustrate", text=POST, k=5)
    assert any("fill=true" in note for note in proposed["plan"]["notes"])
    [file] = call("apply_plan", plan_id=proposed["plan_id"])["extras"]
    assert b"](data:image/jpeg" in b64decode(file.resource.blob)
    assert "outside" in call("apply_plan", plan_id=proposed["plan_id"], output="post.md")


def test_nothing_is_replaced_unasked(serve, blog):
    call = serve()
    id = call("illustrate", path="post.md")["plan_id"]
    assert "overwrite=true" in call("apply_plan", plan_id=id, output="post.md")
    assert (blog / "post.md").read_text() == POST
    assert call("apply_plan", plan_id=id, output="post.md", overwrite=True)["pictures"] == 1


def test_nothing_outside_the_named_folders_is_read_or_written(serve, blog, tmp_path):
    (other := tmp_path / "blog-private").mkdir()
    (other / "diary.md").write_text(POST)
    save_picture(other / "me.png")
    (blog / "link").symlink_to(other)
    (blog / "out-pictures").symlink_to(other)
    (blog / "icon.md").write_text(f'{POST}\n<img src="../blog-private/me.png" width="9">\n')
    call = serve()
    for path in str(other / "diary.md"), "../blog-private/diary.md", "link/diary.md", "icon.md":
        assert "outside the folders" in call("illustrate", path=path)
    id = call("illustrate", path="post.md")["plan_id"]
    for output in "../out.md", "link/out.json", "out.md":
        assert "outside the folders" in call("apply_plan", plan_id=id, output=output)
    assert "outside the folders" in call("explain_word", word="bird", output="link/bird.png")
    assert "No one picture" in call("show_pictures", pictures=[str(other / "me.png")])
    assert sorted(path.name for path in other.iterdir()) == ["diary.md", "me.png"]


def test_a_sites_picture_folder_must_be_named_too(serve, tmp_path):
    (content := tmp_path / "content").mkdir()
    (tmp_path / "hugo.toml").write_text('baseURL = "/"')
    (content / "post.md").write_text(POST)
    call = serve(folders=[content])
    id = call("illustrate", path="post.md")["plan_id"]
    assert "site's pictures is outside" in call("apply_plan", plan_id=id)
    assert not (tmp_path / "static").exists()


def test_the_users_filters_cannot_be_lifted(serve, example_library):
    call = serve(exclude_tags=["cat"])
    for name in "cat.jpg", example_library.find("cat.jpg").id:
        assert "No one picture" in call("show_pictures", pictures=[name])
    hits = call("search_pictures", text="a tabby cat")["hits"]
    assert not any(hit["picture"]["path"].endswith("cat.jpg") for hit in hits)
    call = serve(only_pictures=["cat.jpg"])
    assert "No one picture" in call("illustrate", text=POST, only_pictures=["rocket.jpg"])


def test_a_stored_caption_is_found_again(serve, captioned):
    call = serve(limner.Library.of(captioned({"a.png": "A red barn", "b.png": "A steam train"})))
    call("caption_picture", picture="a.png", caption="Ida jumps off the dock")
    best = call("search_pictures", text="jumping off a dock", with_thumbnails=False)["hits"][0]
    assert best["picture"]["caption"] == "Ida jumps off the dock"


def test_a_word_is_explained_in_a_picture(serve, blog):
    answer = serve()("explain_word", word="bird", n=4, output="bird.html")
    assert len(answer["tiles"]) == 4 and answer["definition"] and images(answer["extras"])
    assert (blog / "bird.html").exists()


def test_no_large_model_is_fetched_for_an_assistant(tmp_path):
    for name in "red-barn.png", "steam-train.png":
        save_picture(tmp_path / "bare" / name)
    server = server_for(Workspace(lambda: limner.Library.of(tmp_path / "bare"), Folders([])))

    async def search():
        async with Client(server) as client:
            return await client.call_tool("search_pictures", {"text": "barn"})

    answer = asyncio.run(search()).structured_content
    assert answer["hits"] and "until the picture model" in answer["notes"][0]
