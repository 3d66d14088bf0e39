"""Anonymous shared memory."""

from __future__ import annotations

import ctypes
import fcntl
import mmap
import os
import stat
import weakref
from functools import partial

from ._errors import error, from_system, violation
from ._janitor import after_collection
from ._memory import HostMemory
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

_created: weakref.WeakValueDictionary[int, Segment] = weakref.WeakValueDictionary()


class Segment:
    """A mapping. Every view holds it, so it is unmapped only once nothing can touch it."""

    def __init__(self, descriptor: Descriptor, byte_length: int, shared: bool) -> None:
        self.descriptor = descriptor
        self.byte_length = byte_length
        #: Lives as long as the mapping.
        self.keep: object = None
        self._shared = shared
        self._span = max(byte_length, 1)
        self.address = self._map(None, mmap.MAP_SHARED if shared else _PRIVATE)
        after_collection(self, partial(libc.munmap, self.address, self._span))
        if byte_length >= _HUGE_PAGE:
            libc.madvise(self.address, byte_length, _MADV_HUGEPAGE)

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
        _created[segment.address] = segment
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
    def around(memory: HostMemory) -> Segment | None:
        """The segment of ours that holds all of this memory, if one does."""
        start = memory.address
        for reference in _created.valuerefs():
            segment = reference()
            if segment and 0 <= start - segment.address <= segment.byte_length - memory.byte_length:
                return segment
        return None

    def memory(self) -> HostMemory:
        window = (ctypes.c_ubyte * self._span).from_address(self.address)
        vars(window)["segment"] = self
        return HostMemory(memoryview(window).cast("B")[: self.byte_length])

    def isolate(self) -> None:
        """Maps the same pages privately, in place, so that no later store is shared."""
        if self._shared:
            self._map(self.address, _MAP_FIXED | _PRIVATE)
        self._shared = False

    def _map(self, address: int | None, flags: int) -> int:
        protection = mmap.PROT_READ | mmap.PROT_WRITE
        try:
            return checked(
                libc.mmap(address, self._span, protection, flags, self.descriptor.number, 0)
            )
        except OSError as cause:
            raise from_system(cause, "UNSUPPORTED", "map the region") from cause
