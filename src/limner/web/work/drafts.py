"""A draft: a document, its plan, and what was asked for."""

import json
import posixpath
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from limner.articles.article import Article
from limner.articles.placement import Placement
from limner.articles.plan import Plan
from limner.documents.formats import FORMATS
from limner.documents.model import Document
from limner.documents.reading import file_link, parse_document
from limner.errors import LimnerError
from limner.language.terms import words
from limner.library.entry import digest
from limner.library.filters import Filters
from limner.library.library import Library
from limner.library.online.fetching import Fetcher
from limner.pictures.export import export
from limner.pictures.record import Picture
from limner.web.desk import Desk
from limner.web.problems import Refusal
from limner.web.work.context import Context
from limner.web.work.states import OPENED
from limner.web.work.store import Store, Summary

EDITABLE = [name for name, each in FORMATS.items() if each.is_text and not each.embeds_pictures]
SAME_TEXT = 0.5  # The share of pairs of words that two versions of a text have in common.
COMPARED = 20  # Earlier drafts of the same name.


@dataclass
class Options:
    """The arguments of `illustrate` that the page offers."""

    k: int | None = None
    method: str = "auto"
    fill: bool = False
    all_pictures: bool = False
    each_section: bool = False
    cover: bool = False
    draft_captions: bool = False
    glossary: bool = False
    glossary_words: str = ""  # A list, in place of Limner's choice.

    def updated(self, **asked: Any) -> Options:
        """Placing every picture goes with no number, section or method. The later wish wins."""
        if asked.get("all_pictures"):
            asked |= {"k": None, "each_section": False, "method": "auto"}
        elif asked.get("k") or asked.get("each_section") or asked.get("method", "auto") != "auto":
            asked["all_pictures"] = False
        return replace(self, **asked)


@dataclass
class Draft:
    name: str = ""
    title: str = ""
    text: str = ""  # The digest of the document's file.
    plan: Plan = field(default_factory=lambda: Plan(Path(), ""))
    options: Options = field(default_factory=Options)
    is_planned: bool = False
    notes_hold_for: str = ""  # See `notes_fingerprint`.
    removed: list[Placement] = field(default_factory=list)  # To put back, the latest last.
    linked: dict[str, str] = field(default_factory=dict)  # The digest of the file behind a link.
    photos: list[str] = field(default_factory=list)  # If there are any, only these are used.
    language: str = "en"
    dropped_words: list[str] = field(default_factory=list)  # From the glossary.
    undescribed: list[str] = field(default_factory=list)  # Pictures that got no drafted alt text.

    @property
    def summary(self) -> Summary:
        pictures = len(self.plan.placements)
        return Summary(kind="document", name=self.name, title=self.title, pictures=pictures)

    def document(self, context: Context) -> Document:
        if not self.text:
            raise Refusal(404, "no-work", "That document is no longer on the desk.")
        return _parsed(context.desk.work.store, context.id, self.text, self.name)

    def open_plan(self, document: Document) -> Plan:
        """Its plan, which is stored without the document."""
        plan = Plan.of(document)
        for name in {each.name for each in fields(Plan)} - {"document", "digest", "data"}:
            setattr(plan, name, getattr(self.plan, name))
        return plan

    def keep_plan(self, plan: Plan) -> None:
        self.plan = replace(plan, data=None)

    def revise(self, document: Document, context: Context, files: Mapping[str, bytes] = {}) -> None:
        """Take a new version of the text. Each picture stays with its paragraph."""
        if self.text:
            plan, gone = self.open_plan(self.document(context)), set(map(id, self.removed))
            plan.placements = plan.placements + self.removed
            plan.reanchor(document)
            plan.placements = [each for each in plan.placements if id(each) not in gone]
            self.keep_plan(plan)
        self.name, self.title = document.name, document.title
        self.text = context.desk.work.store.put_file(context.id, document.data)
        self.language = Article.of(document).language
        self.attach(files, context)

    def attach(self, files: Mapping[str, bytes], context: Context) -> None:
        put = context.desk.work.store.put_file
        self.linked |= {link: put(context.id, data) for link, data in files.items()}

    def with_linked(self, context: Context) -> Document:
        """The document with the files of its links: those that came with it, and Limner's own."""
        document, store = self.document(context), context.desk.work.store
        files = {link: store.file(context.id, digest) for link, digest in self.linked.items()}
        for link, id in links_in(document):
            if found := files.get(posixpath.normpath(link)):
                files[link] = found
            elif id and (picture := context.desk.find(id)):
                with suppress(LimnerError):
                    files[link] = _exported(picture)
        return replace(document, attached=files)

    def supply(self, context: Context) -> tuple[Library | None, Filters]:
        desk = context.desk
        if not self.photos:
            return desk.sources_for(context.scope)[:2]
        own = desk.library()
        text_model = desk.text_model or (own.info().text_model if own else None)
        library = desk.photos.library(context.id, desk.pixels, text_model)
        paths = tuple(str(desk.photos.folder(context.id) / name) for name in self.photos)
        return library, replace(context.filters, only_pictures=paths)

    def to_describe(self) -> list[Placement]:
        wordless = (each for each in self.plan.shown if each.alt is None and each.alt_missing)
        return [each for each in wordless if each.picture.id not in self.undescribed]

    def notes_fingerprint(self, context: Context) -> str:
        """A proposal's notes are true only for as long as this stays the same."""
        ids = sorted(each.picture.id for each in self.plan.placements)
        library = context.desk.library()
        facts = [ids, self.text, self.photos, repr(context.filters), len(library or ())]
        return f"{digest(json.dumps(facts)):x}"


def pictures_of(plan: Plan) -> list[Picture]:
    """All that would be exported."""
    explaining = (picture for word in plan.glossary for picture in word.pictures)
    return [*(each.picture for each in plan.shown), *explaining]


def links_in(document: Document) -> Iterator[tuple[str, str]]:
    """Of its pictures, each with its id if Limner put it there."""
    for each in () if FORMATS[document.format].embeds_pictures else document.pictures:
        if each.data is None and each.source:
            yield file_link(each.source), each.limner_id


def open_draft(
    document: Document, files: Mapping[str, bytes], desk: Desk, beside: str | None = None
) -> str:
    """The id of a new draft, or of the one of which this is a version. "" rules that out."""
    items = (each for each in desk.work.store.items() if each.kind == "document" and each.here)
    named = (each.id for each in items if each.name == document.name and not each.discarded)
    earlier = [] if beside == "" else [*filter(None, [beside]), *islice(named, COMPARED)]
    likeness = {id: _likeness(document, Context(desk, id)) for id in earlier}
    id = max(likeness, key=likeness.__getitem__, default="")
    is_version = likeness.get(id, 0) >= SAME_TEXT
    context = Context(desk, id if is_version else secrets.token_hex(16))
    gesture = "" if is_version else OPENED
    desk.work.change(context.id, Draft, lambda it: it.revise(document, context, files), gesture)
    return context.id


def _likeness(document: Document, context: Context) -> float:
    draft = context.desk.work.read(context.id, Draft)[1]
    placed = {each.picture.id for each in draft.plan.placements}
    # A download that is dropped back has the plan's pictures in it already.
    if not draft.text or any(each.limner_id in placed for each in document.pictures):
        return 0
    new, old = (
        set(pairwise(words(" ".join(paragraph.text for paragraph in each.paragraphs))))
        for each in (document, draft.document(context))
    )
    return 2 * len(new & old) / (len(new) + len(old) or 1)


@lru_cache(4)
def _parsed(store: Store, id: str, digest: str, name: str) -> Document:
    return parse_document(store.file(id, digest), name)


@lru_cache(32)
def _exported(picture: Picture) -> bytes:
    return export(Fetcher().checked(picture)).data
