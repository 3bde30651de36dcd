"""One HTTP exchange, bounded in size and time, with every hop checked by the address guard."""

import os
import ssl
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import lru_cache
from ipaddress import ip_address, ip_network
from threading import Thread
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import httpx2
import tenacity

from limner.sources.online import addresses
from limner.sources.online.deadline import LONGER_TIMEOUT, Deadline, request_timeout
from limner.sources.online.failures import Cause, Failure, TemporaryFailure
from limner.version import __version__

AGENT = f"limner/{__version__}"
BACKOFF = 0.5  # Seconds before the second try; doubled for each one after.
LONGEST_WAIT = 30  # A server that asks for more patience than this is given up on.
_REDIRECTS = 5
_CONNECT_SECONDS = 6  # For each of a host's addresses.
_LOOKUP_SECONDS = 3  # Behind a proxy, where the machine's own name server may never answer.
_unanswered: set[str] = set()


@dataclass(frozen=True)
class Request:
    url: str = field(repr=False)
    largest: int  # Bytes, once decompressed.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes | None = field(default=None, repr=False)  # Makes it a POST.
    seconds: float | None = None  # For all of it; by default, the user's timeout.
    secret: bool = False  # It carries a key, so it may not be redirected to another server.
    own_server: bool = False  # The user named it, so it may be private, and may think in silence.
    on_bytes: Callable[[int], object] | None = None  # Told the size of each part that arrives.


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]  # In any case.
    body: bytes

    @property
    def retry_after(self) -> float:
        text = self.headers.get("Retry-After", "").strip()
        with suppress(ValueError, OverflowError):
            if text.isdecimal():
                return min(float(text), 86400)
            return min(max(0, parsedate_to_datetime(text).timestamp() - time.time()), 86400)
        return 0

    def require_success(self, who: str = "it") -> None:
        if self.status == 429:
            clause = f"{who} allows no more requests for now"
            raise TemporaryFailure(Cause.RATE_LIMITED, clause, self.retry_after)
        if self.status >= 500 or self.status == 408:
            clause = f"{who} is out of service (HTTP {self.status})"
            raise TemporaryFailure(Cause.OUT_OF_SERVICE, clause, self.retry_after)
        if self.status == 407:
            raise Failure(Cause.UNREACHABLE, "the proxy wants a name and password (HTTP 407)")
        if self.status != 200:
            raise Failure(Cause.REFUSED, f"{who} refused the request (HTTP {self.status})")


def with_retries[Result](attempt: Callable[[], Result], tries: int, deadline: Deadline) -> Result:
    """With backoff. A longer pause that the server asked for is kept by the attempt's `Pace`."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(
            lambda problem: isinstance(problem, TemporaryFailure) and problem.wait <= LONGEST_WAIT
        ),
        wait=tenacity.wait_exponential(BACKOFF) + tenacity.wait_random(0, BACKOFF / 2),
        stop=tenacity.stop_after_attempt(tries),
        sleep=deadline.sleep,
        reraise=True,
    )(attempt)


def send(request: Request, deadline: Deadline | None = None) -> Reply:
    url, seconds = addresses.web_address(request.url), request.seconds or request_timeout()
    deadline = deadline or Deadline(2 * seconds)
    with deadline.waiting() as left:
        allowed = min(seconds, left)
        try:
            reply = _within(allowed, lambda: _follow(request, url, time.monotonic() + allowed))
        except TimeoutError, httpx2.TimeoutException:
            if not deadline.left:
                raise deadline.expired() from None
            clause = f"{url.host} took too long to answer"
            raise Failure(Cause.TOO_SLOW, clause, LONGER_TIMEOUT) from None
    if reply.status == 200:
        deadline.answered()
    return reply


def _within[Result](seconds: float, work: Callable[[], Result]) -> Result:
    """The client times each read, and so stops neither a look-up nor a server that drips."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as problem:
            outcome.set_exception(problem)

    Thread(target=run, daemon=True).start()
    return outcome.result(seconds)


def _follow(request: Request, first: httpx2.URL, end: float) -> Reply:
    url, confined = first, request.secret or request.body is not None
    for _ in range(_REDIRECTS + 1):
        if confined and url.origin != first.origin:
            raise Failure(Cause.BAD_ADDRESS, "it redirected a private request to another server")
        own = request.own_server and url.host == first.host
        same_site = url.host.split(".")[-2:] == first.host.split(".")[-2:]
        proxy = None if own and addresses.is_loopback(url.host) else _proxy_for(url)
        try:
            with closing(_open(request, url, proxy, own, same_site, end)) as response:
                if not response.has_redirect_location:
                    body = _read(response, request, end)
                    return Reply(response.status_code, response.headers, body)
                url = addresses.web_address(response.headers["Location"], url)
        except httpx2.TimeoutException:
            raise
        except (httpx2.HTTPError, ValueError) as problem:
            raise _failure(problem, url.host, proxy) from None
    raise Failure(Cause.BAD_REPLY, "it redirected too many times")


def _open(
    request: Request, url: httpx2.URL, proxy: str | None, own: bool, same_site: bool, end: float
) -> httpx2.Response:
    host = url.raw_host.decode()
    found = _known_addresses(host) if proxy else addresses.resolve(host)
    if not (found or proxy):
        raise TemporaryFailure(Cause.UNREACHABLE, f"{url.host} cannot be found")
    if not own and url.host not in addresses.trusted_hosts():
        addresses.require_public(host, found)
    headers = {"Host": url.netloc.decode(), "User-Agent": AGENT, "Accept-Encoding": "gzip"}
    headers |= request.headers if same_site else {}
    certified = {} if proxy else {"sni_hostname": host}

    def ask(address: str) -> httpx2.Response:
        if (left := end - time.monotonic()) <= 0:
            raise TimeoutError
        silence = left if own else min(left, request_timeout())
        timeout = httpx2.Timeout(silence, connect=min(silence, _CONNECT_SECONDS))
        return _connections(url.scheme, url.netloc, proxy, os.getpid()).handle_request(
            httpx2.Request(
                "GET" if request.body is None else "POST",
                url.copy_with(host=address),
                headers=headers,
                content=request.body,
                extensions={"timeout": timeout.as_dict()} | certified,
            )
        )

    # To the very addresses that were checked, since a second look-up could answer otherwise.
    # A proxy is given the name, by which it filters.
    *first, last = [host] if proxy else found
    for address in first:
        with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
            return ask(address)
    return ask(last)


def _read(response: httpx2.Response, request: Request, end: float) -> bytes:
    announced, body = int(response.headers.get("Content-Length", 0)), bytearray()
    for part in response.iter_bytes() if announced <= request.largest else ():
        if time.monotonic() > end:
            raise TimeoutError
        body += part
        if len(body) > request.largest:
            break
        if request.on_bytes:
            request.on_bytes(len(part))
    if max(announced, len(body)) > request.largest:
        raise Failure(Cause.BAD_REPLY, f"its reply is larger than {request.largest / 2**20:.3g} MB")
    return bytes(body)


def _proxy_for(url: httpx2.URL) -> str | None:
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    for exempt in proxies.get("no", "").split(","):
        with suppress(ValueError):  # urllib knows names, but no ranges of addresses.
            if ip_address(url.host) in ip_network(exempt.strip(), strict=False):
                return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _known_addresses(host: str) -> list[str]:
    if host not in _unanswered:
        with suppress(TimeoutError):
            return _within(_LOOKUP_SECONDS, lambda: addresses.resolve(host))
    _unanswered.add(host)
    return []


@lru_cache(maxsize=32)
def _connections(scheme: str, server: bytes, proxy: str | None, pid: int) -> httpx2.HTTPTransport:
    """A pool for each name and process, so that no certificate or socket serves two of them.

    It is the client's lower half, which keeps no cookies and logs no addresses.
    """
    try:
        return httpx2.HTTPTransport(proxy=proxy)
    except ImportError, ValueError, httpx2.InvalidURL:
        raise Failure(Cause.UNREACHABLE, "the proxy is not an http or https address") from None
    except OSError:
        raise Failure(Cause.UNREACHABLE, "the trusted certificates cannot be read") from None


def _failure(problem: BaseException, host: str, proxy: str | None) -> Failure:
    """In our own words, since the client's may quote the address, and with it a key."""
    if isinstance(problem, httpx2.ProxyError):
        return Failure(Cause.UNREACHABLE, f"the proxy refused {host} (HTTP {str(problem)[:3]})")
    while earlier := problem.__cause__ or problem.__context__:
        if isinstance(problem := earlier, ssl.SSLCertVerificationError):
            return Failure(Cause.UNREACHABLE, f"the certificate of {host} is not trusted")
    route = f"to {host} through the proxy" if proxy else f"to {host}"
    return TemporaryFailure(Cause.UNREACHABLE, f"the connection {route} failed or was cut off")
