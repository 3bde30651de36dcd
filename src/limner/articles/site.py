"""A whole folder of posts at once, in which each picture goes to the post that it fits best."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import batched
from pathlib import Path

import numpy as np

from limner.articles import posts
from limner.articles.illustrating import illustrate
from limner.articles.placement import Placement
from limner.articles.plan import Plan, output_path
from limner.articles.selection import InUse
from limner.documents.cover import has_cover, has_cover_field
from limner.documents.model import Document
from limner.documents.reading import NO_PROSE, read_document
from limner.errors import DocumentError, LimnerError, PictureError, SourceError
from limner.files import PathLike
from limner.library.collection import Collection
from limner.library.entry import Entry, copies_among, shots_of
from limner.library.library import Library
from limner.library.online.fetching import signature_at
from limner.notices import Notice
from limner.parallel import in_threads
from limner.pictures.record import Picture
from limner.pictures.signature import near_copies
from limner.progress import progress

ROUNDS = 6  # Of choosing again, for posts whose choice went to another.
# A less sure claim to a picture that fits another post better is often wrong.
WORTH_REPEATING = 0.8

Planned = Callable[[Path | Plan], Plan | None]  # None if that post cannot be planned.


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
    cover: bool = False,
    planner: Callable[..., Plan] = illustrate,
    destination: Callable[[Path], Path] = output_path,
    again: bool = False,
) -> SitePlan:
    """A plan for each post that still needs pictures, with up to `k` each. Nothing is written.

    `planner` is `illustrate` with any other options. A post whose `destination` exists is done,
    unless it is to be done `again`. With `cover`, one that has pictures but no cover is not.
    """
    if not Path(folder).is_dir():
        raise DocumentError(f"{folder} is not a folder.", paths=[folder])
    site = SitePlan(Path(os.path.realpath(folder)))
    taken = _Taken(library.collection() if library is not None and len(library) else Collection())
    waiting = _survey(site, taken, partial(_is_done, k=k, cover=cover), destination, again)

    def planned(source: Path | Plan) -> Plan | None:
        try:
            return planner(source, library, k=k, cover=cover)
        except (DocumentError, PictureError, SourceError) as problem:
            site.problems.append(problem)
            return None

    with progress("Choosing pictures", len(waiting), "post") as advance:
        for plan in _in_turn_if_online(planned, waiting):
            site.plans += [plan] if plan else []
            advance(1)
    first_choices = [(plan.placements[:], plan.cover) for plan in site.plans]
    _assign_pictures(site.plans, taken, planned)
    for index, plan in enumerate(site.plans):
        if _reuse_where_needed(plan, *first_choices[index]):
            plan = site.plans[index] = planned(plan) or plan  # For notes that are true of it now.
            fact = "Another post has one of these pictures too: nothing else fits."
            plan.notes.append(Notice("reused", fact))
        plan.vetoed = []
        for each in plan.shown:
            each.pinned = False
            each.alternatives = [a for a in each.alternatives if a.picture.id not in taken.ids]
    return site


def _in_turn_if_online(planned: Planned, sources: Iterable[Path | Plan]) -> Iterator[Plan | None]:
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
        for some in batched(map(self._entry, pictures), 64, strict=False):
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
    site: SitePlan,
    taken: _Taken,
    is_done: Callable[[Document], bool],
    destination: Callable[[Path], Path],
    again: bool,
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
            return why or ("no prose" if problem.notice.code == NO_PROSE else problem), InUse()
        why = why or ("a draft" if posts.is_draft(document) else "")
        done = is_done(document) or (outputs.get(path) in made and not again)
        shown = replace(document, pictures=(*document.pictures, *posts.covers_of(document)))
        return why or ("done" if done else ""), InUse.by(shown, taken.collection)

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


def _is_done(document: Document, k: int | None, cover: bool) -> bool:
    if document.wishes or (cover and has_cover_field(document) and not has_cover(document)):
        return False
    by_limner = any(picture.limner_id for picture in document.pictures)
    return by_limner or len(document.pictures) >= (k or 1)


def _assign_pictures(plans: list[Plan], taken: _Taken, planned: Planned) -> None:
    """The surest claim wins a picture, and pins it. A post that lost one chooses again."""
    lost: dict[int, list[str]] = defaultdict(list)
    asking = list(range(len(plans)))
    for rounds_left in reversed(range(ROUNDS)):
        claims = [(n, each) for n in asking for each in plans[n].shown if not each.pinned]
        claims.sort(key=lambda claim: (not claim[1].wish, -claim[1].confidence))
        for (_, each), won in zip(claims, taken.claim([c[1].picture for c in claims]), strict=True):
            each.pinned = won or (bool(each.wish) and not each.sentence)  # Wished for by name.
        for n in asking[:]:
            plan = plans[n]
            own = {each.picture.id for each in plan.shown if each.pinned}
            for each in plan.shown:  # A cover may repeat a picture of its own post.
                each.pinned = each.picture.id in own
            if gone := [each.picture.id for each in plan.shown if not each.pinned]:
                lost[n] += gone
                plan.placements = [each for each in plan.placements if each.pinned]
                plan.cover = plan.cover if plan.cover and plan.cover.pinned else None
            else:
                asking.remove(n)
        for n in asking:
            own = {each.picture.id for each in plans[n].shown}
            plans[n].vetoed = [*lost[n], *sorted(taken.ids - own)]
        retried = _in_turn_if_online(planned, [plans[n] for n in asking if rounds_left])
        for n, new in zip(asking, list(retried), strict=False):
            plans[n] = new or plans[n]


def _reuse_where_needed(plan: Plan, first: list[Placement], cover: Placement | None) -> bool:
    """A picture is used twice rather than leave a post bare, or a wish or a cover unfilled."""
    filled = {each.wish for each in plan.placements}
    back = [each for each in first if each.wish and each.wish not in filled]
    sure = [each for each in first if each.confidence >= WORTH_REPEATING]
    if sure and not (back or plan.placements or plan.open().pictures):
        back = [max(sure, key=lambda each: each.confidence)]
    plan.placements += back
    if cover and not plan.cover:
        back, plan.cover = [*back, cover], cover
    for each in back:
        each.pinned = True
    return bool(back)
