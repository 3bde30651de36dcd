"""Running a built graph."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from limner.arrays import Floats, unit

GPU_PROVIDERS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")


def _onnxruntime() -> Any:
    # Read once, at the import. Without it the runtime stores a device id and queues events.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For Windows, whose own tracing ignores the variable.
    return onnxruntime


def gpu_providers() -> list[str]:
    return [name for name in _onnxruntime().get_available_providers() if name in GPU_PROVIDERS]


class Session:
    """One thread a call: callers run whole inputs side by side, which scales better.

    It also spares padding, and makes a vector independent of what was encoded beside it.
    """

    def __init__(self, path: Path, providers: Sequence[str] = ()) -> None:
        runtime = _onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # Lengths vary, so patterns would pile up.
        options.log_severity_level = 3
        # The graphs are fused as they are built; looking for more only slows the start.
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = runtime.InferenceSession(
            path, options, [*providers, "CPUExecutionProvider"]
        )
        # DirectML allows one run at a time.
        self._turn = Lock() if "DmlExecutionProvider" in providers else nullcontext()
        self.inputs = {each.name: each.shape for each in self._session.get_inputs()}

    def outputs(self, **inputs: Any) -> list[Any]:
        with self._turn:
            return list(self._session.run(None, inputs))

    def run(self, **inputs: Any) -> Floats:
        return unit(self.outputs(**inputs)[0])


class TokenTable:
    """It stays outside the graph, where it is mapped instead of loaded."""

    def __init__(self, folder: Path) -> None:
        self._tokens = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))
        self._positions = np.load(folder / "positions.npy")
        self.longest, self.width = self._positions.shape

    @staticmethod
    def save(folder: Path, tokens: Floats, positions: Floats) -> None:
        np.save(folder / "tokens.npy", tokens.astype(np.float16))
        np.save(folder / "positions.npy", positions)

    def embed(self, ids: Sequence[int]) -> Floats:
        return np.asarray(self._tokens[list(ids)] + self._positions[: len(ids)])


def sentence_pieces(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    # As bytes, because it cannot open a Windows path with an accent.
    return SentencePieceProcessor(model_proto=path.read_bytes())
