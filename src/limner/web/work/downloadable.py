"""Models that would help a draft. None is downloaded until the user asks for it."""

from typing import Literal

from pydantic import BaseModel

from limner import settings
from limner.encoders.models import Model
from limner.encoders.shipped import shipped_encoders

ModelName = Literal["pictures", "alt-text"]


class WantedModel(BaseModel):
    name: ModelName
    why: str
    size: str


def wanted_models(*, to_look: bool, to_describe: bool) -> list[WantedModel]:
    seeing = shipped_encoders().pictures.download if to_look or to_describe else ""
    wanted = []
    if to_look:
        why = "Photos without a caption can be placed by what they show. That needs a model."
        wanted.append(WantedModel(name="pictures", why=why, size=seeing))
    if to_describe and not settings.setting("describe_url"):
        size = " and ".join(filter(None, (_drafter().download, seeing)))
        why = "Missing alt text can be drafted on this machine. That needs a model."
        wanted.append(WantedModel(name="alt-text", why=why, size=size))
    return [each for each in wanted if each.size]


def fetch(name: str) -> None:
    shipped_encoders().pictures.load()
    if name == "alt-text":
        _drafter().prepare()


def _drafter() -> Model:
    from limner.describing.smolvlm import SMOLVLM

    return Model(SMOLVLM)
