"""Running a built graph."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from limner.arrays import Floats, unit
from limner.errors import ModelError

GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")


def gpu_providers() -> list[str]:
    import onnxruntime

    return [name for name in onnxruntime.get_available_providers() if name in GPU_PROVIDERS]


class Session:
    """One thread a call: callers run whole inputs side by side, which scales better.

    It also spares padding, and makes a vector independent of what was encoded beside it.
    """

    def __init__(self, path: Path, providers: Sequence[str] = ()) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # Lengths vary, so patterns would pile up.
        options.log_severity_level = 3
        # The graphs are fused as they are built; looking for more only slows the start.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, [*providers, "CPUExecutionProvider"]
            )
        except Exception as problem:  # ONNX Runtime's errors share no base class.
            message = f"A cached model is damaged. Delete {path.parent} to have it built again."
            raise ModelError(message) from problem
        self.inputs = {each.name: each.shape for each in self._session.get_inputs()}

    def run(self, **inputs: Any) -> Floats:
        return unit(self._session.run(None, inputs)[0])


class TokenTable:
    def __init__(self, folder: Path) -> None:
        self._tokens = np.asarray(np.load(folder / "tokens.npy", mmap_mode="r"))
        self._positions = np.load(folder / "positions.npy")
        self.longest, self.width = self._positions.shape

    def embed(self, ids: Sequence[int]) -> Floats:
        return np.asarray(self._tokens[list(ids)] + self._positions[: len(ids)])
