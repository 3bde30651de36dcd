"""Who may ask, and how much they may send. Every request passes through here first."""

from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from limner.documents.limits import MB
from limner.web.problems import problem

LARGEST_UPLOAD = 64 * MB
LARGEST_JSON = 4 * MB
COOKIE = "limner-token"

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


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def is_local(request: HTTPConnection) -> bool:
    """Whether the user sits at this machine. A proxy's requests come from loopback too."""
    proxied = any(name in request.headers for name in ("forwarded", "x-forwarded-for", "x-real-ip"))
    peer = request.client.host if request.client else ""
    return not proxied and is_loopback(peer) and _names_loopback(request)


def _names_loopback(request: HTTPConnection) -> bool:
    try:
        return is_loopback(urlsplit(f"//{request.headers.get('host', '')}").hostname or "")
    except ValueError:
        return False


def _is_from_another_site(request: HTTPConnection) -> bool:
    headers = request.headers
    if "origin" in headers:
        return headers["origin"].partition("://")[2] != headers.get("host")
    # Pictures and links come without an Origin. A link to the page itself is harmless.
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return foreign and request.scope["path"] != "/"


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = LARGEST_UPLOAD if scope["path"] == "/api/documents" else LARGEST_JSON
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
        # A site that points its own name at this machine would pass the test of origins.
        if not self._token and not _names_loopback(request):
            return problem(403, "wrong-host", "Open Limner at 127.0.0.1 or localhost.")
        if _is_from_another_site(request):
            return problem(403, "wrong-origin", "Other sites may not use this server.")
        if self._token and (answer := self._sign_in(request, self._token)):
            return answer
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            return problem(413, "too-large", _too_large(limit))
        return None

    def _sign_in(self, request: HTTPConnection, token: str) -> Response | None:
        def matches(given: str) -> bool:
            return compare_digest(given.encode(errors="replace"), token.encode())

        if request.scope["path"] == "/" and matches(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)  # Takes the token out of the address bar.
            welcome.set_cookie(COOKIE, token, httponly=True, samesite="lax")
            return welcome
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if matches(bearer) or matches(request.cookies.get(COOKIE, "")):
            return None
        refusal = problem(401, "no-token", "Use the address, with its token, that Limner printed.")
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal


def _too_large(limit: int) -> str:
    return f"That is larger than the limit of {limit // MB} MB."
