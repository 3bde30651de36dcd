"""Every error that a user can cause. A message is one line: the cause, then the remedy."""


class LimnerError(Exception):
    """The base of Limner's errors."""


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
