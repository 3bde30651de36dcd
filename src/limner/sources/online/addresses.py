"""The address guard: a link from a service must not lead into the user's own network."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL, InvalidURL

from limner import settings
from limner.errors import LimnerError
from limner.notices import Setting
from limner.services import SERVICES
from limner.sources.online.failures import Cause, Failure

_NAT64, _GLOBAL_UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")
_INNER_ENDING = "local|localhost|localdomain|internal|intranet|private|corp|home|lan|arpa"
_PUBLIC_NAME = re.compile(rf".+\.(?!({_INNER_ENDING})\.?$)[a-z][a-z0-9-]+\.?")


def web_address(link: str, base: URL | None = None) -> URL:
    with suppress(InvalidURL, ValueError):
        url = base.join(link) if base else URL(link)
        is_plain = url.host and not url.userinfo and 0 <= (url.port or 0) < 2**16
        if is_plain and url.scheme in ("http", "https"):
            return url
    raise Failure(Cause.BAD_ADDRESS, "the link is not a plain http or https address")


def configured_url(service: str) -> URL | None:
    if not (link := settings.setting(f"{service}_url")):
        return None
    try:
        return web_address(link.strip()).copy_with(query=None, fragment=None)
    except Failure:
        remedy = Setting(f"{service}_url", "an http or https address without a password")
        fact = f"The address that is set for {SERVICES[service].label} cannot be used."
        raise LimnerError(fact, remedy) from None


def trusted_hosts() -> set[str]:
    return {url.host for url in map(configured_url, SERVICES) if url}


def resolve(host: str) -> list[str]:
    """Empty if the name is not known."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        return []
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def require_public(host: str, addresses: list[str]) -> None:
    """Behind a proxy this machine may know no outside name, and then only the name can tell."""
    if not (all(map(is_public, addresses)) if addresses else _PUBLIC_NAME.fullmatch(host)):
        raise Failure(Cause.BAD_ADDRESS, f"{host} is not a public host")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        inside = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped
        if inside := inside or address.sixtofour:
            return is_public(str(inside))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False
