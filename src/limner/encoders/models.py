"""The models by name: fetched once, built into ONNX graphs, and cached."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from limner import settings
from limner.errors import ModelError
from limner.files import reason
from limner.progress import log

BUILD = 1  # Raised when the graphs change, so that cached ones are built again.


@dataclass(frozen=True)
class Pretrained:
    name: str
    repository: str
    tokenizer: str
    size: str
    setting: str  # Names a folder with the repository's files, to use in place of a download.

    @property
    def files(self) -> tuple[str, ...]:
        return "config.json", self.tokenizer, "model.safetensors"

    @property
    def remedy(self) -> str:
        return (
            f"Put {', '.join(self.files)} from huggingface.co/{self.repository} in a folder, "
            f"and set LIMNER_{self.setting.upper()} to it."
        )


ENGLISH = Pretrained(
    "english", "sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json", "90 MB", "text_model"
)
MULTILINGUAL = Pretrained(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentencepiece.bpe.model",
    "480 MB",
    "multilingual_model",
)
SIGLIP = Pretrained(
    "siglip2", "google/siglip2-base-patch16-224", "tokenizer.model", "1.5 GB", "pixel_model"
)
TEXT_MODELS = {model.name: model for model in (ENGLISH, MULTILINGUAL)}


def needs_download(model: Pretrained) -> bool:
    if _built_folder(model).is_dir() or settings.setting(model.setting):
        return False
    from huggingface_hub import try_to_load_from_cache

    return not all(
        isinstance(try_to_load_from_cache(model.repository, f), str) for f in model.files
    )


def prepare(model: Pretrained, *, quantised: bool = True) -> Path:
    """The folder with the model's graphs, which are built if they are not there yet."""
    folder = _built_folder(model, quantised)
    if folder.is_dir():
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / f"{folder.name}.lock"):
            if not folder.is_dir():
                scratch = folder.parent / f"{folder.name}.partial"
                shutil.rmtree(scratch, ignore_errors=True)
                _build(model, _fetch(model), scratch, quantised)
                scratch.rename(folder)
    except Exception as problem:  # The hub, safetensors and ONNX share no base class.
        message = f"The model {model.repository} cannot be had ({reason(problem)}). {model.remedy}"
        raise ModelError(message) from problem
    return folder


def _built_folder(model: Pretrained, quantised: bool = True) -> Path:
    origin = settings.setting(model.setting) or model.repository
    digest = hashlib.sha256(origin.encode(errors="replace")).hexdigest()[:8]
    kind = "int8" if quantised else "float"
    return settings.models_folder() / f"{model.name}-{digest}-{kind}-{BUILD}"


def _fetch(model: Pretrained) -> list[Path]:
    if folder := settings.setting(model.setting):
        paths = [Path(folder).expanduser() / name for name in model.files]
        if missing := [path.name for path in paths if not path.is_file()]:
            raise ModelError(f"{folder} lacks {', '.join(missing)}")
        return paths
    from huggingface_hub import hf_hub_download

    cached = not needs_download(model)
    if not cached:
        log.info("Downloading %s (%s), once.", model.repository, model.size)
    return [
        Path(hf_hub_download(model.repository, f, local_files_only=cached)) for f in model.files
    ]


def _build(model: Pretrained, files: list[Path], folder: Path, quantised: bool) -> None:
    import numpy as np

    from limner.encoders import architectures

    log.info("Preparing %s for this machine, once.", model.repository)
    config, weights = json.loads(files[0].read_bytes()), architectures.Weights(files[2])
    folder.mkdir()
    shutil.copyfile(files[1], folder / model.tokenizer)
    if model is SIGLIP:
        heads = config["vision_config"].get("num_attention_heads", 12)
        merges = architectures.MERGES if quantised else ()
        vision = architectures.siglip_vision(
            weights.under("vision_model"), heads, quantised, merges
        )
        (folder / "vision.onnx").write_bytes(vision)
        weights = weights.under("text_model")
        graph = architectures.siglip_text(weights, heads, quantised)
        table = "embeddings.token_embedding.weight"
        positions = weights.tensor("embeddings.position_embedding.weight")
    else:
        graph = architectures.bert(weights, config["num_attention_heads"], quantised)
        table = "embeddings.word_embeddings.weight"
        positions = weights.tensor("embeddings.position_embeddings.weight")
        positions = positions + weights.tensor("embeddings.token_type_embeddings.weight")[0]
    (folder / "text.onnx").write_bytes(graph)
    # The token table stays outside the graph, where it is mapped instead of loaded.
    np.save(folder / "tokens.npy", weights.tensor(table).astype(np.float16))
    np.save(folder / "positions.npy", positions)
