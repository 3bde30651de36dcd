"""Why a request failed. A message is a clause; the caller says whose request it was."""

from enum import Enum

from limner.errors import PictureError, SourceError
from limner.notices import Notice, Remedy, Setting


class Cause(Enum):
    """The value is the code of the notice."""

    TOO_SLOW = "too-slow"  # One request took too long.
    OUT_OF_TIME = "out-of-time"  # The job has waited as long as it may.
    UNREACHABLE = "unreachable"  # No address, connection, valid certificate or willing proxy.
    OUT_OF_SERVICE = "out-of-service"
    RATE_LIMITED = "rate-limited"
    REFUSED = "refused"  # The server answered, with a no.
    BAD_REPLY = "bad-reply"  # Too large, or not what was asked for.
    BAD_ADDRESS = "bad-address"  # The address guard said no.


class Failure(SourceError):
    def __init__(self, cause: Cause, clause: str, remedy: Remedy | Setting | None = None) -> None:
        super().__init__(clause)
        self.cause, self.remedy = cause, remedy

    def explaining(self, what: str) -> Notice:
        """A whole sentence, from a start such as "Flickr could not be searched"."""
        return Notice(self.cause.value, f"{what}: {self}.", self.remedy)


class TemporaryFailure(Failure):
    """Asking again may help, after `wait` seconds if the server said so."""

    def __init__(self, cause: Cause, clause: str, wait: float = 0) -> None:
        super().__init__(cause, clause)
        self.wait = wait


class DownloadError(Failure, PictureError):
    """An online picture's file cannot be had."""


def try_later(cause: Cause, clause: str, seconds: float) -> Failure:
    return Failure(cause, f"{clause}; try again in {max(1, round(seconds / 60))} min")
