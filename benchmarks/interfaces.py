"""One job through the command, cold, and then through Python, HTTP and MCP, warm."""

import os
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client as McpClient
from mcp import StdioServerParameters
from timing import LIMNER, run, seconds
from web import Client, serving

import limner
from limner.settings import models_folder


class Interfaces:
    """Each run is given an input that no other has had, since Limner remembers vectors."""

    def __init__(self, library, http, tool, folder):
        self.library, self.http, self.tool, self.folder = library, http, tool, folder
        self.where = "--library", library.directory

    def row(self, name, inputs, line, *calls, times=3):
        cells = []
        for way in (lambda each: run(LIMNER, *line(each)), *calls, None, None, None)[:4]:
            ready = iter([next(inputs) for _ in range(times)] if way else ())
            cells.append(f"{seconds(lambda w=way, r=ready: w(next(r)), times):.3g}" if way else "")
        print(f"| {name} | {' | '.join(cells)} |")

    def search(self, name, texts):
        self.row(
            name,
            texts,
            lambda text: ("search", text, *self.where),
            self.library.search,
            lambda text: self.http.post("search", text=text),
            lambda text: self.tool("search_pictures", text=text),
        )

    def illustrate(self, name, paths, *flags, times=3, **options):
        out = self.folder / "out"

        def in_python(path):
            plan = limner.illustrate(path, self.library, draft_alt=False, **options)
            plan.write(out / path.name, overwrite=True)

        def over_http(path):
            id = self.http.send("POST", f"documents?name={path.name}", path.read_bytes())["id"]
            plan = self.http.post(f"documents/{id}/plan", draft_alt=False, **options)
            placed = [
                {"paragraph": each["paragraph"], "picture": each["picture"]["id"]}
                for each in plan["placements"]
            ]
            self.http.post(f"documents/{id}/download", placements=placed)

        def over_mcp(path):
            plan = self.tool("illustrate", path=path.name, **options)
            self.tool("apply_plan", plan_id=plan["plan_id"], overwrite=True)

        more = *self.where, "-o", f"{out}/", "--overwrite", "--no-drafts", *flags
        calls = in_python, over_http, None if "method" in options else over_mcp
        self.row(name, paths, lambda path: ("illustrate", path, *more), *calls, times=times)

    def collage(self, word, n):
        found = self.http.post("collages", word=word, n=n)
        tiles = [{"picture": t["picture"]["id"], "keywords": t["keywords"]} for t in found["tiles"]]
        return {"word": word, "definition": found["definition"], "tiles": tiles}

    def explain(self, name, words):
        out = self.folder / "collage.jpg"
        self.row(
            name,
            words,
            lambda word: ("explain", word, *self.where, "-o", out, "--overwrite"),
            lambda word: limner.explain(word, self.library).write(out, overwrite=True),
            lambda word: self.http.post(
                "collages/download", collage=self.collage(word, 10), format="jpg"
            ),
            lambda word: self.tool("explain_word", word=word, n=10),
        )


@contextmanager
def interfaces(directory):
    """To a library, with an empty cache."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        before = dict(os.environ)
        stack.callback(lambda: (os.environ.clear(), os.environ.update(before)))
        os.environ["LIMNER_MODELS"] = str(models_folder())
        for name in "cache", "library":
            os.environ[f"LIMNER_{name.upper()}"] = str(folder / name)
        directory = shutil.copytree(directory, folder / "pictures")
        port, _ = stack.enter_context(serving(directory))
        line = ["mcp", "--folder", str(folder), "--library", str(directory)]
        server = StdioServerParameters(command=str(LIMNER), args=line, env=dict(os.environ))
        portal = stack.enter_context(start_blocking_portal())
        client = stack.enter_context(portal.wrap_async_context_manager(McpClient(server)))

        def tool(name, **arguments):
            answer = portal.call(client.call_tool, name, arguments)
            if answer.is_error:
                raise RuntimeError(answer.content[0].text)
            return answer.structured_content

        yield Interfaces(limner.Library(directory), Client(port), tool, folder)
