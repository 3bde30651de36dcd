"""Listening on an address, and running the application there."""

import re
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread

import uvicorn

from limner.errors import LimnerError
from limner.files import reason
from limner.web.app import create_app
from limner.web.desk import Desk
from limner.web.guard import is_loopback

SHORTEST_TOKEN = 16


def token_for(host: str, given: str | None) -> str | None:
    """Only loopback may go without one."""
    if given and not re.fullmatch(rf"[A-Za-z0-9._~-]{{{SHORTEST_TOKEN},}}", given):
        raise LimnerError(
            f"A token has at least {SHORTEST_TOKEN} characters: letters, digits and . _ ~ -"
        )
    return given or (None if is_loopback(host) else secrets.token_urlsafe(24))


@dataclass(frozen=True)
class Listener:
    socket: socket.socket
    token: str | None

    @classmethod
    def at(cls, host: str, port: int, token: str | None = None) -> "Listener":
        """Port 0 takes any that is free."""
        if not 0 <= port < 2**16:
            raise LimnerError(f"A port is a number from 0 to 65535, not {port}.")
        token = token_for(host, token)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listening = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as problem:
            cause = reason(problem).partition(" (while")[0]
            message = (
                f"Cannot listen on {host}, port {port}: {cause}. Try another --port or --host."
            )
            raise LimnerError(message) from None
        # Otherwise the body of a small answer waits 40 ms behind its headers.
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return cls(listening, token)

    @property
    def url(self) -> str:
        """The address to open."""
        host, port = self.socket.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        host = f"[{host}]" if ":" in host else host
        return f"http://{host}:{port}/" + (f"?token={self.token}" if self.token else "")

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
        if (library := desk.library()) is not None:
            library.search("picture", 1)
