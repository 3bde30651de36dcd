"""The trained model that the desk proposes with, if the user has given it one."""

import json

from limner.articles.model import FORMAT, Model
from limner.errors import ModelError
from limner.storage import from_plain
from limner.web.desk import Desk
from limner.web.work.context import Context, Preferences
from limner.web.work.store import AMEND


def trained_model(context: Context) -> Model | None:
    desk, preferences = context.desk, context.preferences
    if not preferences.uses_model:
        return None
    return _read(desk.work.store.file(desk.preferences_id, preferences.model))


def keep_model(data: bytes, name: str, desk: Desk) -> None:
    _read(data)
    digest = desk.work.store.put_file(desk.preferences_id, data)

    def use(preferences: Preferences) -> None:
        preferences.model, preferences.model_name, preferences.uses_model = digest, name, True

    desk.work.change(desk.preferences_id, Preferences, use, AMEND)


def _read(data: bytes) -> Model:
    try:
        plain = json.loads(data)
    except ValueError, RecursionError:
        plain = None
    model = from_plain(plain, Model, FORMAT, "model", ModelError)
    if not (model.rankers or model.regression):
        raise ModelError("This is not a Limner model: it has learned nothing.")
    return model
