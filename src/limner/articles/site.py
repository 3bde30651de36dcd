"""A whole folder of posts at once, in which each picture goes to the post that it fits best."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from limner.articles import posts
from limner.articles.illustrating import illustrate
from limner.articles.placement import Placement
from limner.articles.plan import Plan, output_path
from limner.articles.selection import InUse
from limner.documents.model import Document
from limner.documents.reading import read_document
from limner.errors import DocumentError, LimnerError, PictureError, SourceError
from limner.files import PathLike
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among, shots_of
from limner.library.jobs import batches
from limner.library.library import Library
from limner.library.online.fetching import signature_at
from limner.notices import Notice
from limner.parallel import in_threads
from limner.pictures.record import Picture
from limner.pictures.signature import near_copies
from limner.progress import progress

ROUNDS = 6  # Of choosing again, for posts whose choice went to another.

Planner = Callable[..., Plan]


@dataclass
class SitePlan:
    folder: Path
    plans: list[Plan] = field(default_factory=list)  # Also of posts for which nothing fits.
    skipped: dict[Path, str] = field(default_factory=dict)  # With the reason.
    problems: list[LimnerError] = field(default_factory=list)  # Each stopped one post.

    def to_html(self) -> str:
        """All the proposals on one self-contained page."""
        from limner.articles.site_page import proposals_page

        return proposals_page(self.folder, self.plans, self.skipped, self.problems)


def illustrate_site(
    folder: PathLike,
    library: Library | None = None,
    k: int | None = None,
    *,
    planner: Planner = illustrate,
    destination: Callable[[Path], Path] = output_path,
    again: bool = False,
) -> SitePlan:
    """A plan for each post that still needs pictures, with up to `k` each. Nothing is written.

    `planner` is `illustrate` with any other options. A post whose `destination` exists is done,
    unless it is to be done `again`.
    """
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise DocumentError(f"{folder} is not a folder.", paths=[folder])
    site = SitePlan(Path(os.path.realpath(folder)))
    taken = _Taken(library.collection() if library is not None and len(library) else Collection())
    waiting = _survey(site, taken, k, destination, again)

    def planned(source: Path | Plan, most: int | None = k) -> Plan | None:
        try:
            return planner(source, library, k=most)
        except (DocumentError, PictureError, SourceError) as problem:
            site.problems.append(problem)
            return None

    with progress("Choosing pictures", len(waiting), "post") as advance:
        for plan in _in_turn_if_online(planned, waiting):
            site.plans += [plan] if plan else []
            advance(1)
    had_some = [bool(plan.placements) for plan in site.plans]
    _share_out(site.plans, taken, planned)
    for index, plan in enumerate(site.plans):
        if had_some[index] and not plan.placements and not plan.open().pictures:
            plan = site.plans[index] = planned(plan.document, 1) or plan
            fact = "Another post has this picture too: nothing else fits."
            plan.notes += [Notice("reused", fact)] if plan.placements else []
        for placement in plan.placements:
            others = placement.alternatives
            placement.alternatives = [each for each in others if each.picture.id not in taken.ids]
    return site


def _in_turn_if_online(
    planned: Callable[[Path | Plan], Plan | None], sources: Iterable[Path | Plan]
) -> Iterator[Plan | None]:
    """Online services are asked for one post at a time."""
    rest = iter(sources)
    for source in rest:
        yield (plan := planned(source))
        if plan and not plan.phrases:
            yield from in_threads(planned, rest)


class _Taken:
    """The pictures that the site shows, which stand for their copies too."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.ids, self._names = set[str](), set[str]()
        self._entries: list[Entry] = []

    def add(self, in_use: InUse) -> None:
        self.ids |= {entry.picture.id for entry in in_use.entries if entry.picture.id}
        self._entries += [entry for entry in in_use.entries if entry.signature]
        self._names |= in_use.file_names

    def _entry(self, picture: Picture) -> Entry:
        known, signature = self.collection.entries([int(picture.id, 16)]), b""
        with suppress(PictureError):
            signature = signature_at(picture.path) if picture.path and not known else b""
        return known[0] if known else Entry(picture, signature, np.zeros(0), None)

    def claim(self, pictures: list[Picture]) -> Iterator[bool]:
        """For each in turn, whether it was still free."""
        for some in batches([*map(self._entry, pictures)], 64):
            shown, among = near_copies(shots_of(some), shots_of(self._entries)), copies_among(some)
            won: list[int] = []
            for index, entry in enumerate(some):
                path = entry.picture.path
                is_named = entry.picture.id in self.ids or (path and path.name in self._names)
                if is_free := not (is_named or shown[index].any() or among[index, won].any()):
                    won.append(index)
                    self.add(InUse(entries=[entry]))
                yield is_free


def _survey(
    site: SitePlan, taken: _Taken, k: int | None, destination: Callable[[Path], Path], again: bool
) -> list[Path]:
    """The posts that need pictures. It notes the others, and what the whole site shows."""
    paths = posts.documents_in(site.folder)
    outputs = {path: Path(os.path.realpath(destination(path))) for path in paths}
    made = {out for path, out in outputs.items() if out != path.resolve() and out.exists()}
    paths = [path for path in paths if path not in made or posts.is_output(path)]
    sections, whole = posts.section_folders(paths), posts.site_of(site.folder)
    around = {*(posts.documents_in(whole.root) if whole else ()), *made} - set(paths)

    def surveyed(path: Path) -> tuple[str | DocumentError, InUse]:
        why = "elsewhere" if path in around else posts.why_no_post(path, site.folder, sections)
        if again and path in made:  # It is about to be replaced.
            return why, InUse()
        try:
            document = read_document(path)
        except DocumentError as problem:
            return why or ("no prose" if _lacks_prose(problem) else problem), InUse()
        why = why or ("a draft" if posts.is_draft(document) else "")
        is_done = _is_done(document, k) or (outputs.get(path) in made and not again)
        shown = replace(document, pictures=(*document.pictures, *posts.covers_of(document)))
        return why or ("done" if is_done else ""), InUse.by(shown, taken.collection)

    waiting, every = [], [*paths, *sorted(around)]
    for path, (why, in_use) in zip(every, in_threads(surveyed, every), strict=True):
        taken.add(in_use)
        if isinstance(why, DocumentError):
            site.problems.append(why)
        elif not why:
            waiting.append(path)
        elif path not in around:
            site.skipped[path] = why
    return waiting


def _lacks_prose(problem: DocumentError) -> bool:
    return problem.notice.fact.endswith(("prose to illustrate.", "it is empty."))


def _is_done(document: Document, k: int | None) -> bool:
    by_limner = any(picture.limner_id for picture in document.pictures)
    return not document.wishes and (by_limner or len(document.pictures) >= (k or 1))


def _share_out(
    plans: list[Plan], taken: _Taken, planned: Callable[[Path | Plan], Plan | None]
) -> None:
    """The surest claim wins a picture. A post that lost one chooses again from what is left."""
    lost: dict[int, list[str]] = {}
    asking = list(range(len(plans)))
    for rounds_left in reversed(range(ROUNDS)):
        claims: list[tuple[int, Placement]] = sorted(
            ((n, each) for n in asking for each in plans[n].placements if not each.pinned),
            key=lambda claim: -claim[1].confidence,
        )
        losers = set()
        for (n, each), won in zip(claims, taken.claim([c[1].picture for c in claims]), strict=True):
            each.pinned = won
            if not won:
                losers.add(n)
                lost.setdefault(n, []).append(each.picture.id)
        asking = sorted(losers)
        for n in asking:
            plans[n].placements = [each for each in plans[n].placements if each.pinned]
            plans[n].vetoed = [*lost[n], *sorted(taken.ids)]
        retried = _in_turn_if_online(planned, [plans[n] for n in asking if rounds_left])
        for n, plan in zip(asking, list(retried), strict=False):
            plans[n] = plan or plans[n]
    for plan in plans:
        plan.vetoed = []
        for each in plan.placements:
            each.pinned = False
