"""Why a request failed. A message is a clause; the caller says whose request it was."""

from limner.errors import SourceError


class Failure(SourceError):
    """Asking again would not help."""


class Passing(Failure):
    """Asking again may help, after `wait` seconds if the server said so."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


class TooSlow(Failure):
    """It may pass, but this job has waited long enough."""

    def __init__(self) -> None:
        super().__init__("it took too long to answer")
