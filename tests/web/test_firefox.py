"""The main flows in Firefox, which Playwright can drive only in a build of its own."""

import os
import shutil
import socket
import zipfile

import pytest
from web.conftest import PATIENCE
from web.pages import STORY

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")  # Debian wraps it in a script.


@pytest.fixture
def firefox(serve, tmp_path):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    preferences = {
        "browser.download.dir": str(tmp_path),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,  # It has no business with any other host.
    }
    log = str(tmp_path / "firefox.log")
    browser = Marionette(
        bin=os.path.realpath(FIREFOX), port=port, headless=True, prefs=preferences, gecko_log=log
    )
    browser.start_session()
    browser.timeout.implicit = PATIENCE / 1000
    yield browser
    browser.quit(in_app=False, clean=True)
    browser.cleanup()


@pytest.mark.skipif(not FIREFOX, reason="There is no Firefox on PATH.")
def test_illustrating_explaining_and_searching(firefox, api, tmp_path):
    from marionette_driver import Wait

    def find(selector):
        return firefox.find_element("css selector", selector)

    def press(label):
        named = f'[normalize-space() = "{label}" or @aria-label = "{label}" or strong = "{label}"]'
        firefox.find_element("xpath", f"//*[self::button or self::a]{named}").click()

    def until(test):
        return Wait(firefox, timeout=PATIENCE / 1000).until(lambda _: test())

    firefox.navigate(api.url)
    find(".paste textarea").send_keys(STORY)
    find(".paste .primary").click()
    find(".placed img.loaded")
    find(".placed .caption").send_keys(" Typed in Firefox.")
    press("Add a lead picture")
    find("dialog .thumb:enabled").click()
    find('[data-place="0"] .placed')
    firefox.refresh()
    find('[data-place="0"] .placed')
    press("Download")
    press("Markdown")
    until(lambda: zipfile.is_zipfile(tmp_path / "pasted.illustrated.zip"))
    with zipfile.ZipFile(tmp_path / "pasted.illustrated.zip") as archive:
        assert b"Typed in Firefox." in archive.read("pasted.illustrated.md")

    press("Explain")
    press("fruit")
    old = find(".tile").get_attribute("data-picture")
    find(".tile").click()
    find("dialog .thumb:enabled").click()
    until(lambda: find(".tile").get_attribute("data-picture") != old)
    press("Undo")
    until(lambda: find(".tile").get_attribute("data-picture") == old)

    press("Library")
    find("[type=search]").send_keys("tabby cat")
    press("Search")
    assert "tabby" in find(".results:not(:has(.more)) .thumb").text
