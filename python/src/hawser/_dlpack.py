"""Lends memory to array libraries as DLPack capsules.

A deleter written in Python would run while an exception unwinds, or after the interpreter has gone,
and crash it. So the deleter is C's `time`, which overwrites the word that it is pointed at. That is
the first field, and the janitor ends the loan when it finds it changed.
"""

from __future__ import annotations

import ctypes
import math
import sys
from ctypes import c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object
from typing import Any

from ._cuda.memory import CudaMemory
from ._janitor import keep_doing
from ._memory import Memory
from ._system import libc

CPU, _CUDA = 1, 2
#: The first to have the floats of 8 bits.
_VERSION = 1, 1
_READ_ONLY, _COPIED = 1, 2

libc.calloc.restype = c_void_p
libc.calloc.argtypes = [ctypes.c_size_t, ctypes.c_size_t]
libc.free.argtypes = [c_void_p]
_api = ctypes.PyDLL(None)
_api.PyCapsule_New.restype = py_object
_api.PyCapsule_New.argtypes = [c_void_p, c_char_p, c_void_p]
_api.PyCapsule_IsValid.argtypes = [py_object, c_char_p]

_TENSOR = (
    ("data", c_uint64),
    ("device_type", c_int32),
    ("device_id", c_int32),
    ("ndim", c_int32),
    ("code", c_uint8),
    ("bits", c_uint8),
    ("lanes", c_uint16),
    ("shape", c_void_p),
    ("strides", c_void_p),
    ("byte_offset", c_uint64),
)
_MANAGER = (("manager_ctx", c_void_p), ("deleter", c_void_p))


class _Legacy(ctypes.Structure):
    name = b"dltensor"
    _fields_ = (*_TENSOR, *_MANAGER)


class _Versioned(ctypes.Structure):
    name = b"dltensor_versioned"
    _fields_ = (("version", ctypes.c_uint32 * 2), *_MANAGER, ("flags", c_uint64), *_TENSOR)


def device_of(memory: Memory) -> tuple[int, int]:
    return (_CUDA, memory.device.ordinal) if isinstance(memory, CudaMemory) else (CPU, 0)


class _Loan:
    def __init__(self, memory: Memory, block: int, name: bytes) -> None:
        self._memory = memory
        self._block = block
        self._name = name
        self._first = c_uint64.from_address(block).value
        self.capsule: object = _api.PyCapsule_New(block, name, None)
        self._own_references = sys.getrefcount(self.capsule)

    def goes_on(self) -> bool:
        dropped = sys.getrefcount(self.capsule) <= self._own_references
        # A borrower renames the capsule.
        never_taken = dropped and _api.PyCapsule_IsValid(self.capsule, self._name)
        if not never_taken and c_uint64.from_address(self._block).value == self._first:
            return True
        libc.free(self._block)
        return False


def lend(
    memory: Memory, code: int, bits: int, shape: tuple[int, ...], versioned: bool, copied: bool
) -> object:
    layout: Any = _Versioned if versioned else _Legacy
    # Not Python's memory, since the borrower may outlive the interpreter.
    block = libc.calloc(1, ctypes.sizeof(layout) + 16 * len(shape))
    if not block:
        raise MemoryError
    tensor, extents = layout.from_address(block), block + ctypes.sizeof(layout)
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    (c_int64 * (2 * len(shape))).from_address(extents)[:] = [*shape, *strides]
    tensor.data = memory.address
    tensor.device_type, tensor.device_id = device_of(memory)
    tensor.code, tensor.bits, tensor.lanes = code, bits, 1
    tensor.ndim, tensor.shape, tensor.strides = len(shape), extents, extents + 8 * len(shape)
    tensor.deleter = ctypes.cast(libc.time, c_void_p)
    if versioned:
        tensor.version[:] = _VERSION
        tensor.flags = (0 if memory.writable else _READ_ONLY) | (_COPIED if copied else 0)
    loan = _Loan(memory, block, layout.name)
    capsule = loan.capsule
    keep_doing(loan.goes_on)
    return capsule
