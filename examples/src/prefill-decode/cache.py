"""A paged KV cache with a tensor for each layer, and a stand-in for the model that fills it."""

import math
from typing import Any

import numpy as np

import hawser

LAYERS, PAGES = 8, 512
#: Keys and values, for 16 tokens, in 4 heads of 128.
PAGE_SHAPE = 2, 16, 4, 128
PAGE_BYTES = 2 * math.prod(PAGE_SHAPE)


def make_layer(context: hawser.Context, device: str) -> Any:
    if device == "cpu":
        # A peer can map an allocated region. It would have to ask for an ordinary array's bytes.
        region = context.allocate(PAGES * PAGE_BYTES)
        return np.asarray(region.view("float16", 0, (PAGES, *PAGE_SHAPE)))
    import torch

    return torch.zeros(PAGES, *PAGE_SHAPE, dtype=torch.float16, device=device)


def compute(layer: Any, index: int, prompt: int, count: int) -> Any:
    """The pages of one layer for a prompt, where that layer is. Any process gets the same."""
    dice = np.random.default_rng([prompt, index])
    pages = dice.integers(-1000, 1000, (count, *PAGE_SHAPE), np.int16).astype(np.float16)
    return pages if isinstance(layer, np.ndarray) else layer.new_tensor(pages)


def free_pages(count: int) -> list[int]:
    return np.random.default_rng().permutation(PAGES)[:count].tolist()
