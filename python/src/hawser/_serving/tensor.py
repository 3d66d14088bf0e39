from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from .._array import WIDTHS, Array, Viewable
from .._buffers import memory_of
from .._errors import error, invalid
from .._memory import HostMemory, Memory


class Tensor(Array):
    """An array in a call. `np.asarray` and `torch.from_dlpack` use it with no copy."""

    def __init__(
        self, memory: Memory, dtype: str, shape: tuple[int, ...], in_place: bool = False
    ) -> None:
        """The caller has checked that these fit each other."""
        self._window = memory
        self.dtype = dtype
        self.shape = shape
        self.byte_length = memory.byte_length
        #: `host`, or a kind with its device, such as `cuda:0`.
        self.memory = memory.name
        #: Whether it is the caller's own memory, so that the caller sees what a handler writes.
        self.in_place = in_place

    @property
    def buffer(self) -> memoryview:
        """Its bytes, in host memory."""
        if isinstance(self._window, HostMemory):
            return self._window.view[:]
        message = f"A memoryview cannot show {self.memory} memory. Use torch.from_dlpack."
        raise error("UNSUPPORTED", message)

    def __repr__(self) -> str:
        return f"<hawser.Tensor of {self.dtype} {list(self.shape)} in {self.memory}>"


def tensor(data: Any, dtype: object, shape: int | Iterable[int]) -> Array:
    """Describes a region, or any contiguous memory. The shape must cover exactly its bytes."""
    memory = memory_of(data)
    array = data.view(dtype, 0, shape) if isinstance(data, Viewable) else None
    array = array or Array(memory, dtype, 0, shape)
    if array.byte_length != memory.byte_length:
        needs = f"{array.dtype} {list(array.shape)} has {array.byte_length} bytes"
        raise invalid(f"{needs}, and this memory has {memory.byte_length}. Correct the shape.")
    return array


def byte_length_of(dtype: str, shape: Iterable[int]) -> int:
    return WIDTHS[dtype] * math.prod(shape)
