import asyncio
import json

from mcp import Client

import limner
from limner.mcp.folders import Folders
from limner.mcp.server import server_for
from limner.mcp.workspace import Workspace


def test_an_assistant_searches_only_the_services_that_it_was_given(site, tmp_path):
    site.add("An elephant at the river", tags=("elephant",), owner="Ann")
    site.add("A red tractor", tags=("tractor",), owner="Bo")

    async def job(services):
        workspace = Workspace(lambda: None, Folders([tmp_path]), online=limner.Online(services))
        async with Client(server_for(workspace)) as client:
            found = await client.call_tool("search_pictures", {"text": "red tractor"})
            if found.is_error:
                return found
            assert found.content[2].type == "image"
            tractor = found.structured_content["hits"][0]["picture"]["id"]
            proposed = await client.call_tool("illustrate", {"text": "An elephant at the river."})
            which = {"plan_id": proposed.structured_content["plan_id"]}
            edit = {"action": "add", "paragraph": 0, "picture": tractor}
            await client.call_tool("edit_plan", which | edit)
            return await client.call_tool("apply_plan", which | {"output": "post.md"})

    assert asyncio.run(job([])).is_error and not site.seen
    assert "Openverse" in json.dumps(asyncio.run(job(["openverse"])).structured_content["notices"])
    assert "A red tractor" in (tmp_path / "post.md").read_text()
