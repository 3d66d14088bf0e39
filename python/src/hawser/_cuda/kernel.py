"""Launches of the kernel in copy.ptx, which is generated from the source that Node uses."""

from __future__ import annotations

import ctypes
import functools
import pkgutil
import sys
from array import array
from typing import NamedTuple

from .._errors import HawserError, warn
from .._layouts import Layout, Pages, Ranges
from .._memory import window_on
from .device import Device
from .driver import ask, call

_PORTABLE_AND_MAPPED = 3
_MAX_ROWS = 16_384
_ROW_BYTES = 32
#: Longer pieces are cut, so that one of them cannot keep a launch waiting on a single block.
_MAX_PIECE_BYTES = 256 << 10
#: The kernel multiplies by a page's size in 32 bits.
_MAX_PAGE_BYTES = 1 << 30

# The shapes are those of Node's launch-shapes.ts, which gives their reasons.
_WARP, _BLOCKS, _TILE_BYTES = 32, 2048, 16 << 10


class Entries(NamedTuple):
    pages: int
    pieces: int


def pinned_buffer(byte_length: int) -> tuple[int, memoryview]:
    """It is kept until exit."""
    address = ask("cuMemHostAlloc", byte_length, _PORTABLE_AND_MAPPED)
    return address, window_on(address, byte_length, None)


@functools.cache
def entries_on(device: Device) -> Entries | None:
    """The device is current."""
    try:
        module = ask("cuModuleLoadData", pkgutil.get_data(__package__, "copy.ptx"))
    except HawserError as failure:
        warn(f"The GPU refuses the copy kernel, so it gets a copy for each page. {failure}")
        return None
    names = b"copy_pages", b"copy_pieces"
    return Entries(*(ask("cuModuleGetFunction", module, name) for name in names))


def _warps(byte_length: int, bytes_each: int, most: int) -> int:
    return _WARP * min(most, -(-byte_length // (_WARP * bytes_each)))


class Launcher:
    """A table in pinned memory, for one launch at a time."""

    def __init__(self, entries: Entries) -> None:
        self._entries = entries
        self._address, self._table = pinned_buffer(_MAX_ROWS * _ROW_BYTES)
        self._arguments = (ctypes.c_uint64 * 6)()
        start = ctypes.addressof(self._arguments)
        self._pointers = (ctypes.c_void_p * 6)(*range(start, start + 48, 8))

    def copy(self, stream: int, to: int, origin: int, layout: Layout, with_host: bool) -> None:
        """Returns when the bytes are there."""
        if isinstance(layout, Pages) and layout.page_bytes <= _MAX_PAGE_BYTES:
            for part in layout.split(layout.byte_length, _MAX_ROWS):
                assert isinstance(part, Pages)
                self._copy_pages(stream, to, origin, part, with_host)
            return
        rows = [
            (to + there + at, origin + here + at, min(size - at, _MAX_PIECE_BYTES))
            for there, here, size in layout.pieces
            for at in range(0, size, _MAX_PIECE_BYTES)
        ]
        for some in Ranges(rows, layout.byte_length).split(layout.byte_length, _MAX_ROWS):
            self._copy_pieces(stream, some, with_host)

    def _copy_pages(self, stream: int, to: int, origin: int, pages: Pages, with_host: bool) -> None:
        size, count = pages.page_bytes, pages.length
        # numpy, where the program has loaded it, interleaves ten times as fast.
        numpy = sys.modules.get("numpy")
        pairs = (
            numpy.frombuffer(self._table, "I", 2 * count)
            if numpy
            else self._table[: 8 * count].cast("I")
        )
        pairs[0::2], pairs[1::2] = memoryview(pages.to), memoryview(pages.origin)
        threads = _warps(size, 16, 8) if with_host else _warps(size, 128, 4)
        group = (1024 if with_host else 512) // threads
        self._arguments[:] = [self._address, to, origin, size, _TILE_BYTES, count]
        grid = -(-size // _TILE_BYTES), -(-count // group)
        self._launch(self._entries.pages, stream, grid, (threads, group))

    def _copy_pieces(self, stream: int, rows: Ranges, with_host: bool) -> None:
        count, table = rows.length, self._table.cast("Q")
        for column, values in enumerate(zip(*rows.pieces, strict=True)):
            table[column : 4 * count : 4] = memoryview(array("Q", values))
        each = -(-rows.byte_length // count)
        threads = _warps(each, 16 if with_host else 64, 8)
        tiles = min(-(-_BLOCKS // count), -(-each // (threads * 128)))
        self._arguments[:] = [self._address, 0, 0, 0, 0, 0]
        self._launch(self._entries.pieces, stream, (count, tiles), (threads, 1))

    def _launch(
        self, entry: int, stream: int, grid: tuple[int, int], block: tuple[int, int]
    ) -> None:
        call("cuLaunchKernel", entry, *grid, 1, *block, 1, 0, stream, self._pointers, None)
        call("cuStreamSynchronize", stream)
