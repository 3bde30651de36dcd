"""A plan's JSON in its other forms: the short one, pictures given by name, and format 1."""

import copy
import os
from collections.abc import Callable, Iterator
from typing import Any

from limner.errors import LibraryError, LimnerError
from limner.pictures.record import Picture
from limner.storage import plain, to_json

Json = dict[str, Any]


def to_short_json(plan: Json) -> str:
    """A few lines for each placement. The pictures' records follow, a line each."""
    records: Json = {}

    def named(picture: Json) -> str:
        name = os.path.basename(picture["path"] or "") if not picture["service"] else ""  # noqa: PTH119
        record = {key: value for key, value in picture.items() if value}
        if not name or records.get(name, record) != record:
            name = picture["page_url"] if picture["service"] else picture["path"]
        records[name] = record
        return name

    def short(placement: Json, depth: int) -> str:
        """What can be edited comes first."""
        shown: Json = {"picture": named(placement["picture"])}
        shown["alternatives"] = [named(each["picture"]) for each in placement["alternatives"]]
        shown |= {key: placement[key] for key in ("paragraph", "caption", "alt")}
        remarks = "shows", "wish", "sentence", "confidence", "cautions", "pinned"
        shown |= {key: placement[key] for key in remarks if placement[key]}
        if placement["wish"]:
            shown.pop("sentence", None)
        if placement is plan["cover"]:
            del shown["paragraph"], shown["caption"]
        return _lines(shown, depth)

    placements = ",\n    ".join(short(each, 2) for each in plan["placements"])
    parts = [f'"placements": [\n    {placements}\n  ]']
    parts += [f'"cover": {short(plan["cover"], 1)}'] if plan["cover"] else []
    rest = {k: v for k, v in plan.items() if v and k not in ("placements", "cover", "appeal")}
    parts += [_lines(rest, 0)[1:-1].strip(), f'"pictures": {_lines(records, 1)}']
    return "{\n  " + ",\n  ".join(parts) + "\n}"


def _lines(fields: Json, depth: int) -> str:
    indent = "  " * depth
    lines = (f"{indent}  {to_json(key)}: {to_json(value, None)}" for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def in_full(plan: Any, find: Callable[[str], Picture] | None) -> Any:
    """What is not as expected is left for the check of types to name."""
    if not isinstance(plan, dict):
        return plan
    placements, cover = copy.deepcopy((plan.get("placements", []), plan.get("cover")))
    cover = {"picture": cover} if isinstance(cover, str) else cover
    cover = cover | {"paragraph": 0} if isinstance(cover, dict) else cover
    plan = plan | {"placements": placements, "cover": cover}
    records = plan["pictures"] if isinstance(plan.get("pictures"), dict) else {}
    for placement in (*_dicts(placements), *_dicts([cover])):
        if isinstance(names := placement.get("alternatives"), list):
            names[:] = [{"picture": n, "confidence": 0} if isinstance(n, str) else n for n in names]
        for holder in (placement, *_dicts(names)):
            if isinstance(name := holder.get("picture"), str):
                holder["picture"] = copy.copy(records.get(name)) or _found(name, find)
                if name not in records:
                    holder |= {"confidence": 1.0, "sentence": ""}
            # Format 1 said this once, for the whole plan.
            if plan.get("unfiltered") is True and isinstance(holder.get("picture"), dict):
                holder["picture"]["unfiltered"] = True
    return plan


def _dicts(items: object) -> Iterator[Json]:
    return (each for each in (items if isinstance(items, list) else ()) if isinstance(each, dict))


def _found(name: str, find: Callable[[str], Picture] | None) -> Any:
    lead = f"The plan names the picture {name}."
    if find is None:
        raise LimnerError(f"{lead} Give Plan.from_dict a library's `find` to look it up.")
    try:
        return plain(find(name))
    except LibraryError as problem:
        raise LibraryError(problem.notice.after("unknown-picture", lead)) from None
