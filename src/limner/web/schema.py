"""The library's own dataclasses as HTTP's schemas, in which only the pictures differ.

An answer shows a picture without its path. A request names one by its id, or sends it back as it
was shown.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import msgspec
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    create_model,
)

from limner.pictures.record import Picture
from limner.web.requests import Asked, PictureId
from limner.web.responses import ShownPicture, shown
from limner.web.wording import for_client


class Answer(BaseModel):
    """Validate a dataclass to get one. The context, if there is one, shows each picture."""

    model_config = ConfigDict(from_attributes=True)


class _Id(str):
    """A picture's, until it is looked up."""


def _show(value: object, info: ValidationInfo) -> object:
    return (info.context or shown)(value) if isinstance(value, Picture) else value


def _name(value: str | ShownPicture) -> str:
    return _Id(value if isinstance(value, str) else value.id)


Notes = Annotated[list[str], BeforeValidator(for_client)]
_PICTURES = {
    Answer: Annotated[ShownPicture, BeforeValidator(_show)],
    Asked: Annotated[PictureId | ShownPicture, AfterValidator(_name)],
}


def model_of(
    kind: type,
    base: type[BaseModel] = Answer,
    *,
    without: Collection[str] = (),
    parts: Mapping[type, type] = {},
) -> Any:
    """A model with the fields of `kind`. `parts` are those that have a model of their own."""

    def adapted(hint: Any) -> Any:
        origin, inner = get_origin(hint), [adapted(each) for each in get_args(hint)]
        if hint is Picture or hint in parts:
            return parts.get(hint) or _PICTURES[base]
        if origin is UnionType:
            return reduce(or_, inner)
        if origin:
            return origin[tuple(inner)]
        return _part(hint, base) if isinstance(hint, type) and is_dataclass(hint) else hint

    hints, own = get_type_hints(kind), dict[str, Any]()
    for each in (each for each in fields(kind) if each.name not in without):
        default = each.default if each.default_factory is MISSING else each.default_factory()
        is_worded = base is Answer and each.name in ("notes", "cautions")
        hint = Notes if is_worded else adapted(hints[each.name])
        own[each.name] = hint, Field(... if default is MISSING else default)
    return create_model(f"{kind.__name__}{base.__name__}", __base__=base, **own)


@cache
def _part(kind: type, base: type[BaseModel]) -> Any:
    return model_of(kind, base)


def to_dataclass[Real](asked: object, kind: type[Real], find: Callable[[str], Picture]) -> Real:
    """From a request's model to the dataclass that it is like."""

    def plain(value: object) -> object:
        if isinstance(value, BaseModel):
            return {name: plain(each) for name, each in value}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        return find(str(value)) if isinstance(value, _Id) else value

    return msgspec.convert(plain(asked), kind)
