"""A real server on loopback and a real browser. The online services are loopback stand-ins."""

import os
import re
import shutil
from dataclasses import replace
from threading import Thread

import pytest
from desk_client import TOKEN, Client
from online.conftest import hosts, new_site, site  # noqa: F401 (fixtures)
from samples import EXAMPLES
from web.pages import illustrate

from limner.web.desk import Desk
from limner.web.serving import Listener

PATIENCE = int(os.environ.get("LIMNER_TEST_PATIENCE", 60_000))  # Milliseconds, until a test fails.
FOR_A_TERMINAL = re.compile(r"(?<![\w!<-])--[a-z]|LIMNER_|\w=True|Library\.\w|\blimner [a-z]")


@pytest.fixture(autouse=True)
def _own_desk(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("LIMNER_DESK", str(tmp_path_factory.mktemp("desk")))


@pytest.fixture(scope="session")
def _idle_servers():
    """A server takes a while to learn its routes, so tests pass theirs on, with a new desk."""
    idle = []
    yield idle
    for server in idle:
        server.stop()


class Server:
    def __init__(self, desk, token, port):
        self.listener = Listener.at("127.0.0.1", port, token)
        self._server = self.listener.server(desk)
        self.state = self._server.config.app.state
        self.thread = Thread(target=self._server.run, args=([self.listener.socket],), daemon=True)
        self.port = self.listener.socket.getsockname()[1]
        self.thread.start()

    def stop(self):
        self._server.should_exit = True
        self.thread.join()


@pytest.fixture
def serve(_idle_servers):
    """Gives a client. Its `restart` leaves the server only what is on disk."""
    running = []

    def start(desk=None, token=TOKEN, port=0):
        desk, is_usual = desk or Desk(), (token, port) == (TOKEN, 0)
        server = _idle_servers.pop() if is_usual and _idle_servers else Server(desk, token, port)
        server.state.desk = desk
        running.append(server)

        def restart():
            put_away(server.state.desk)
            server.state.desk = replace(server.state.desk)

        client = Client(server.port, server.stop, server.listener.token)
        client.restart = restart
        return client

    def put_away(desk):
        desk.worker.stop(patience=60)
        desk.work.store.close()

    yield start
    for server in running:
        put_away(server.state.desk)
        if server.thread.is_alive() and server.listener.token == TOKEN:
            _idle_servers.append(server)
        else:
            server.stop()


@pytest.fixture
def serving(serve, captioned):
    """A server whose library has these pictures. `folder` is where they lie."""

    def start(rows, **options):
        api = serve(Desk(**options))
        api.folder = captioned(rows)
        api.call("sources", path=str(api.folder))
        api.settled()
        return api

    return start


@pytest.fixture
def api(serve, example_library):
    client = serve(Desk(example_library.directory, fixed=True))
    client.library = example_library.directory
    return client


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


class Errors(list):
    def __init__(self):
        self.allowed = []


@pytest.fixture
def page(browser, serve):  # Asks for `serve` so as to be closed before the servers are.
    """Fails its test on a console error, a request for another host, or talk of the terminal."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    page = context.new_page()
    page.errors, asked = Errors(), []
    context.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
    context.on("weberror", lambda error: page.errors.append(str(error.error)))
    context.on("request", lambda request: asked.append(request.url))
    yield page
    errors = [e for e in page.errors if not any(each in e for each in page.errors.allowed)]
    shown = page.inner_text("body")
    context.close()
    assert errors == []
    assert not FOR_A_TERMINAL.search(shown)
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in asked)


@pytest.fixture
def story(page, api):
    """The cat, the dogs and the espresso, each by its paragraph."""
    page.goto(api.url)
    plan = illustrate(page, pictures=3)
    assert [re.search("cat|spaniels|espresso", each[2])[0] for each in plan] == [
        *("cat", "spaniels", "espresso")
    ]
    return plan
