"""Work on the library in the background, one job at a time, with progress to ask about."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event, Lock, Thread
from typing import Literal

from limner.encoders.downloading import DOWNLOADING
from limner.errors import LimnerError
from limner.log_capture import warnings_into
from limner.progress import watcher
from limner.web.problems import Refusal
from limner.web.wording import for_client


@dataclass
class Job:
    number: int
    id: str = ""  # Of its task.
    adds_pictures: bool = False  # So what is proposed meanwhile may be bettered afterwards.
    state: Literal["running", "done", "stopped", "failed"] = "running"
    task: str = "Starting"
    done: int = 0
    total: int = 0  # 0 while it is not known.
    unit: str = ""  # Of those two, unless they count pictures or articles.
    messages: list[str] = field(default_factory=list)


class _Stopped(BaseException):
    """Like Ctrl-C, which indexing is made to survive."""


class Worker:
    def __init__(self) -> None:
        self.job: Job | None = None  # The latest.
        self._lock, self._stopping = Lock(), Event()
        self._thread: Thread | None = None

    def shown(self) -> Job | None:
        """A copy, to be taken before any counting, so that a job is never done ahead of that."""
        job = self.job and replace(self.job)
        return job and replace(job, messages=for_client(job.messages))

    def require_idle(self) -> None:
        if self.job and self.job.state == "running":
            raise Refusal(409, "busy", "Limner is busy with a job. Wait, or stop that.")

    def start(
        self,
        work: Callable[[], list[str]],
        id: str = "",
        before: Callable[[], object] = bool,
        adds_pictures: bool = False,
    ) -> None:
        """`work` returns what it has to report."""
        with self._lock:
            self.require_idle()
            before()
            self._stopping.clear()
            self.job = Job(self.job.number + 1 if self.job else 1, id, adds_pictures)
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
            job.unit = "MB" if task.startswith(DOWNLOADING) else ""
            if self._stopping.is_set():
                raise _Stopped

        watcher.set(watch)
        try:
            with warnings_into(job.messages):
                job.messages[:0] = work()
            job.state = "done"
        except _Stopped:
            job.state = "stopped"
        except LimnerError as problem:
            job.messages.append(problem.notice)
        finally:
            if job.state == "running":
                job.state = "failed"
