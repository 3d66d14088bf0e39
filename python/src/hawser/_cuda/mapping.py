"""The importer's side of CUDA keys."""

from __future__ import annotations

import contextlib
import ctypes
import threading
from functools import partial

from .._calls import Calls, Parcel
from .._errors import HawserError, error, violation
from .._fields import Fields
from .._janitor import after_collection
from .._running import Work
from .._waiting import Deadline
from .device import Device, device_with
from .driver import POSIX_DESCRIPTOR, IpcHandle, ask, call
from .memory import CudaMemory, Reachable

_LAZY_PEER_ACCESS = 1
_ON_DEVICE = 1
_READ_WRITE = 3


def _close(device: Device, token: int, undo: contextlib.ExitStack, _claim: object) -> bool:
    """Kernels that use the memory may still be queued. The claim is let go only after them.

    Freeing any allocation waits for them. Unlike `cuCtxSynchronize`, it does not spoil a graph that
    another thread is capturing. If it fails, the memory stays mapped, and this is tried again.
    """
    with device.current():
        try:
            call("cuMemFree_v2", token)
        except HawserError:
            return True
        undo.close()
    return False


def _close_handle(device: Device, base: int) -> None:
    with device.current():
        call("cuIpcCloseMemHandle", base)


class _Mapping(Reachable):
    """A peer's block, on the GPU that has it. It is closed once nothing refers to this."""

    def __init__(self, uuid: str, size: int, claim: object) -> None:
        self.device = device = device_with(uuid)
        self.size = size
        self.base = 0
        #: How many of its chunks, and of their bytes, are mapped so far.
        self.chunks = self.mapped = 0
        self._handle: IpcHandle | None = None
        self._shifts: dict[Device, int | None] = {}
        self._reaching = threading.Lock()
        self._undo = contextlib.ExitStack()
        with device.current():
            token = ask("cuMemAlloc_v2", 1)
        after_collection(self, partial(_close, device, token, self._undo, claim))

    def open(self, handle: bytes) -> None:
        self._handle = IpcHandle.from_buffer_copy(handle)
        self.base = self._open_on(self.device)

    def add_chunks(self, parcel: Parcel) -> None:
        sizes = Fields(parcel.details).raw.get("sizes")
        if not (isinstance(sizes, list) and 0 < len(sizes) == len(parcel.descriptors)):
            raise violation("a malformed list of CUDA chunks")
        with self.device.current():
            if self.chunks == 0:
                self.base = ask("cuMemAddressReserve", self.size, 0, 0, 0, code="UNSUPPORTED")
                self._undo.callback(call, "cuMemAddressFree", self.base, self.size)
            for size, descriptor in zip(sizes, parcel.descriptors, strict=True):
                self._add_chunk(size, descriptor.number)
            if self.mapped == self.size:
                self._allow(self.device)

    def shift_on(self, device: Device) -> int | None:
        with self._reaching:
            if device not in self._shifts:
                self._shifts[device] = None
                with contextlib.suppress(HawserError):
                    base = self._open_on(device) if self._handle else self._allow(device)
                    self._shifts[device] = base - self.base
            return self._shifts[device]

    def _open_on(self, device: Device) -> int:
        """The driver counts the opens of one handle."""
        with device.current():
            base = ask("cuIpcOpenMemHandle_v2", self._handle, _LAZY_PEER_ACCESS, code="UNSUPPORTED")
        self._undo.callback(_close_handle, device, base)
        return base

    def _add_chunk(self, size: object, descriptor: int) -> None:
        if type(size) is not int or not 0 < size <= self.size - self.mapped:
            raise violation("a CUDA chunk of an impossible size")
        name, at = "cuMemImportFromShareableHandle", self.base + self.mapped
        chunk = ask(name, descriptor, POSIX_DESCRIPTOR, code="UNSUPPORTED")
        try:
            call("cuMemMap", at, size, 0, chunk, 0, code="UNSUPPORTED")
        finally:
            call("cuMemRelease", chunk)
        self._undo.callback(call, "cuMemUnmap", at, size)
        self.chunks += 1
        self.mapped += size

    def _allow(self, device: Device) -> int:
        access = (ctypes.c_int * 3)(_ON_DEVICE, device.ordinal, _READ_WRITE)
        call("cuMemSetAccess", self.base, self.size, access, 1, code="UNSUPPORTED")
        return self.base


async def map_key(
    key: Fields, byte_length: int, claim: object, calls: Calls, deadline: Deadline
) -> CudaMemory:
    sort, offset, size = key.text("sort"), key.size("offset"), key.size("size")
    if offset + byte_length > size:
        raise violation("a CUDA key that lies outside its block")
    if sort not in ("ipc", "vmm"):
        raise error("UNSUPPORTED", f"Python does not map CUDA memory of the sort '{sort}'.")

    async def fetch(first: int) -> Parcel:
        details = {"id": key.size("id"), "first": first}
        return await calls.request("cuda-ipc/handle", details, deadline)

    mapping = await Work(_Mapping, key.text("uuid"), size, claim)
    if sort == "ipc":
        holder = key if "handle" in key else Fields((await fetch(0)).details)
        await Work(mapping.open, holder.hexadecimal("handle", 64))
    while sort == "vmm" and mapping.mapped < size:
        await Work(mapping.add_chunks, await fetch(mapping.chunks))
    return CudaMemory(mapping.device, mapping.base + offset, byte_length, mapping)
