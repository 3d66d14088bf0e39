"""Lends memory to array libraries as DLPack capsules.

A deleter written in Python would run while an exception unwinds, or after the interpreter has gone,
and crash it. So the deleter is C's `time`, which overwrites the word that it is pointed at. That is
the tensor's first field, and the janitor ends the loan when it finds it changed.
"""

from __future__ import annotations

import ctypes
import sys
from ctypes import c_char_p, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p, py_object

from ._cuda.memory import CudaMemory
from ._janitor import keep_doing
from ._memory import Memory
from ._system import libc

_NAME = b"dltensor"
_CPU, _CUDA = 1, 2

libc.calloc.restype = c_void_p
libc.calloc.argtypes = [ctypes.c_size_t, ctypes.c_size_t]
libc.free.argtypes = [c_void_p]
_api = ctypes.PyDLL(None)
_api.PyCapsule_New.restype = py_object
_api.PyCapsule_New.argtypes = [c_void_p, c_char_p, c_void_p]
_api.PyCapsule_IsValid.argtypes = [py_object, c_char_p]


class _ManagedTensor(ctypes.Structure):
    _fields_ = (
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
        ("manager_ctx", c_void_p),
        ("deleter", c_void_p),
    )


def device_of(memory: Memory) -> tuple[int, int]:
    return (_CUDA, memory.device.ordinal) if isinstance(memory, CudaMemory) else (_CPU, 0)


class _Loan:
    def __init__(self, memory: Memory, code: int, bits: int, shape: tuple[int, ...]) -> None:
        self._memory = memory
        self._data = memory.address
        # Not Python's memory, since the borrower may outlive the interpreter.
        self._block = libc.calloc(1, ctypes.sizeof(_ManagedTensor) + 8 * len(shape))
        if not self._block:
            raise MemoryError
        extents = self._block + ctypes.sizeof(_ManagedTensor)
        (c_int64 * len(shape)).from_address(extents)[:] = list(shape)
        tensor = self._tensor = _ManagedTensor.from_address(self._block)
        tensor.data = self._data
        tensor.device_type, tensor.device_id = device_of(memory)
        tensor.code, tensor.bits, tensor.lanes = code, bits, 1
        tensor.ndim, tensor.shape = len(shape), extents
        tensor.deleter = ctypes.cast(libc.time, c_void_p)
        self.capsule: object = _api.PyCapsule_New(self._block, _NAME, None)
        self._own_references = sys.getrefcount(self.capsule)

    def goes_on(self) -> bool:
        dropped = sys.getrefcount(self.capsule) <= self._own_references
        # A borrower renames the capsule.
        never_taken = dropped and _api.PyCapsule_IsValid(self.capsule, _NAME)
        if not never_taken and self._tensor.data == self._data:
            return True
        libc.free(self._block)
        return False


def lend(memory: Memory, code: int, bits: int, shape: tuple[int, ...]) -> object:
    loan = _Loan(memory, code, bits, shape)
    capsule = loan.capsule
    keep_doing(loan.goes_on)
    return capsule
