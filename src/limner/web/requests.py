"""What requests have in common."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from limner.services import SERVICES

Service = Annotated[str, Field(pattern=f"^({'|'.join(SERVICES)})$")]
PictureId = Annotated[str, Field(pattern="^[0-7][0-9a-f]{15}$")]
Line = Annotated[str, Field(max_length=300)]
Words = Annotated[str, Field(max_length=5_000)]

_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
BYTES = {"requestBody": {"required": True, "content": _BINARY}}  # Describes an upload.


class Asked(BaseModel):
    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class FilterFields(Asked):
    """A right or a date that is unknown counts as not given."""

    commercial: bool = False
    modifiable: bool = False
    min_size: int = Field(default=0, ge=0, le=100_000, description="Pixels on the shorter side.")
    since: Line = Field(default="", description="A day, a month or a year.")
    until: Line = ""


class Scope(FilterFields):
    """Which pictures may be used."""

    exclude: list[PictureId] = Field(default=[], max_length=200)
    online: list[Service] = Field(
        default=[],
        max_length=len(SERVICES),
        description="These services are sent short search phrases.",
    )
