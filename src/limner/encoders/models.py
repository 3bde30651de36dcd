"""A pretrained model: fetched once, built into ONNX graphs, and built again after damage."""

import hashlib
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from limner import integrity, settings
from limner.encoders.downloading import download, has_hash
from limner.errors import ModelError
from limner.files import reason
from limner.notices import Setting
from limner.progress import log

Files = Mapping[str, Path]  # The repository's, by name.
_SAMPLES, _SAMPLE_BYTES = 64, 4096


@dataclass(frozen=True)
class Pretrained:
    name: str
    repository: str
    revision: str
    files: tuple[str, ...]
    size: str  # Of the download.
    setting: str  # Names a folder with those files, to use in place of a download.
    build: Callable[[Files, Path, bool], None]  # Into a folder; the flag asks for int8.
    graph_version: int = 1  # Raised when `build` changes what the model puts out.


class Model:
    """A pretrained model as this machine's settings supply it."""

    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        supplied = settings.setting(pretrained.setting)
        self._supplied = Path(supplied).expanduser() if supplied else None
        origin = (supplied or pretrained.repository).encode(errors="replace")
        self._stem = settings.models_folder() / f"{pretrained.name}-{_digest(origin)[:8]}"

    @cached_property
    def fingerprint(self) -> str:
        """The int8 and the float graph share one, since their vectors can be compared."""
        model = self.pretrained
        origin = f"{model.repository}@{model.revision}"
        if self._supplied:
            try:
                origin = _digest(b"".join(_sample(self._supplied / name) for name in model.files))
            except OSError:  # Graphs that were built outlive the files that they were built from.
                built = integrity.origin(self._folder(True)) or integrity.origin(
                    self._folder(False)
                )
                return built or "missing"
        return f"{origin}/{model.graph_version}"

    @property
    def download(self) -> str:
        """The size of what `prepare` would have to fetch; empty if nothing."""
        if self._supplied or any(self._is_built(quantised) for quantised in (True, False)):
            return ""
        return "" if self._downloaded() else self.pretrained.size

    def prepare(self, *, quantised: bool = True) -> Path:
        """The folder with the model's graphs."""
        folder = self._folder(quantised)
        if self._is_built(quantised):
            return folder
        from filelock import FileLock

        model = self.pretrained
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not self._is_built(quantised):
                    self._build(folder, quantised)
        except Exception as problem:  # The hub, safetensors and ONNX share no base class.
            files = f"a folder with {', '.join(model.files)} from huggingface.co/{model.repository}"
            raise ModelError(
                f"The model {model.repository} cannot be had ({reason(problem)}).",
                Setting(model.setting, files),
                [self._supplied, folder.parent],
            ) from problem
        return folder

    def _folder(self, quantised: bool) -> Path:
        kind = "int8" if quantised else "float"
        return Path(f"{self._stem}-{kind}-{self.pretrained.graph_version}")

    def _is_built(self, quantised: bool) -> bool:
        return integrity.is_intact(self._folder(quantised), self.fingerprint)

    def _build(self, folder: Path, quantised: bool) -> None:
        scratch = Path(f"{folder}.partial")
        files = self._fetch()
        log.info("Preparing %s for this machine, once.", self.pretrained.repository)
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        self.pretrained.build(files, scratch, quantised)
        integrity.record(scratch, self.fingerprint)
        if folder.is_symlink() or folder.is_file():
            folder.unlink()
        shutil.rmtree(folder, ignore_errors=True)
        scratch.rename(folder)

    def _fetch(self) -> Files:
        model = self.pretrained
        if self._supplied:
            if missing := [name for name in model.files if not (self._supplied / name).is_file()]:
                raise ModelError(f"{self._supplied} lacks {', '.join(missing)}")
            return {name: self._supplied / name for name in model.files}
        found = self._downloaded().items()
        files = {name: path for name, path in found if has_hash(path, path.resolve().name)}
        if missing := [name for name in model.files if name not in files]:
            log.info("Downloading %s (%s), once.", model.repository, model.size)
            files |= download(model.repository, model.revision, missing)
        return files

    def _downloaded(self) -> dict[str, Path]:
        """All the files in the hub's cache, or none."""
        from huggingface_hub import try_to_load_from_cache

        model = self.pretrained
        paths = {
            name: Path(path)
            for name in model.files
            if isinstance(
                path := try_to_load_from_cache(model.repository, name, None, model.revision), str
            )
        }
        return paths if len(paths) == len(model.files) else {}


def _sample(path: Path) -> bytes:
    """Enough of a file to tell two models apart, without reading a gigabyte at each start."""
    with path.open("rb") as file:
        size, parts = file.seek(0, os.SEEK_END), []
        for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
            file.seek(start)
            parts.append(file.read(_SAMPLE_BYTES))
    return b"".join([str(size).encode(), *parts])


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
