"""Listening on an address, and running the application there."""

import os
import re
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread

import uvicorn
from filelock import FileLock
from platformdirs import user_state_path

from limner.errors import LimnerError
from limner.files import reason
from limner.notices import Notice, Remedy, Setting
from limner.progress import log
from limner.web.app import create_app
from limner.web.desk import Desk

SHORTEST_TOKEN = 16
_TOKEN = re.compile(rf"[A-Za-z0-9._~-]{{{SHORTEST_TOKEN},}}")
_OWN_TOKEN = Setting("token", f"at least {SHORTEST_TOKEN} letters, digits or . _ ~ -")


def token_file() -> Path:
    return user_state_path("limner") / "token"


def stored_token() -> str:
    """The same at every start, unless its file is damaged, or others could have read it."""
    path, token = token_file(), secrets.token_urlsafe(24)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            private = path.exists() and (os.name == "nt" or not path.stat().st_mode & 0o077)
            if private and _TOKEN.fullmatch(kept := path.read_text("utf-8-sig", "replace").strip()):
                return kept
            _write_privately(path, f"{token}\n")
    except OSError as problem:
        fact = f"The token lasts only for this run, as {path} cannot be kept: {reason(problem)}."
        log.warning(Notice("token-not-kept", fact, _OWN_TOKEN, [path]))
    return token


def _write_privately(path: Path, text: str) -> None:
    """A temporary file is its owner's alone from the moment that it is made."""
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(text.encode())
    Path(file.name).replace(path)


@dataclass(frozen=True)
class Listener:
    socket: socket.socket
    token: str = field(repr=False)

    @classmethod
    def at(cls, host: str, port: int, token: str | None = None) -> Listener:
        """Port 0 takes any that is free."""
        if not 0 <= port < 2**16:
            raise LimnerError(f"A port is a number from 0 to 65535, not {port}.")
        if token and not _TOKEN.fullmatch(token):
            raise LimnerError("That token is too short, or has other characters.", _OWN_TOKEN)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listening = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as problem:
            cause = reason(problem).partition(" (while")[0]
            fact = f"Cannot listen on {host}, port {port}: {cause}."
            raise LimnerError(fact, Remedy.OTHER_ADDRESS) from None
        # Otherwise the body of a small answer waits 40 ms behind its headers.
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return cls(listening, token or stored_token())

    @property
    def url(self) -> str:
        """The address to open."""
        host, port = self.socket.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        host = f"[{host}]" if ":" in host else host
        return f"http://{host}:{port}/?token={self.token}"

    def open_in_browser(self) -> None:
        """Through a private page, since every account can read a browser's command line."""
        import webbrowser

        page, url = token_file().with_name("open.html"), escape(self.url)
        html = (
            f'<!doctype html><meta charset="utf-8"><title>Limner</title>'
            f'<meta http-equiv="refresh" content="0;url={url}"><a href="{url}">Open Limner</a>'
        )
        try:
            page.parent.mkdir(0o700, parents=True, exist_ok=True)
            _write_privately(page, html)
        except OSError as problem:
            fact = f"No browser was opened, as {page} cannot be written: {reason(problem)}."
            log.warning(Notice("not-opened", fact, paths=[page]))
        else:
            Thread(target=webbrowser.open, args=(page.absolute().as_uri(),), daemon=True).start()

    def server(self, desk: Desk) -> uvicorn.Server:
        config = uvicorn.Config(
            create_app(desk, self.token),
            log_level="warning",
            access_log=False,  # It would hold the token.
            proxy_headers=False,  # Nobody may claim to be at this machine.
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=5,
        )
        return uvicorn.Server(config)

    def serve(self, desk: Desk) -> None:
        """Until Ctrl-C."""
        Thread(target=_warm_up, args=(desk,), daemon=True).start()
        self.server(desk).run([self.socket])


def _warm_up(desk: Desk) -> None:
    """The models load while the user finds a document."""
    with suppress(LimnerError):
        desk.tidy()
    with suppress(LimnerError):
        if (library := desk.library()) is not None:
            library.search("picture", 1)
