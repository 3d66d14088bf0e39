"""The importer's side of CUDA keys."""

from __future__ import annotations

import contextlib
import ctypes
from collections.abc import Callable
from functools import partial

from .._calls import Calls, Parcel
from .._errors import error, violation
from .._fields import Fields
from .._janitor import after_collection
from .._waiting import Deadline
from .device import Device, device_with
from .driver import POSIX_DESCRIPTOR, IpcHandle, ask, call
from .memory import CudaMemory

_LAZY_PEER_ACCESS = 1
_ON_DEVICE = 1
_READ_WRITE = 3


class _Mapping:
    """It is closed once nothing refers to this."""


def _open_handle(handle: bytes, undo: contextlib.ExitStack) -> int:
    """The driver counts the opens of one handle."""
    ipc = IpcHandle.from_buffer_copy(handle)
    base = ask("cuIpcOpenMemHandle_v2", ipc, _LAZY_PEER_ACCESS, code="UNSUPPORTED")
    undo.callback(call, "cuIpcCloseMemHandle", base)
    return base


def _open_chunks(
    device: Device, size: int, fetch: Callable[[int], Parcel], undo: contextlib.ExitStack
) -> int:
    base = ask("cuMemAddressReserve", size, 0, 0, 0, code="UNSUPPORTED")
    undo.callback(call, "cuMemAddressFree", base, size)
    count = mapped = 0
    while mapped < size:
        details, descriptors = fetch(count)
        sizes = Fields(details).raw.get("sizes")
        if not (isinstance(sizes, list) and 0 < len(sizes) == len(descriptors)):
            raise violation("a malformed list of CUDA chunks")
        for each, descriptor in zip(sizes, descriptors, strict=True):
            if type(each) is not int or not 0 < each <= size - mapped:
                raise violation("a CUDA chunk of an impossible size")
            name = "cuMemImportFromShareableHandle"
            chunk = ask(name, descriptor.number, POSIX_DESCRIPTOR, code="UNSUPPORTED")
            try:
                call("cuMemMap", base + mapped, each, 0, chunk, 0, code="UNSUPPORTED")
            finally:
                call("cuMemRelease", chunk)
            undo.callback(call, "cuMemUnmap", base + mapped, each)
            count, mapped = count + 1, mapped + each
    access = (ctypes.c_int * 3)(_ON_DEVICE, device.ordinal, _READ_WRITE)
    call("cuMemSetAccess", base, size, access, 1, code="UNSUPPORTED")
    return base


def _close(device: Device, undo: contextlib.ExitStack, _claim: object) -> None:
    """Kernels that use the memory may still be queued. The claim is let go only after them."""
    with device.current(), undo:
        call("cuCtxSynchronize")


def map_key(
    key: Fields, byte_length: int, claim: object, calls: Calls, deadline: Deadline
) -> CudaMemory:
    sort, offset, size = key.text("sort"), key.size("offset"), key.size("size")
    if offset + byte_length > size:
        raise violation("a CUDA key that lies outside its block")
    if sort not in ("ipc", "vmm"):
        raise error("UNSUPPORTED", f"Python does not map CUDA memory of the sort '{sort}'.")
    device = device_with(key.text("uuid"))

    def fetch(first: int) -> Parcel:
        return calls.request("cuda-ipc/handle", {"id": key.size("id"), "first": first}, deadline)

    with device.current(), contextlib.ExitStack() as undo:
        if sort == "vmm":
            base = _open_chunks(device, size, fetch, undo)
        else:
            holder = key if "handle" in key else Fields(fetch(0).details)
            base = _open_handle(holder.hexadecimal("handle", 64), undo)
        mapping = _Mapping()
        after_collection(mapping, partial(_close, device, undo.pop_all(), claim))
    return CudaMemory(device, base + offset, byte_length, mapping)
