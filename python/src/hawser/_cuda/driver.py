from __future__ import annotations

import ctypes
import functools
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from .._errors import error

_OUT_OF_MEMORY = 2


class IpcHandle(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_ubyte * 64),)


_Word = POINTER(c_uint64)

# Handles and pointers are all 64-bit words. Each function returns a CUresult.
_PROTOTYPES: dict[str, list[Any]] = {
    "cuInit": [c_uint],
    "cuGetErrorName": [c_int, POINTER(c_char_p)],
    "cuDeviceGetCount": [POINTER(c_int)],
    "cuDeviceGet": [POINTER(c_int), c_int],
    "cuDeviceGetUuid_v2": [c_void_p, c_int],
    "cuDevicePrimaryCtxRetain": [_Word, c_int],
    "cuCtxPushCurrent_v2": [c_uint64],
    "cuCtxPopCurrent_v2": [_Word],
    "cuCtxSynchronize": [],
    "cuStreamCreate": [_Word, c_uint],
    "cuStreamSynchronize": [c_uint64],
    "cuStreamGetCtx": [c_uint64, _Word],
    "cuThreadExchangeStreamCaptureMode": [POINTER(c_int)],
    "cuModuleLoadData": [_Word, c_char_p],
    "cuModuleGetFunction": [_Word, c_uint64, c_char_p],
    "cuLaunchKernel": [c_uint64, *[c_uint] * 7, c_uint64, c_void_p, c_void_p],
    "cuMemHostRegister_v2": [c_uint64, c_size_t, c_uint],
    "cuMemHostUnregister": [c_uint64],
    "cuMemHostGetDevicePointer_v2": [_Word, c_uint64, c_uint],
    "cuMemAlloc_v2": [_Word, c_size_t],
    "cuMemFree_v2": [c_uint64],
    "cuMemHostAlloc": [_Word, c_size_t, c_uint],
    "cuMemcpyAsync": [c_uint64, c_uint64, c_size_t, c_uint64],
    "cuMemcpyPeerAsync": [c_uint64, c_uint64, c_uint64, c_uint64, c_size_t, c_uint64],
    "cuMemGetAddressRange_v2": [_Word, _Word, c_uint64],
    "cuPointerGetAttributes": [c_uint, c_void_p, c_void_p, c_uint64],
    "cuIpcGetMemHandle": [POINTER(IpcHandle), c_uint64],
    "cuIpcOpenMemHandle_v2": [_Word, IpcHandle, c_uint],
    "cuIpcCloseMemHandle": [c_uint64],
    "cuMemRetainAllocationHandle": [_Word, c_uint64],
    "cuMemExportToShareableHandle": [POINTER(c_int), c_uint64, c_int, c_uint64],
    "cuMemImportFromShareableHandle": [_Word, c_uint64, c_int],
    "cuMemRelease": [c_uint64],
    "cuMemAddressReserve": [_Word, c_size_t, c_size_t, c_uint64, c_uint64],
    "cuMemAddressFree": [c_uint64, c_size_t],
    "cuMemMap": [c_uint64, c_size_t, c_size_t, c_uint64, c_uint64],
    "cuMemUnmap": [c_uint64, c_size_t],
    "cuMemSetAccess": [c_uint64, c_size_t, c_void_p, c_size_t],
}

POSIX_DESCRIPTOR = 1


@functools.cache
def _function(name: str) -> Any:
    try:
        function = getattr(ctypes.CDLL("libcuda.so.1"), name)
    except (OSError, AttributeError) as cause:
        raise error("NO_DEVICE", f"The CUDA driver does not load here: {cause}.") from cause
    function.argtypes = _PROTOTYPES[name]
    return function


def call(name: str, *arguments: object, code: str = "NO_DEVICE") -> None:
    """Without the GIL. `code` is that of the error, if it fails."""
    result = _function(name)(*arguments)
    if result != 0:
        text = c_char_p()
        _function("cuGetErrorName")(result, byref(text))
        reason = text.value.decode() if text.value else f"error {result}"
        raise error("NO_RESOURCE" if result == _OUT_OF_MEMORY else code, f"{name} gave {reason}.")


def ask(name: str, *arguments: object, code: str = "NO_DEVICE") -> int:
    """For a function that answers through its first argument."""
    answer = _PROTOTYPES[name][0]._type_()
    call(name, byref(answer), *arguments, code=code)
    return int(answer.value)


def attribute(number: int, address: int, answer: c_int | c_uint64) -> int:
    """Of the memory at an address. `answer` has the attribute's type."""
    answers = c_void_p(ctypes.addressof(answer))
    call("cuPointerGetAttributes", 1, byref(c_int(number)), byref(answers), address)
    return answer.value
