"""The application: the API, the page, and one shape for every error."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Scope

from limner import __version__
from limner.documents.styles import stylesheet
from limner.errors import LimnerError
from limner.web import (
    copies_api,
    documents_api,
    drafts_api,
    entries_api,
    folders_api,
    library_api,
    pictures_api,
    status_api,
    words_api,
    work_api,
)
from limner.web.desk import Desk
from limner.web.guard import Guard
from limner.web.problems import Problem, Refusal, problem
from limner.web.wording import for_client

STATIC = Path(__file__).with_name("static")
_ROUTES = (
    *(pictures_api, copies_api, documents_api, words_api),
    *(status_api, library_api, folders_api),
    *(work_api, drafts_api, entries_api),
)
_FRESH = {"Cache-Control": "no-cache"}  # An upgrade must not leave a browser with half of each.


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_FRESH)
        return response


def create_app(desk: Desk, token: str) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        desk.worker.stop(patience=10)
        desk.work.store.close()

    app = FastAPI(
        title="Limner",
        version=__version__,
        summary="Puts the right pictures into a text, and explains a word with pictures.",
        docs_url=None,  # Both viewers come from a CDN.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        lifespan=lifespan,
        responses={"4XX": {"model": Problem, "description": "What is wrong with the request."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.desk = desk
    for module in _ROUTES:
        app.include_router(module.router, prefix="/api")
    for kind in LimnerError, HTTPException, RequestValidationError, ClientDisconnect:
        app.add_exception_handler(kind, _as_problem)
    app.add_middleware(Guard, token=token)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html", headers=_FRESH)

    @app.get("/static/page.css", include_in_schema=False)
    def document_styles() -> Response:
        """Those of the downloaded page, so that the desk shows what will be saved."""
        return Response(stylesheet("page.css"), 200, _FRESH, "text/css")

    mimetypes.add_type("text/javascript", ".js")  # The Windows registry may say text/plain.
    app.mount("/static", _Files(directory=STATIC))
    return app


async def _as_problem(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:] or first["loc"]))
        return problem(422, "invalid", f"{where[:100]}: {first['msg']}.")
    if isinstance(error, HTTPException):
        status = error.status_code
        code = "too-large" if status == 413 else HTTPStatus(status).name.lower().replace("_", "-")
        response = problem(status, code, error.detail)
        response.headers.update(error.headers or {})
        return response
    status, code = (error.status, error.code) if isinstance(error, Refusal) else (400, "refused")
    return problem(status, code, *for_client([error]))
