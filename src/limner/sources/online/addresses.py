"""The address guard: a link from a service must not lead into the user's own network."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from limner import settings
from limner.errors import LimnerError
from limner.pictures.credit import SERVICES
from limner.sources.online.failures import Failure, Passing

_NAT64, _GLOBAL_UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")


def web_address(link: str) -> Url:
    try:
        url = parse_url(link)
    except (LocationParseError, ValueError):
        url = Url()
    if url.scheme not in ("http", "https") or not url.host or url.auth:
        raise Failure("the link is not a plain http or https address")
    return url


def configured_url(service: str) -> Url | None:
    if not (link := settings.setting(f"{service}_url")):
        return None
    try:
        return web_address(link.strip())._replace(query=None, fragment=None)
    except Failure:
        name = f"LIMNER_{service.upper()}_URL"
        raise LimnerError(f"{name} must be an http or https address without a password.") from None


def trusted_hosts() -> set[str]:
    return {str(url.host) for url in map(configured_url, SERVICES) if url}


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def checked_addresses(host: str, trusted: Collection[str]) -> list[str]:
    """Where to connect. The name is looked up only here, so its answer cannot change later."""
    try:
        addresses = resolve(host.strip("[]"))
    except (OSError, UnicodeError):
        raise Passing(f"{host} cannot be found") from None
    if host not in trusted and not all(map(is_public, addresses)):
        raise Failure(f"{host} is not a public host")
    return addresses


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        inside = IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped
        if inside := inside or address.sixtofour:
            return is_public(str(inside))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast
