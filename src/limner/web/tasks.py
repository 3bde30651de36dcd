"""What a job may do. A task is noted down until it is done, so that a restart can resume it."""

from contextlib import suppress
from pathlib import PurePath

from limner.encoders.shipped import shipped_encoders
from limner.errors import LimnerError
from limner.library.entry import digest
from limner.library.report import SourceInfo
from limner.sources.packs import PACKS, fetch_pack
from limner.storage import to_json
from limner.web.desk import Desk
from limner.web.wording import for_client
from limner.web.work.context import Context, Preferences, Task
from limner.web.work.downloadable import fetch
from limner.web.work.models import keep_model
from limner.web.work.store import AMEND


def id_of(task: Task) -> str:
    return f"{digest(task.do, task.what):016x}"


def unfinished(desk: Desk) -> list[Task]:
    job = desk.worker.job
    running = job.id if job and job.state == "running" else ""
    with suppress(LimnerError):  # Programs need no place to keep work.
        noted = Context(desk, desk.preferences_id).preferences.unfinished
        return [task for task in noted if id_of(task) != running]
    return []


def pack_of(source: SourceInfo) -> str:
    path = PurePath(source.location)
    return path.name if path.parent.name == "packs" and path.name in PACKS else ""


def unseen(source: SourceInfo) -> int:
    """A pack's symbols are known by their titles."""
    return 0 if pack_of(source) else source.unseen


def start(task: Task, desk: Desk) -> None:
    def work() -> list[str]:
        lines = _do(task, desk)
        remove_unfinished(id_of(task), desk)
        return lines

    id, adds_pictures = id_of(task), task.do in ("index", "pack", "look")
    desk.worker.start(work, id, lambda: _note(id, [task], desk), adds_pictures)


def start_indexing(source: PurePath, desk: Desk) -> None:
    """For a server that is starting. A download that nobody asked for is left to the page."""
    look = bool(desk.pixels) or not shipped_encoders().pictures.download
    start(Task("index", str(source), look), desk)


def remove_unfinished(id: str, desk: Desk) -> None:
    _note(id, [], desk)


def _note(id: str, tasks: list[Task], desk: Desk) -> None:
    def change(preferences: Preferences) -> None:
        preferences.unfinished = [*(t for t in preferences.unfinished if id_of(t) != id), *tasks]

    with suppress(LimnerError):
        desk.work.change(desk.preferences_id, Preferences, change, AMEND)


def _do(task: Task, desk: Desk) -> list[str]:
    if task.do == "index":
        return _index(task.what, task.look, desk)
    if task.do == "pack":
        return _index(str(fetch_pack(task.what, desk.made_library().directory)), False, desk)
    if task.do == "train":
        return _train(task.what, desk)
    fetch(task.what)
    library = desk.library()
    sources = [] if library is None or task.do == "fetch" else library.info().sources
    return [line for each in sources if unseen(each) for line in _index(each.location, True, desk)]


def _index(location: str, look: bool, desk: Desk) -> list[str]:
    pixels = desk.pixels if look else False
    if pixels is not False and (encoder := shipped_encoders().pictures).download:
        encoder.load()
    report = desk.made_library().add(location, pixels=pixels, text_model=desk.text_model)
    return ["\n".join(for_client(report.lines))]


def _train(folder: str, desk: Desk) -> list[str]:
    from limner.articles.learning.training import train

    library = desk.library()
    text_model = desk.text_model or (library.info().text_model if library else "english")
    training = train([folder], text_model=text_model)
    keep_model(to_json(training.model, None).encode(), training.model.trained_on, desk)
    lines = str(training).splitlines()
    return list(dict.fromkeys([lines[0], lines[-1]]))  # Between them is a table of scores.
