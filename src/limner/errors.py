"""Every error that a user can cause. A message is one line: the cause, then the remedy."""

from collections.abc import Iterable

from limner.notices import AnyPath, Notice, Remedy, Setting


class LimnerError(Exception):
    """The base of Limner's errors. `notice` has the parts of its message."""

    def __init__(
        self,
        fact: str,
        remedy: Remedy | Setting | None = None,
        paths: Iterable[AnyPath | None] = (),
    ) -> None:
        if not isinstance(fact, Notice):
            fact = Notice(type(self).__name__, fact, remedy, paths)
        self.notice = fact
        super().__init__(fact)


class DocumentError(LimnerError):
    """A document cannot be read, or has changed since it was planned."""


class PictureError(LimnerError):
    """A picture cannot be read."""


class SourceError(LimnerError):
    """A folder, manifest or online service cannot be read."""


class LibraryError(LimnerError):
    """A library cannot be opened or changed."""


class ModelError(LimnerError):
    """A model cannot be fetched or loaded."""


class OutputError(LimnerError):
    """A result cannot be written."""
