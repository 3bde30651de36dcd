"""A peer's fastest setting on this machine, found by a short trial that is not counted."""

import time
from itertools import product

import torch


def number_types():
    """A CPU without bfloat16 emulates it, many times slower."""
    return [torch.float32, *[torch.bfloat16] * torch.cpu._is_avx512_bf16_supported()]


def fastest(model, encode, sample, batch_sizes):
    """Leaves the model in the best number type, and returns the best batch size."""
    seconds = {}
    for kind, size in product(number_types(), batch_sizes):
        model.to(kind)
        encode(sample[:size], size)
        start = time.perf_counter()
        encode(sample, size)
        seconds[kind, size] = time.perf_counter() - start
    kind, size = min(seconds, key=seconds.get)
    model.to(kind)
    return size
