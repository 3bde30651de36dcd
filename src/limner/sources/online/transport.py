"""One HTTP exchange, bounded in size and time, with every hop checked by the address guard."""

import logging
import re
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.client import HTTPException
from threading import Timer
from typing import NamedTuple, TypeVar
from urllib.parse import urljoin

import tenacity
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry, Url

from limner import settings
from limner.errors import LimnerError
from limner.sources.online.addresses import checked_addresses, trusted_hosts, web_address
from limner.sources.online.failures import Failure, Passing, TooSlow
from limner.version import __version__

Result = TypeVar("Result")

AGENT = f"limner/{__version__}"
BACKOFF = 0.5  # Seconds before the second try; doubled for each one after.
LONGEST_WAIT = 30  # A server that asks for more patience than this is given up on.
_REDIRECTS = 5
_CONNECT_SECONDS = 6

# urllib3 logs the whole address of a reply with odd headers, and Flickr's key is part of it.
logging.getLogger("urllib3.connection").addFilter(lambda line: "api_key=" not in line.getMessage())


@dataclass(frozen=True)
class Request:
    url: str = field(repr=False)
    largest: int  # Bytes, once decompressed.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    form: bytes | None = field(default=None, repr=False)  # Makes it a POST.
    secret: bool = False  # It carries a key, so it may not be redirected to another server.
    patience: int = 1  # How many of the user's timeouts it may take.


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]  # In any case.
    body: bytes

    @property
    def retry_after(self) -> float:
        try:
            return Retry().parse_retry_after(self.headers.get("Retry-After", "0"))
        except (InvalidHeader, ValueError, OverflowError):
            return 0

    def require_success(self) -> None:
        if self.status == 429:
            raise Passing("its limit on requests is reached", self.retry_after)
        if self.status >= 500 or self.status == 408:
            raise Passing(f"it is out of service (HTTP {self.status})", self.retry_after)
        if self.status != 200:
            raise Failure(f"it refused the request (HTTP {self.status})")


def with_retries(attempt: Callable[[], Result], tries: int) -> Result:
    """Try again after a passing failure, with backoff, and never sooner than the server asked."""
    backoff = tenacity.wait_exponential(BACKOFF) + tenacity.wait_random(0, BACKOFF / 2)

    def pause(state: tenacity.RetryCallState) -> float:
        assert state.outcome
        return max(backoff(state), getattr(state.outcome.exception(), "wait", 0.0))

    passing = tenacity.retry_if_exception(
        lambda problem: isinstance(problem, Passing) and problem.wait <= LONGEST_WAIT
    )
    stop = tenacity.stop_after_attempt(tries)
    return tenacity.Retrying(retry=passing, wait=pause, stop=stop, reraise=True)(attempt)


def send(request: Request) -> Reply:
    deadline = time.monotonic() + _timeout() * request.patience
    url = first = web_address(request.url)
    trusted = trusted_hosts()
    for _ in range(_REDIRECTS + 1):
        if request.secret and _origin(url) != _origin(first):
            raise Failure("it redirected to another server, which is not given your key")
        reply = _exchange(request, url, checked_addresses(str(url.host), trusted), deadline)
        if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
            return reply
        try:
            url = web_address(urljoin(url.url, reply.headers["Location"]))
        except ValueError:
            raise Failure("it redirected to a malformed address") from None
    raise Failure("it redirected too many times")


def _timeout() -> float:
    text = settings.setting("timeout") or "15"
    if not re.fullmatch(r"\d{1,4}(\.\d+)?", text) or not float(text):
        raise LimnerError(f"LIMNER_TIMEOUT must be a number of seconds, not {text!r}.")
    return float(text)


def _origin(url: Url) -> tuple[str | None, str | None, int]:
    return url.scheme, url.host, url.port or (443 if url.scheme == "https" else 80)


def _exchange(request: Request, url: Url, addresses: list[str], deadline: float) -> Reply:
    headers = {"Host": str(url.netloc), "User-Agent": AGENT, "Accept-Encoding": "gzip"}
    method = "GET" if request.form is None else "POST"
    try:
        with closing(_connect(url, addresses, deadline)) as link, _cut_at(deadline, link.sock):
            link.request(
                method,
                url.request_uri,
                request.form,
                {**headers, **request.headers},
                preload_content=False,
            )
            with closing(link.getresponse()) as response:
                fits = (response.length_remaining or 0) <= request.largest
                wanted = fits and not response.get_redirect_location()
                body = response.read(request.largest + 1) if wanted else b""
                if not fits or len(body) > request.largest:
                    raise Failure(f"its reply is larger than {request.largest / 2**20:.3g} MB")
                response.read(1 if wanted else 0)  # Only the next read notices a short body.
        if time.monotonic() < deadline:
            return Reply(response.status, response.headers, body)
    except ssl.SSLCertVerificationError:
        raise Failure(f"the certificate of {url.host} is not valid") from None
    except (HTTPError, HTTPException, OSError, ValueError):
        # Their own messages may quote the address, and with it a key.
        if time.monotonic() < deadline:
            raise Passing("the connection failed or was cut off") from None
    raise TooSlow


def _connect(url: Url, addresses: list[str], deadline: float) -> HTTPConnection:
    """To the very addresses that were checked. The certificate must still be the name's."""
    scheme, host, port = _origin(url)
    for address in addresses:
        if (left := deadline - time.monotonic()) <= 0:
            break
        if scheme == "https":
            link: HTTPConnection = HTTPSConnection(
                address, port, server_hostname=str(host).strip("[]"), ssl_context=_tls()
            )
        else:
            link = HTTPConnection(address, port)
        link.timeout = min(left, _CONNECT_SECONDS)
        try:
            link.connect()
        except (HTTPError, OSError):
            link.close()
            if address == addresses[-1]:
                raise
        else:
            link.timeout = left
            return link
    raise TooSlow


@contextmanager
def _cut_at(deadline: float, connected: socket.socket) -> Iterator[None]:
    """A timeout on each read would never stop a server that sends a byte now and then."""

    def cut() -> None:
        with suppress(OSError):
            socket.socket.shutdown(connected, socket.SHUT_RDWR)

    timer = Timer(deadline - time.monotonic(), cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@cache
def _tls() -> ssl.SSLContext:
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # Some builds of Python come with no roots.
    return context
