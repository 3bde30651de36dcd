"""Getting the picture model for a library: only with consent, and while other work goes on."""

from contextlib import suppress
from contextvars import copy_context
from threading import Thread

from limner.encoders.protocols import PictureEncoder
from limner.library.catalog import Catalog
from limner.notices import Notice, Remedy
from limner.progress import count, log, may_download


class Download:
    """The user is asked at most once in a run."""

    def __init__(self, catalog: Catalog, encoder: PictureEncoder) -> None:
        self._catalog, self._encoder = catalog, encoder
        self._answer: bool | None = None

    def is_allowed(self, uncaptioned: int, *, are_most: bool) -> bool:
        """One stray photo must not cost a large download that nobody asked for."""
        if not (size := self._encoder.download):
            return True
        if self._answer is None and uncaptioned:
            many = f"{count(uncaptioned, 'picture')} without a caption"
            self._answer = self._ask(many, size, unattended=are_most)
        return bool(self._answer)

    def _ask(self, many: str, size: str, *, unattended: bool) -> bool:
        catalog = self._catalog
        answer: bool | None = False
        if not catalog.setting("pixels_declined"):
            question = (
                f"{many} can be searched by their pixels. Download the picture model ({size})?"
            )
            answer = may_download(question, lambda: catalog.set("pixels_declined", "yes"))
        answer = unattended if answer is None else answer
        if not answer:
            fact = (
                f"{many} can be found only by tags and file names, "
                f"until the picture model ({size}) is downloaded."
            )
            log.warning(Notice("not-looked-at", fact, Remedy.LOOK))
        return answer

    def start(self) -> Thread:
        """Whoever needs the model waits for this, and tries again if it has failed."""

        def load() -> None:
            with suppress(BaseException):  # Also the stop that an interface's progress may raise.
                self._encoder.load()

        thread = Thread(target=load, daemon=True, context=copy_context())
        thread.start()
        return thread
