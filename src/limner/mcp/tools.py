"""The tools. Each calls the library's function for the job; an assistant reads the docstrings."""

import os
from base64 import b64encode
from dataclasses import dataclass
from typing import Annotated, Literal, cast

from mcp.types import BlobResourceContents, EmbeddedResource
from pydantic import Field

import limner
from limner.articles.plan import Index, Plan, output_path
from limner.documents.formats import FORMATS
from limner.documents.writing import is_page
from limner.errors import LimnerError
from limner.library.supply import Supply
from limner.mcp.answers import MOST_THUMBNAILS, Answer, image, record, short_plan, thumbnails
from limner.mcp.workspace import Workspace
from limner.pictures.wording import shorten

PictureName = Annotated[str, Field(description="A picture's id, or its name in a plan.")]
Day = Annotated[str, Field(description="When it was taken: 2026, 2026-05 or 2026-05-01.")]
Overwrite = Annotated[bool, Field(description="Only if the user asked to replace that file.")]
Action = Literal["swap", "move", "reword", "veto", "pin", "unpin", "add", "reanchor"]

_OPENING = 80  # Characters of each paragraph, enough to tell which it is.
_MOST_PARAGRAPHS = 300


@dataclass(frozen=True)
class Tools:
    workspace: Workspace

    def search_pictures(
        self,
        text: str,
        n: Annotated[int, Field(ge=1, le=50)] = 6,
        since: Day = "",
        until: Day = "",
        with_thumbnails: bool = True,
    ) -> Answer:
        """Find pictures by what they show, best first. Unrelated ones are left out."""
        space = self.workspace
        supply = Supply(space.library, space.narrowed(since, until, []), space.online)
        hits = supply.search(text, n)
        space.remember_online(pictures := [hit.picture for hit in hits])
        found = [{"picture": record(hit.picture), "score": round(hit.score, 2)} for hit in hits]
        return Answer(
            {"hits": found, "notes": supply.notes, "notices": supply.notices(pictures)},
            thumbnails(pictures if with_thumbnails else []),
        )

    def show_pictures(
        self,
        pictures: Annotated[list[PictureName], Field(max_length=MOST_THUMBNAILS)],
        size: Annotated[int, Field(ge=64, le=1024, description="In pixels.")] = 512,
    ) -> Answer:
        """Look at pictures, such as a placement's alternatives, or to write alt text for one."""
        found = [self.workspace.picture(name) for name in pictures]
        return Answer({"pictures": list(map(record, found))}, thumbnails(found, size))

    def illustrate(
        self,
        path: Annotated[str, Field(description="A document in one of the user's folders.")] = "",
        text: Annotated[str, Field(description="The text itself, in place of a path.")] = "",
        format: Literal["md", "html", "txt"] = "md",
        plan_id: Annotated[str, Field(description="Propose again, around what is pinned.")] = "",
        k: Annotated[
            int | None, Field(description="The most pictures. Default: by length.")
        ] = None,
        fill: Annotated[bool, Field(description="Add weak matches too.")] = False,
        glossary: Annotated[bool, Field(description="Explain hard words with pictures.")] = False,
        cover: Annotated[bool, Field(description="Also choose one for the whole piece.")] = False,
        each_section: Annotated[bool, Field(description="One in each that has a fit.")] = False,
        all_pictures: Annotated[bool, Field(description="Place all that are selected.")] = False,
        draft_captions: Annotated[bool, Field(description="For those without any.")] = False,
        since: Day = "",
        until: Day = "",
        only_pictures: Annotated[tuple[str, ...], Field(description="Pictures or folders.")] = (),
    ) -> Answer:
        """Propose pictures and their places for one of `path`, `text` or `plan_id`.

        Nothing is written. Look at the thumbnails, mend the plan with edit_plan, then apply_plan.
        """
        space = self.workspace
        if sum(map(bool, (path, text, plan_id))) != 1:
            raise LimnerError("Give one of path, text and plan_id.")
        document = space.folders.document(path) if path else limner.Text(text, format)
        plan = limner.illustrate(
            space.plan(plan_id) if plan_id else document,
            space.library,
            k,
            fill=fill,
            glossary=glossary,
            cover=cover,
            all_pictures=all_pictures,
            each_section=each_section,
            draft_captions=draft_captions,
            filters=space.narrowed(since, until, list(only_pictures)),
            online=space.online,
        )
        return Answer(
            {
                "plan_id": space.keep(plan, plan_id),
                "plan": short_plan(plan),
                "paragraphs": _openings(plan),
            },
            thumbnails(placement.picture for placement in plan.shown),
        )

    def edit_plan(
        self,
        plan_id: str,
        action: Action,
        index: Annotated[Index | None, Field(description="Of a placement, from 0.")] = None,
        picture: PictureName = "",
        paragraph: Annotated[int | None, Field(description="To follow; 0 is the top.")] = None,
        caption: str | None = None,
        alt: str | None = None,
    ) -> Answer:
        """Change a plan. Placements stay in the text's order, so indices may change.

        swap: put `picture`, or else the first alternative, at `index`. move: `index` to
        `paragraph`. reword: give `index` a `caption`, `alt` text or both. veto: take `index` out
        for good. pin, unpin: whether a new proposal keeps `index`. add: `picture` after
        `paragraph`. reanchor: follow the file after it was edited.
        """
        space = self.workspace
        plan, chosen = space.plan(plan_id), space.picture(picture) if picture else None
        before = {each.picture.id for each in plan.shown}
        if action == "add":
            plan.add(_needed(paragraph, "paragraph"), _needed(chosen, "picture"))
        elif action == "reanchor":
            plan.reanchor(
                space.folders.document(plan.document) if plan.data is None else plan.open()
            )
        elif action == "swap":
            plan.swap(_needed(index, "index"), chosen)
        elif action == "move":
            plan.move(cast(int, _needed(index, "index")), _needed(paragraph, "paragraph"))
        elif action == "reword":
            plan.reword(_needed(index, "index"), caption=caption, alt=alt)
        elif action == "veto":
            plan.veto(_needed(index, "index"))
        else:
            plan.pin(_needed(index, "index"), action == "pin")
        notes = plan.draft_words() if action in ("add", "swap") else []
        return Answer(
            {"plan_id": space.keep(plan, plan_id), "plan": short_plan(plan), "notes": notes},
            thumbnails(each.picture for each in plan.shown if each.picture.id not in before),
        )

    def apply_plan(
        self,
        plan_id: str,
        output: Annotated[str, Field(description="Default: NAME.illustrated.EXT beside it.")] = "",
        page: Annotated[bool, Field(description="As one self-contained HTML page.")] = False,
        overwrite: Overwrite = False,
    ) -> Answer:
        """Write the illustrated document into one of the user's folders, with its pictures.

        An `output` ending in .json saves the plan. A `text` without an `output` comes back as an
        attached file that holds its pictures.
        """
        plan, folders = self.workspace.plan(plan_id), self.workspace.folders
        document, name = plan.open(), output or output_path(plan.document, page=page)
        folders.check_links(document)
        done = {"pictures": len(plan.shown), "notices": plan.notices}
        if not output and document.path is None:
            blob = b64encode(plan.to_bytes(page=page)).decode()
            file = BlobResourceContents(uri=f"limner://{plan_id}/{name}", blob=blob)
            return Answer(done, [EmbeddedResource(type="resource", resource=file)])
        if (out := folders.path(name)).suffix.lower() == ".json":
            plan.save(out, overwrite=overwrite)
        else:
            embeds = FORMATS[document.format].embeds_pictures
            if plan.cover or not (is_page(document, out.name, page=page) or embeds):
                folders.check_picture_folders(out, has_cover=bool(plan.cover))
            plan.write(out, page=page, overwrite=overwrite)
        return Answer(done | {"written": os.fspath(out)})

    def caption_picture(
        self,
        picture: PictureName,
        caption: str | None = None,
        alt: str | None = None,
        tags: list[str] | None = None,
        reset: Annotated[bool, Field(description="Go back to the picture's own words.")] = False,
    ) -> Answer:
        """Store words for a picture in the user's library, for all later searches and documents.

        What is not given stays. The picture's file is not touched.
        """
        found, library = self.workspace.picture(picture), self.workspace.library
        if library is None:
            raise LimnerError("Only a picture in the user's library keeps its words.")
        stored = library.caption(found.id, caption=caption, alt=alt, tags=tags, reset=reset)
        return Answer({"picture": record(stored)})

    def explain_word(
        self,
        word: str,
        sense: Annotated[str, Field(description="A hint: bird or machine, for crane.")] = "",
        n: Annotated[int, Field(description="The most pictures.")] = 6,
        output: Annotated[str, Field(description="A .html, .png, .jpg or .apkg to write.")] = "",
        overwrite: Overwrite = False,
    ) -> Answer:
        """Show what a word means in a collage of pictures, with its definition."""
        space = self.workspace
        out = space.folders.path(output) if output else None
        collage = limner.explain(
            word, space.library, n, sense=sense or None, filters=space.filters, online=space.online
        )
        space.remember_online(tile.picture for tile in collage.tiles)
        data = collage.to_dict() | {"notes": collage.notes}
        data["tiles"] = [
            {"picture": record(t.picture), "keywords": t.keywords} for t in collage.tiles
        ]
        del data["layout"]
        if out and collage.tiles:
            data["written"] = os.fspath(collage.write(out, overwrite=overwrite))
        return Answer(
            data, [image(collage.to_bytes(".jpg"), "image/jpeg")] if collage.tiles else []
        )


def _needed[Given](value: Given | None, name: str) -> Given:
    if value is None:
        raise LimnerError(f"That action needs `{name}`.")
    return value


def _openings(plan: Plan) -> dict[int, str]:
    """By number. Of a long text, evenly spread ones."""
    paragraphs = plan.open().paragraphs
    some = paragraphs[:: -(-len(paragraphs) // _MOST_PARAGRAPHS)]
    return {each.number: shorten(each.text, _OPENING) for each in some}
