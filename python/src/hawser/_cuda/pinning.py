"""Host memory that a GPU reaches in place."""

from __future__ import annotations

import mmap
import os
import threading
from ctypes import c_uint64
from functools import partial

from .._errors import HawserError, error, warn
from .._janitor import after_collection
from .._layouts import Layout
from .._memory import HostMemory
from .._segment import Segment, map_file
from .._system import libc
from .device import Device
from .driver import ask, attribute, call

#: Pinning makes pages resident, so only the units that transfers touch are pinned. Each starts at
#: a multiple of this, and the copy engine cannot cross from one into the next.
UNIT_BYTES = 16 << 20
#: Less than this is staged, unless its segment has been pinned before.
_MIN_BYTES = 64 << 10
_MAX_PINNED_BYTES = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE // 2
_PORTABLE_AND_MAPPED, _READ_ONLY = 3, 8
_RANGE_START, _RANGE_SIZE = 11, 12
_POPULATE_READ, _POPULATE_WRITE = 22, 23

_lock = threading.Lock()
_aliases: set[_Alias] = set()


class _Alias:
    """A second, shared mapping of a segment. The first may be private, or be replaced in place."""

    def __init__(self, segment: Segment, device: Device) -> None:
        self.refused = False
        self.pinned_bytes = 0
        self._device = device
        self._writable = segment.shared
        self._size = segment.byte_length
        self.address = map_file(segment.descriptor, self._size, mmap.MAP_SHARED, self._writable)
        #: By number, where each unit that is pinned starts.
        self._units: dict[int, int] = {}

    def cover(self, start: int, layout: Layout, side: int) -> None:
        """The caller holds the lock."""
        if self.pinned_bytes == self._size:
            return
        wanted: set[int] = set()
        for piece in layout.pieces:
            at = start + piece[side]
            wanted.update(range(at // UNIT_BYTES, (at + piece[2] - 1) // UNIT_BYTES + 1))
        for unit in sorted(wanted - self._units.keys()):
            self._pin(unit)

    def drop(self) -> None:
        with _lock:
            _aliases.discard(self)
        with self._device.current():
            for start in self._units.values():
                call("cuMemHostUnregister", start)
        libc.munmap(self.address, self._size)

    def _pin(self, unit: int) -> None:
        start = max(unit * UNIT_BYTES, self.address)
        size = min((unit + 1) * UNIT_BYTES, self.address + self._size) - start
        if size + sum(each.pinned_bytes for each in _aliases) > _MAX_PINNED_BYTES:
            raise error("NO_RESOURCE", "Half of this host's memory is pinned already.")
        # Page faults are most of the work, and inside the driver they would block every thread.
        libc.madvise(start, size, _POPULATE_WRITE if self._writable else _POPULATE_READ)
        flags = _PORTABLE_AND_MAPPED | (0 if self._writable else _READ_ONLY)
        call("cuMemHostRegister_v2", start, size, flags)
        self._units[unit] = start
        self.pinned_bytes += size
        if ask("cuMemHostGetDevicePointer_v2", start, 0) != start:
            self.refused = True
            raise error("UNSUPPORTED", "The GPU sees it at another address.")


def _pinned_by_another(memory: HostMemory) -> bool:
    """As PyTorch's `pin_memory` does."""
    address = memory.address
    try:
        if ask("cuMemHostGetDevicePointer_v2", address, 0) != address:
            return False
        start, size = (attribute(each, address, c_uint64()) for each in (_RANGE_START, _RANGE_SIZE))
    except HawserError:
        return False
    return address + memory.byte_length <= start + size


def reach(memory: HostMemory, layout: Layout, side: int, device: Device) -> int | None:
    """Gives the memory's address for GPUs, unless it must be staged. The device is current.

    `side` is 0 if the memory is the layout's target, and 1 if it is the source.
    """
    address, short = memory.address, layout.byte_length < _MIN_BYTES
    segment = Segment.containing(address, memory.byte_length)
    if segment is None:
        return address if not short and _pinned_by_another(memory) else None
    # A view of a peer's memory turns private when its key ends, and an alias would not.
    if not (segment.own or memory.guarded) or (short and segment.pinned is None):
        return None
    try:
        with _lock:
            if segment.pinned is None:
                segment.pinned = _Alias(segment, device)
                _aliases.add(segment.pinned)
                after_collection(segment, partial(_Alias.drop, segment.pinned))
            alias: _Alias = segment.pinned
            start = alias.address + address - segment.address
            if alias.refused:
                return None
            alias.cover(start, layout, side)
        return start
    except HawserError as failure:
        warn(f"Host memory cannot be pinned, so it is staged for the GPU. {failure}")
        return None
