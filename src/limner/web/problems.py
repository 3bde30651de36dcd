"""Errors as JSON: a `message` to show, and a `code` for programs."""

from fastapi.responses import JSONResponse
from pydantic import BaseModel

from limner.errors import LimnerError


class Problem(BaseModel):
    code: str
    message: str


class Refusal(LimnerError):
    """An error with an HTTP status of its own. Any other LimnerError is a 400."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def problem(status: int, code: str, message: str) -> JSONResponse:
    return JSONResponse({"code": code, "message": printable(message)}, status)


def printable(text: str) -> str:
    """A file's name need not be valid Unicode."""
    return text.encode(errors="replace").decode()
