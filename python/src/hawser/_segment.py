"""Anonymous shared memory."""

from __future__ import annotations

import bisect
import ctypes
import fcntl
import mmap
import os
import stat
import threading
import weakref
from functools import partial
from typing import Any

from ._errors import error, from_system, violation
from ._janitor import after_collection
from ._memory import HostMemory, window_on
from ._system import Descriptor, checked, libc

_MAP_FIXED = 0x10
_PRIVATE = mmap.MAP_PRIVATE | 0x4000  # MAP_NORESERVE
_HUGE_PAGE = 2 << 20
_MADV_HUGEPAGE = 14
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _GET_SEALS = 1033, 1034
_SEAL_SEAL, _SEAL_SHRINK, _SEAL_GROW = 1, 2, 4

# The mmap module can neither map in place nor do without a descriptor of its own.
libc.mmap.restype = ctypes.c_ssize_t
libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long]
libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
libc.madvise.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]

_by_address: weakref.WeakValueDictionary[int, Segment] = weakref.WeakValueDictionary()
#: In order.
_addresses: list[int] = []
_listing = threading.RLock()


def _unmap(address: int, span: int) -> None:
    with _listing:
        del _addresses[bisect.bisect_left(_addresses, address)]
    libc.munmap(address, span)


def _forked() -> None:
    global _listing
    _listing = threading.RLock()


os.register_at_fork(after_in_child=_forked)


def map_file(
    descriptor: Descriptor, span: int, flags: int, writable: bool = True, at: int = 0
) -> int:
    protection = mmap.PROT_READ | (mmap.PROT_WRITE if writable else 0)
    try:
        address = checked(libc.mmap(at, span, protection, flags, descriptor.number, 0))
    except OSError as cause:
        raise from_system(cause, "UNSUPPORTED", "map the region") from cause
    if span >= _HUGE_PAGE:
        libc.madvise(address, span, _MADV_HUGEPAGE)
    return address


class Segment:
    """A mapping. Every view holds it, so it is unmapped only once nothing can touch it."""

    def __init__(self, descriptor: Descriptor, byte_length: int, shared: bool) -> None:
        self.descriptor = descriptor
        self.byte_length = byte_length
        #: Lives as long as the mapping.
        self.keep: object = None
        #: It was allocated here.
        self.own = False
        #: Whether stores reach the other processes.
        self.shared = shared
        #: A second mapping, by which GPUs reach it.
        self.pinned: Any = None
        status = os.fstat(descriptor.number)
        #: The same for every mapping of these pages.
        self.identity = status.st_dev, status.st_ino
        self._span = max(byte_length, 1)
        self.address = map_file(descriptor, self._span, mmap.MAP_SHARED if shared else _PRIVATE)
        _by_address[self.address] = self
        with _listing:
            bisect.insort(_addresses, self.address)
        after_collection(self, partial(_unmap, self.address, self._span))

    @classmethod
    def create(cls, byte_length: int) -> Segment:
        # Pages are found only when touched, and then a shortage is the kernel killing the process.
        limit = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE
        if byte_length > limit:
            message = f"{byte_length} bytes are more than the {limit} that this host has."
            raise error("NO_RESOURCE", f"{message} Ask for less.")
        try:
            file = Descriptor(
                checked(libc.memfd_create(b"hawser", _CLOSE_ON_EXEC | _ALLOW_SEALING))
            )
            os.ftruncate(file.number, byte_length)
            seals = _SEAL_SHRINK | _SEAL_GROW | _SEAL_SEAL
            fcntl.fcntl(file.number, _ADD_SEALS, seals)
        except OSError as cause:
            raise from_system(cause, "NO_RESOURCE", "allocate shared memory") from cause
        segment = cls(file, byte_length, True)
        segment.own = True
        return segment

    @classmethod
    def open(cls, descriptor: Descriptor, byte_length: int, shared: bool) -> Segment:
        """A segment that is short, or that could shrink, would turn a load into SIGBUS."""
        try:
            sealed = fcntl.fcntl(descriptor.number, _GET_SEALS) & _SEAL_SHRINK
        except OSError:
            sealed = 0
        if not sealed or os.fstat(descriptor.number).st_size < byte_length:
            raise violation("a segment that is too short, or could shrink")
        return cls(descriptor, byte_length, shared)

    @classmethod
    def open_file(cls, descriptor: Descriptor, byte_length: int) -> Segment:
        """A file cannot be sealed. Its owner answers for its not shrinking."""
        status = os.fstat(descriptor.number)
        if not stat.S_ISREG(status.st_mode) or status.st_size < byte_length:
            raise error("UNSUPPORTED", "Its file has become shorter since it was mapped.")
        return cls(descriptor, byte_length, False)

    @staticmethod
    def containing(address: int, byte_length: int) -> Segment | None:
        with _listing:
            after = bisect.bisect_right(_addresses, address)
            segment = _by_address.get(_addresses[after - 1]) if after else None
        if segment and address + byte_length <= segment.address + segment.byte_length:
            return segment
        return None

    @staticmethod
    def around(memory: HostMemory) -> Segment | None:
        """The segment of ours that holds all of this memory, if one does."""
        segment = Segment.containing(memory.address, memory.byte_length)
        return segment if segment and segment.own else None

    def memory(self) -> HostMemory:
        return HostMemory(window_on(self.address, self._span, self)[: self.byte_length])

    def isolate(self) -> None:
        """Maps the same pages privately, in place, so that no later store is shared."""
        if self.shared:
            map_file(self.descriptor, self._span, _MAP_FIXED | _PRIVATE, at=self.address)
        self.shared = False
