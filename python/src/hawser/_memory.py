"""Ranges of memory of any kind."""

from __future__ import annotations

import ctypes
import secrets
from abc import ABC, abstractmethod

from ._calls import Parcel
from ._cuda.device import wait_for_stream

#: From here on, a copy is worth letting go of the GIL for.
_LONG_COPY_BYTES = 256 << 10

#: What a peer reads on trial, to prove that cross-memory attach reaches this very process.
_TOKEN = memoryview(secrets.token_bytes(16))

_api = ctypes.PyDLL(None)
_api.PyBuffer_Release.restype = None


def address_of(view: memoryview) -> int:
    """Unlike ctypes' own `from_buffer`, which is quicker, this takes any view."""
    if not view.readonly and view.nbytes > 0:
        return ctypes.addressof(ctypes.c_char.from_buffer(view))
    description = (ctypes.c_size_t * 16)()  # Room for a Py_buffer, which starts with the pointer.
    _api.PyObject_GetBuffer(ctypes.py_object(view), description, 0)
    address: int = description[0]
    _api.PyBuffer_Release(description)
    return address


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
    def on_host(self) -> memoryview:
        """Its bytes, which are a copy only where they must be."""

    @abstractmethod
    def fill(self, source: Memory) -> None:
        """Copies a source of the same length in."""

    @abstractmethod
    def wait_for_work(self, stream: object) -> None:
        """Waits for queued work that may touch it."""


class HostMemory(Memory):
    kind = name = "host"

    def __init__(self, view: memoryview) -> None:
        self.view = view
        self.byte_length = len(view)
        self.writable = not view.readonly

    @property
    def address(self) -> int:
        return address_of(self.view)

    def part(self, offset: int, byte_length: int) -> HostMemory:
        return HostMemory(self.view[offset : offset + byte_length])

    def on_host(self) -> memoryview:
        return self.view[:]

    def fill(self, source: Memory) -> None:
        view = source.on_host()
        if self.byte_length < _LONG_COPY_BYTES:
            self.view[:] = view
        else:
            ctypes.memmove(self.address, address_of(view), self.byte_length)

    def wait_for_work(self, stream: object) -> None:
        wait_for_stream(stream)

    def describe_for_attach(self) -> Parcel:
        """For a peer that has the kernel copy to and from this process."""
        token = {"tokenAt": str(address_of(_TOKEN)), "token": _TOKEN.hex()}
        return Parcel({"address": str(self.address), **token})
