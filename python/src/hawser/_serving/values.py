"""A value travels as JSON with null in the place of each tensor, beside the path to that place."""

from __future__ import annotations

import functools
import math
from typing import Any

from .._array import Array, name_of
from .._buffers import memory_of
from .._errors import HawserError, error, invalid
from .._region import BaseRegion
from .tensor import Tensor
from .wire import MAX_DEPTH, MAX_DIMENSIONS, MAX_MESSAGE_BYTES, MAX_TENSORS, malformed, too_long

Path = list[str | int]

#: numpy takes microseconds to name a type.
_name_of = functools.lru_cache(64)(name_of)


class Split:
    """Takes the tensors out of a value, and refuses what JSON would change in silence."""

    __slots__ = ("_path", "_size", "tensors", "value")

    def __init__(self, root: object) -> None:
        self.tensors: list[tuple[Path, Array]] = []
        self._path: Path = []
        # Never more than the JSON's length, so a value that is far too large is not walked in full.
        self._size = 0
        self.value = self._visit(root)

    def _visit(self, value: Any) -> object:
        self._size += 1 + (len(value) if type(value) is str else 0)
        if self._size > MAX_MESSAGE_BYTES:
            raise too_long()
        if isinstance(value, dict):
            copy = {}
            for key, each in value.items():
                if not isinstance(key, str):
                    raise self._refuse(key, "Keys must be str.")
                copy[key] = self._child(key, each)
            return copy
        if isinstance(value, (list, tuple)):
            return [self._child(index, each) for index, each in enumerate(value)]
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, (int, float)):
            if abs(value) <= 2**53 if isinstance(value, int) else math.isfinite(value):
                return value
            raise self._refuse(value, "JSON cannot hold it exactly. Use a tensor or a str.")
        # One of numpy's scalars.
        if not hasattr(value, "__len__") and hasattr(value, "item"):
            plain = value.item()
            if isinstance(plain, (int, float)):
                return self._visit(plain)
        if len(self.tensors) == MAX_TENSORS:
            message = f"A call is limited to {MAX_TENSORS} tensors."
            raise error("OUT_OF_RANGE", f"{message} Join them, or make more calls.")
        self.tensors.append((self._path[:], self._to_array(value)))
        return None

    def _child(self, key: str | int, value: object) -> object:
        if len(self._path) == MAX_DEPTH:
            message = f"A value is limited to {MAX_DEPTH} levels."
            raise error("OUT_OF_RANGE", f"{message} Flatten it, or remove its cycle.")
        self._path.append(key)
        copy = self._visit(value)
        self._path.pop()
        return copy

    def _to_array(self, value: Any) -> Array:
        if isinstance(value, Array):
            array = value
        elif hasattr(value, "dtype") and hasattr(value, "shape"):
            dtype = _name_of(value.dtype)
            array = Tensor(memory_of(value, may_copy=True), dtype, tuple(value.shape))
        elif isinstance(value, BaseRegion):
            array = value.view()
        elif isinstance(value, (bytes, bytearray, memoryview)):
            memory = memory_of(value, may_copy=True)
            array = Tensor(memory, "uint8", (memory.byte_length,))
        else:
            raise self._refuse(value, "Use plain JSON values, arrays and tensors.")
        if len(array.shape) > MAX_DIMENSIONS:
            raise self._refuse(value, f"A tensor has at most {MAX_DIMENSIONS} dimensions.")
        return array

    def _refuse(self, value: object, remedy: str) -> HawserError:
        where = f", at {'.'.join(map(str, self._path))}," if self._path else ""
        shown = f"{value!r:.40}" if isinstance(value, float) else f"This {type(value).__name__}"
        return invalid(f"{shown}{where} cannot go in a call. {remedy}")


def place(root: Any, path: list[object], tensor: Tensor) -> Any:
    """Puts a tensor where the path leads, which must be a null. Gives the value."""
    holder = parent = [root]
    key: Any = 0
    for step in path:
        parent = parent[key]
        if type(parent) is list:
            leads_on = type(step) is int and 0 <= step < len(parent)
        else:
            leads_on = type(parent) is dict and type(step) is str and step in parent
        if not leads_on:
            raise malformed("a path that leads nowhere")
        key = step
    if parent[key] is not None:
        raise malformed("a tensor whose place is taken")
    parent[key] = tensor
    return holder[0]
