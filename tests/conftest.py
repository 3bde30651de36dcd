"""Every test has folders of its own, the real text model, and no picture model unless it asks."""

import csv
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings as hypothesis_settings
from samples import EXAMPLES, save_picture

import limner
from limner import settings
from limner.cli import main
from limner.encoders.minilm import ENGLISH
from limner.encoders.models import Model

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40)
hypothesis_settings.load_profile("quick")


@pytest.fixture(scope="session")
def text_model():
    return Model(ENGLISH).prepare()


@pytest.fixture(scope="session", autouse=True)
def _away_from_home(tmp_path_factory, text_model):
    """The hub is out of reach, and of the cached models only the text model is in sight."""
    home = tmp_path_factory.mktemp("home")
    (home / "models").mkdir()
    (home / "models" / text_model.name).symlink_to(text_model)
    real = {"LIMNER_MODELS": str(settings.models_folder())}
    with pytest.MonkeyPatch.context() as patch:
        from huggingface_hub import constants

        real["HF_HUB_CACHE"] = constants.HF_HUB_CACHE
        for name, value in {"HF_HUB_CACHE": str(home / "hub"), "HF_HUB_OFFLINE": True}.items():
            patch.setattr(constants, name, value)
            patch.setenv(name, str(value))
        for name in "models", "cache", "library", "config":
            patch.setenv(f"LIMNER_{name.upper()}", str(home / name))
        yield real


@pytest.fixture(autouse=True)
def _own_folders(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in "cache", "library", "config":
        monkeypatch.setenv(f"LIMNER_{name.upper()}", str(home / name))


@pytest.fixture
def real_models(_away_from_home, monkeypatch):
    from huggingface_hub import constants

    monkeypatch.setenv("LIMNER_MODELS", _away_from_home["LIMNER_MODELS"])
    monkeypatch.setattr(constants, "HF_HUB_CACHE", _away_from_home["HF_HUB_CACHE"])
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)


@pytest.fixture(scope="session")
def example_library(tmp_path_factory, _away_from_home):
    """The example pictures. Shared, so not to be changed."""
    library = limner.Library(tmp_path_factory.mktemp("examples"))
    library.add(EXAMPLES / "pictures", pixels=False)
    return library


@pytest.fixture
def captioned(tmp_path):
    """Makes a folder of pictures and its manifest, from {file: caption or columns}."""

    def make(rows, name="photos"):
        folder = tmp_path / name
        rows = {f: row if isinstance(row, dict) else {"caption": row} for f, row in rows.items()}
        for file in rows:
            if not (folder / file).exists():
                save_picture(folder / file)
        columns = list({column: None for row in rows.values() for column in row})
        with (folder / "pictures.csv").open("w", encoding="utf-8", newline="") as manifest:
            writer = csv.DictWriter(manifest, ["file", *columns])
            writer.writeheader()
            writer.writerows({"file": file, **row} for file, row in rows.items())
        return folder

    return make


@dataclass
class Ran:
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Runs the command in this process, or with `process=True` in one of its own."""

    def run(*arguments, process=False):
        arguments = [str(argument) for argument in arguments]
        if process:
            line = [sys.executable, "-m", "limner", *arguments]
            done = subprocess.run(line, capture_output=True, text=True, check=False)
            return Ran(done.returncode, done.stdout, done.stderr)
        capsys.readouterr()
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def tiny_checkpoint(tmp_path_factory):
    from tiny_models import save_checkpoint, siglip_weights

    return save_checkpoint(tmp_path_factory.mktemp("siglip"), siglip_weights(), "tokenizer.model")


@pytest.fixture
def tiny_pixel_model(tiny_checkpoint, monkeypatch):
    """A picture model with random weights: it tells pictures apart, and knows no words."""
    monkeypatch.setenv("LIMNER_PIXEL_MODEL", str(tiny_checkpoint))
