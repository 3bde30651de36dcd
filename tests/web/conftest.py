"""A real server on loopback and a real browser. The online services are loopback stand-ins."""

import os
import shutil
from threading import Thread

import pytest
from desk_client import TOKEN, Client
from online.conftest import hosts, new_site, site  # noqa: F401 (fixtures)
from samples import EXAMPLES

from limner.web.desk import Desk
from limner.web.serving import Listener

PATIENCE = 60_000  # Milliseconds. Only a failing test waits so long.


@pytest.fixture(autouse=True)
def _own_token_file(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def serve():
    running = []

    def start(desk=None, token=TOKEN, port=0):
        desk = desk or Desk()
        listener = Listener.at("127.0.0.1", port, token)
        server = listener.server(desk)
        thread = Thread(target=server.run, args=([listener.socket],), daemon=True)
        thread.start()

        def stop():
            server.should_exit = True
            thread.join()

        running.append(stop)
        return Client(listener.socket.getsockname()[1], stop, listener.token)

    yield start
    for stop in running:
        stop()


@pytest.fixture
def api(serve, example_library):
    return serve(Desk(example_library.directory, fixed=True))


@pytest.fixture
def article():
    return EXAMPLES / "article.md"


@pytest.fixture(scope="module")  # Playwright's event loop must not outlive the tests that use it.
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        launched = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield launched
        launched.close()


@pytest.fixture
def page(browser, serve):  # Asks for `serve` so as to be closed before the servers are.
    """Fails its test on a console error, or on a request that is not for the server."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.errors, asked = [], []
    page.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: asked.append(request.url))
    yield page
    errors = list(page.errors)
    context.close()
    assert errors == []
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in asked)
