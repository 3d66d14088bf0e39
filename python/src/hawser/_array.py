from __future__ import annotations

import importlib
import math
import weakref
from collections.abc import Iterable
from typing import Any

from ._arguments import check_integer, check_range
from ._buffers import MemoryOwner
from ._copying import fill, scratch
from ._cuda.memory import CudaMemory
from ._dlpack import CPU, device_of, lend
from ._errors import error, invalid
from ._interrupts import shielded
from ._memory import HostMemory, Memory

#: By name: DLPack's code, the bits, and the array interfaces' letter where they have one.
_TYPES: dict[str, tuple[int, int, str | None]] = {
    **{f"int{bits}": (0, bits, "i") for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (1, bits, "u") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": (2, bits, "f") for bits in (16, 32, 64)},
    **{f"complex{bits}": (5, bits, "c") for bits in (64, 128)},
    "bfloat16": (4, 16, None),
    "bool": (6, 8, "b"),
    "float8_e4m3fn": (10, 8, None),
    "float8_e4m3fnuz": (11, 8, None),
    "float8_e5m2": (12, 8, None),
    "float8_e5m2fnuz": (13, 8, None),
    "float8_e8m0fnu": (14, 8, None),
}
WIDTHS = {name: bits // 8 for name, (_, bits, _) in _TYPES.items()}


def name_of(dtype: object) -> str:
    """Of a name, or numpy's or PyTorch's type."""
    name: str = getattr(dtype, "__name__", str(dtype)).removeprefix("torch.").rstrip("_")
    if name not in _TYPES:
        raise invalid(f"{dtype!r:.40} is not an element type. Use one of: {' '.join(_TYPES)}")
    return name


def _duplicate(memory: Memory, to_host: bool) -> Memory:
    memory.wait_for_work(None)
    size = memory.byte_length
    copy: Memory
    if isinstance(memory, CudaMemory) and not to_host:
        copy = CudaMemory.allocate(memory.device, max(size, 1)).part(0, size)
    else:
        copy = scratch(size)
    fill(copy, memory)
    return copy


class Array(MemoryOwner):
    """A typed window for array libraries to use in place. What they make of it keeps it mapped."""

    #: What it is a view of, and where it starts there.
    _origin: tuple[weakref.ref[Viewable], int] | None = None

    def __init__(
        self, memory: Memory, dtype: object, offset: int, shape: int | Iterable[int] | None
    ) -> None:
        self.dtype = name_of(dtype)
        width = WIDTHS[self.dtype]
        offset = check_range(offset, 0, memory.byte_length)
        if shape is None:
            shape = (memory.byte_length - offset) // width
        extents = shape if isinstance(shape, Iterable) else (shape,)
        self.shape = tuple(check_integer(each, "Each extent of shape") for each in extents)
        self.byte_length = width * math.prod(self.shape)
        check_range(offset, self.byte_length, memory.byte_length)
        self._window = memory.part(offset, self.byte_length)
        if self.byte_length > 0 and self._window.address % width:
            raise invalid(f"{self.dtype} needs an address that is a multiple of {width}.")

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self._interface("host")

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self._interface("cuda")

    def __dlpack_device__(self) -> tuple[int, int]:
        return device_of(self._window)

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """No work of ours is ever queued, so the borrower's stream has nothing to wait for."""
        memory = self._window
        moves = dl_device is not None and tuple(dl_device) != self.__dlpack_device__()
        if moves and (copy is False or dl_device != (CPU, 0)):
            raise BufferError(
                f"This is {memory.name} memory. It is lent there, or copied to the CPU."
            )
        if copy or moves:
            memory = shielded(_duplicate, memory, moves)
        versioned = max_version is not None and max_version[0] >= 1
        copied = memory is not self._window
        return lend(memory, *_TYPES[self.dtype][:2], self.shape, versioned, copied)

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        """numpy comes here if the array interface fails. Otherwise it would hold an object."""
        if self._window.kind != "host":
            message = f"numpy cannot show {self._window.name} memory."
            raise error("UNSUPPORTED", f"{message} Use torch.from_dlpack or cupy.asarray.")
        numpy = importlib.import_module("numpy")
        try:
            home = numpy if _TYPES[self.dtype][2] else importlib.import_module("ml_dtypes")
            element = numpy.dtype(self.dtype if home is numpy else getattr(home, self.dtype))
        except (ImportError, AttributeError):
            message = f"numpy has no {self.dtype}. Install ml_dtypes, or use torch.from_dlpack."
            raise error("UNSUPPORTED", message) from None
        array = numpy.asarray(Array(self._window, "uint8", 0, None)).view(element)
        # numpy converts it to `dtype` itself.
        return (array.copy() if copy else array).reshape(self.shape)

    def _memory(self) -> Memory:
        return self._window

    def _interface(self, kind: str) -> dict[str, Any]:
        _, bits, letter = _TYPES[self.dtype]
        if self._window.kind != kind:
            raise AttributeError(f"This is {self._window.name} memory.")
        if letter is None:
            raise AttributeError(f"This interface has no {self.dtype}. Use from_dlpack.")
        return {
            "version": 3,
            "shape": self.shape,
            "strides": None,
            "typestr": f"{'<' if bits > 8 else '|'}{letter}{bits // 8}",
            "data": (self._window.address, not self._window.writable),
        }


class Viewable(MemoryOwner):
    """The ways to use a region in place."""

    #: `host`, or a kind with its device, such as `cuda:0`.
    memory: str
    byte_length: int

    @property
    def buffer(self) -> memoryview:
        """All of a host region. The view stays safe to touch, whatever becomes of the region."""
        if self.memory == "host" and isinstance(memory := self._memory(), HostMemory):
            return memory.view[:]
        message = f"A memoryview cannot show {self.memory} memory. Use torch.as_tensor or view()."
        raise error("UNSUPPORTED", message)

    def view(
        self, dtype: object = "uint8", offset: int = 0, shape: int | Iterable[int] | None = None
    ) -> Array:
        """`dtype` is a name, or numpy's or PyTorch's type. `offset` is in bytes."""
        array = Array(self._memory(), dtype, offset, shape)
        array._origin = weakref.ref(self), int(offset)
        return array

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self.memory.startswith("cuda"):
            raise AttributeError(f"This is {self.memory} memory.")
        # The borrower holds only this object, so this object must hold the memory from now on.
        self._lent = self.view()
        return self._lent.__cuda_array_interface__

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        return self.view().__array__(dtype, copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        return device_of(self._memory())

    def __dlpack__(self, **options: Any) -> object:
        return self.view().__dlpack__(**options)
