"""Work on the library in the background, one job at a time, with progress to ask about."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, Lock, Thread, get_ident
from typing import Literal

from limner.errors import LimnerError
from limner.progress import log, watcher
from limner.web.problems import Refusal


@dataclass
class Job:
    number: int
    state: Literal["running", "done", "stopped", "failed"] = "running"
    task: str = "Scanning"
    done: int = 0
    total: int = 0  # 0 while it is not known.
    messages: list[str] = field(default_factory=list)


class _Stopped(BaseException):
    """Like Ctrl-C, which indexing is made to survive."""


class _Listener(logging.Handler):
    """Collects the warnings of the thread that made it."""

    def __init__(self, messages: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._messages, self._thread = messages, get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._messages.append(record.getMessage() if record.args else record.msg)


class Worker:
    def __init__(self) -> None:
        self.job: Job | None = None  # The latest.
        self._lock, self._stopping = Lock(), Event()
        self._thread: Thread | None = None

    def start(self, work: Callable[[], list[str]]) -> None:
        """`work` returns what it has to report."""
        with self._lock:
            if self.job and self.job.state == "running":
                raise Refusal(409, "busy", "The library is being indexed. Wait, or stop that.")
            self._stopping.clear()
            self.job = Job(self.job.number + 1 if self.job else 1)
            self._thread = Thread(target=self._run, args=(work, self.job), daemon=True)
            self._thread.start()

    def stop(self, patience: float = 0) -> None:
        """The job ends after its present batch, and what it has done is kept."""
        self._stopping.set()
        if self._thread:
            self._thread.join(patience)

    def _run(self, work: Callable[[], list[str]], job: Job) -> None:
        def watch(task: str, done: int, total: int) -> None:
            job.task, job.done, job.total = task, done, total
            if self._stopping.is_set():
                raise _Stopped

        watcher.set(watch)
        log.addHandler(listener := _Listener(job.messages))
        try:
            job.messages[:0] = work()
            job.state = "done"
        except _Stopped:
            job.state = "stopped"
        except LimnerError as problem:
            job.messages.append(problem.notice)
        finally:
            log.removeHandler(listener)
            if job.state == "running":
                job.state = "failed"
