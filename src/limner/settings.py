"""Where Limner keeps things, and what the user has configured."""

import os
from pathlib import Path

from limner.errors import LimnerError
from limner.files import reason


def setting(name: str) -> str | None:
    """The variable LIMNER_<NAME>, or else `name` in the config file."""
    if value := os.environ.get(f"LIMNER_{name.upper()}"):
        return value
    path = config_file()
    if not path.is_file():
        return None
    import tomllib

    try:
        found = tomllib.loads(path.read_text(encoding="utf-8-sig")).get(name)
    except (OSError, ValueError) as problem:
        raise LimnerError(f"Cannot read {path}: {reason(problem)}.") from None
    return None if found is None else str(found)


def config_file() -> Path:
    from platformdirs import user_config_path

    return Path(os.environ.get("LIMNER_CONFIG") or user_config_path("limner") / "config.toml")


def cache_folder() -> Path:
    """Holds only what can be made or fetched again."""
    from platformdirs import user_cache_path

    return Path(setting("cache") or user_cache_path("limner")).expanduser()


def models_folder() -> Path:
    return Path(setting("models") or cache_folder() / "models").expanduser()


def default_library() -> Path:
    from platformdirs import user_data_path

    return Path(setting("library") or user_data_path("limner") / "library").expanduser()


def cores() -> int:
    return os.process_cpu_count() or 1
