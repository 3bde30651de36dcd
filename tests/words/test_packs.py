import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from zipfile import ZipFile

import pytest
from samples import EXAMPLES

import limner
from limner.sources.packs import fetch_pack

TABLE = """grammar,rated,tags,symbol-en,category-en
Noun,0,animal insect,fly,Animal Spiders and Insects
Verb,0,,"fly_2_,_to",Verb
Noun,0,,soup_carrot,Food Meals and snacks
Noun,0,,A,Alphabet
Noun,0,,a,Alphabet
Noun,1,,secret,Healthcare Body parts
Noun,0,,lost,Verb
"""


def archive():
    file, drawings = io.BytesIO(), sorted((EXAMPLES / "pictures/pictograms").glob("*.svg"))
    with ZipFile(file, "w") as packed:
        packed.writestr("set/scripts/data/symbol-info.csv", TABLE)
        for n, name in enumerate(["fly", "fly_2_,_to", "soup_carrot", "A", "a", "secret"]):
            packed.write(drawings[n], f"set/EN/{name}.svg")
    return file.getvalue()


@pytest.fixture
def replies(monkeypatch):
    """The makers' server, which gives each of these once."""
    waiting = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if waiting else 404)
            self.end_headers()
            self.wfile.write(waiting.pop(0) if waiting else b"")

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("LIMNER_MULBERRY_URL", f"http://127.0.0.1:{server.server_port}/a.zip")
        yield waiting
        server.shutdown()


def test_a_pack_is_fetched_once_with_its_verbs_and_without_rated_symbols(replies, tmp_path):
    replies.append(archive())
    library = limner.Library(tmp_path)
    library.add(folder := fetch_pack("mulberry", tmp_path), pixels=False)
    assert fetch_pack("mulberry", tmp_path) == folder
    assert {p.title for p in library.browse()} == {"fly", "to fly", "carrot soup", "A", "a"}
    assert len({path.name.lower() for path in folder.glob("*.svg")}) == 5
    for word, title, defined in ("fly (verb)", "to fly", "air"), ("fly (noun)", "fly", "insect"):
        collage = limner.explain(word, library)
        assert [tile.picture.title for tile in collage.tiles] == [title]
        assert defined in collage.definition
    assert collage.tiles[0].picture.licence.name == "CC BY-SA 4.0"


def test_a_failed_download_is_named_and_can_be_tried_again(replies, tmp_path):
    with pytest.raises(limner.LimnerError, match="Cannot fetch the pack"):
        fetch_pack("mulberry", tmp_path)
    replies += [archive()[:500], archive()]
    with pytest.raises(limner.LimnerError, match="not the pack"):
        fetch_pack("mulberry", tmp_path)
    assert (fetch_pack("mulberry", tmp_path) / "pictures.csv").is_file()
