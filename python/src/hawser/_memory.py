"""Ranges of memory of any kind."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import secrets
from abc import ABC, abstractmethod

from ._calls import Parcel
from ._cuda.device import wait_for_stream
from ._layouts import Layout, Pages

#: From here on, a copy is worth letting go of the GIL for.
_LONG_COPY_BYTES = 256 << 10
_PAGE = 4096

#: What a peer reads on trial, to prove that cross-memory attach reaches this very process.
_TOKEN = memoryview(secrets.token_bytes(16))

_api = ctypes.PyDLL(None)
_api.PyBuffer_Release.restype = None
_api.PyBytes_FromStringAndSize.restype = ctypes.py_object
_api.PyBytes_FromStringAndSize.argtypes = [ctypes.c_char_p, ctypes.c_ssize_t]


def address_of(view: memoryview) -> int:
    """Unlike ctypes' own `from_buffer`, which is quicker, this takes any view."""
    if not view.readonly and view.nbytes > 0:
        return ctypes.addressof(ctypes.c_char.from_buffer(view))
    description = (ctypes.c_size_t * 16)()  # Room for a Py_buffer, which starts with the pointer.
    _api.PyObject_GetBuffer(ctypes.py_object(view), description, 0)
    address: int = description[0]
    _api.PyBuffer_Release(description)
    return address


@functools.cache
def _is_amd() -> bool:
    with contextlib.suppress(OSError), open("/proc/cpuinfo", "rb") as file:
        return b"AuthenticAMD" in file.read(256)
    return False


def _slow_to_copy(ahead: int, pages: Pages) -> bool:
    """On Zen 3, glibc takes four times as long if the target starts 1 to 31 bytes further into its
    page than the source does. That is common: a large array starts 16 bytes into one.
    """
    aligned = pages.page_bytes % _PAGE == 0 and pages.page_bytes <= _LONG_COPY_BYTES
    return aligned and 0 < ahead % _PAGE < 32 and _is_amd()


class Memory(ABC):
    """It stays valid for as long as this object lives."""

    kind: str
    #: The kind with its device, such as `cuda:0`.
    name: str
    byte_length: int
    writable: bool

    @property
    @abstractmethod
    def address(self) -> int: ...

    @abstractmethod
    def part(self, offset: int, byte_length: int) -> Memory: ...

    @abstractmethod
    def wait_for_work(self, stream: object) -> None:
        """Waits for queued work that may touch it."""


class HostMemory(Memory):
    kind = name = "host"

    def __init__(self, view: memoryview, guarded: bool = False) -> None:
        self.view = view
        #: It is a peer's mapping, and whoever uses this object holds off the key's revocation.
        self.guarded = guarded
        self.byte_length = len(view)
        self.writable = not view.readonly

    @property
    def address(self) -> int:
        return address_of(self.view)

    def part(self, offset: int, byte_length: int) -> HostMemory:
        return HostMemory(self.view[offset : offset + byte_length], self.guarded)

    def copy_from(self, source: HostMemory, layout: Layout) -> None:
        into, out_of = self.view, source.view
        if isinstance(layout, Pages) and _slow_to_copy(self.address - source.address, layout):
            between = memoryview(bytearray(_PAGE + layout.page_bytes))
            between = between[(source.address + _PAGE // 2 - address_of(between)) % _PAGE :]
            for to, origin, size in layout.pieces:
                between[:size] = out_of[origin : origin + size]
                into[to : to + size] = between[:size]
            return
        for to, origin, size in layout.pieces:
            if size < _LONG_COPY_BYTES:
                into[to : to + size] = out_of[origin : origin + size]
            else:
                ctypes.memmove(self.address + to, source.address + origin, size)

    def wait_for_work(self, stream: object) -> None:
        wait_for_stream(stream)

    def describe_for_attach(self) -> Parcel:
        """For a peer that has the kernel copy to and from this process."""
        token = {"tokenAt": str(address_of(_TOKEN)), "token": _TOKEN.hex()}
        return Parcel({"address": str(self.address), **token})


def window_on(address: int, byte_length: int, keep: object) -> memoryview:
    """A view of raw memory, which lives as long as `keep`."""
    window = (ctypes.c_ubyte * byte_length).from_address(address)
    vars(window)["keep"] = keep
    return memoryview(window).cast("B")


def unwritten_bytes(byte_length: int) -> tuple[bytes, HostMemory]:
    """A `bytes` to fill before anybody sees it, as the C API allows. That saves two passes."""
    made: bytes = _api.PyBytes_FromStringAndSize(None, byte_length)
    return made, HostMemory(window_on(address_of(memoryview(made)), byte_length, made))
