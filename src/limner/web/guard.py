"""Who may ask, and how much they may send. Every request passes through here first."""

import hmac
import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from limner.documents.limits import MB
from limner.web.problems import Refusal, problem

LARGEST_UPLOAD = 64 * MB
LARGEST_JSON = 4 * MB
_TAKES_FILES = re.compile("/api/(documents$|work/)")
_SIGNED_IN_SECONDS = 400 * 86400  # The longest that browsers allow.
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-original-", "cf-", "tailscale-")
_NO_TOKEN = "Open the address, with its token, that Limner printed when it started."
_NO_TOKEN_PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Limner needs its token</title>
<main style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 15vh auto; \
padding: 1rem">
<h1>Limner needs its token</h1>
<p>{_NO_TOKEN} It ends in <code>?token=…</code>.
If someone else runs this desk, ask them for it.</p>
<p>This browser needs it only once. Your work is still there.</p>
</main>
</html>
"""

# Behind the sanitiser, a second wall: only our own scripts run, and nothing else is contacted.
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    b"img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    b"frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


def is_local(request: HTTPConnection) -> bool:
    """Whether the user sits at this machine. A proxy's requests come from loopback too."""
    headers = request.headers
    proxied = any(name.startswith(_PROXY_HEADERS) or name.endswith("-ip") for name in headers)
    # Left to its defaults, nginx adds no header and replaces Host, but speaks HTTP/1.0.
    if proxied or request.scope["http_version"] == "1.0" or not request.client:
        return False
    named = [f"//{headers.get('host', '')}", *headers.getlist("referer")]
    try:
        return all(map(_is_loopback, [request.client.host, *(urlsplit(n).hostname for n in named)]))
    except ValueError:
        return False


def require_local(request: HTTPConnection) -> None:
    if not is_local(request):
        raise Refusal(403, "not-local", "That can be done only on the machine that Limner runs on.")


def _is_loopback(host: str | None) -> bool:
    return host == "localhost" or ip_address(host or "").is_loopback


def _is_from_another_site(request: HTTPConnection) -> bool:
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].partition("://")[2] != headers.get("host")
    # Pictures and links come without an Origin. A link to the page itself is harmless.
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and request.scope["path"] != "/"


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = LARGEST_UPLOAD if _TAKES_FILES.match(scope["path"]) else LARGEST_JSON
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        answer = self._answer(HTTPConnection(scope), limit)
        return await (answer or self._app)(scope, receive_within_limit, send_with_headers)

    def _answer(self, request: HTTPConnection, limit: int) -> Response | None:
        """None if the request may go on."""
        if _is_from_another_site(request):
            return problem(403, "wrong-origin", "Other sites may not use this server.")
        if answer := self._sign_in(request):
            return answer
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            return problem(413, "too-large", _too_large(limit))
        return None

    def _sign_in(self, request: HTTPConnection) -> Response | None:
        """A program sends the token. A browser exchanges it for a cookie and a key.

        Every port of a host is sent its cookies, so the cookie alone opens only the empty page.
        The API also wants the key, which the page keeps where no other port can read it.
        """
        path, query = request.scope["path"], request.query_params
        name, cookie, key = (self._derived(request, use) for use in ("name", "cookie", "key"))
        name = f"limner-{name[:8]}"  # Two desks do not sign each other out.
        if path == "/" and _same(query.get("token", ""), self._token):
            welcome = RedirectResponse(f"/?key={key}", 303)
            welcome.set_cookie(name, cookie, _SIGNED_IN_SECONDS, httponly=True, samesite="lax")
            return welcome
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(bearer.strip(), self._token):
            return None
        # A link with a wrong key must not replace the one that the page has kept.
        is_bare_page = path in ("/", "/openapi.json") and "key" not in query
        given = query.get("key") or request.headers.get("limner-key", "")  # An <img> has no header.
        may_pass = is_bare_page or path.startswith("/static/") or _same(given, key)
        if may_pass and _same(request.cookies.get(name, ""), cookie):
            return None
        wants_page = "text/html" in request.headers.get("accept", "")
        refusal = (
            HTMLResponse(_NO_TOKEN_PAGE, 401) if wants_page else problem(401, "no-token", _NO_TOKEN)
        )
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal

    def _derived(self, request: HTTPConnection, use: str) -> str:
        """A secret for one use at one address, which does not give the token away."""
        message = f"{use} {request.headers.get('host')}".encode()
        return hmac.digest(self._token.encode(), message, "sha256").hex()[:32]


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _too_large(limit: int) -> str:
    return f"That is larger than the limit of {limit // MB} MB."
