"""Copies between any two places in this process."""

from __future__ import annotations

from ._cuda.copying import copy_with_gpu
from ._layouts import Layout, overlaps, whole
from ._memory import HostMemory, Memory
from ._running import Work
from ._segment import Segment

#: From here on a copy is kept off an event loop.
_LONG_COPY_BYTES = 256 << 10
_MANY_PIECES = 256


def scratch(byte_length: int) -> HostMemory:
    return HostMemory(memoryview(bytearray(byte_length)))


def _position(memory: Memory) -> tuple[object, int]:
    """The same for the same bytes, through whichever mapping."""
    address = memory.address
    segment = Segment.containing(address, memory.byte_length) if memory.kind == "host" else None
    return (segment.identity, address - segment.address) if segment else (memory.kind, address)


def _overlap(target: Memory, source: Memory, layout: Layout) -> bool:
    if target.kind != source.kind:
        return False
    (space, to), (other, origin) = _position(target), _position(source)
    near = space == other and -target.byte_length < to - origin < source.byte_length
    return near and overlaps(layout, to - origin)


def _copy_apart(target: Memory, source: Memory, layout: Layout, stream: object) -> None:
    if isinstance(target, HostMemory) and isinstance(source, HostMemory):
        target.wait_for_work(stream)
        target.copy_from(source, layout)
    else:
        copy_with_gpu(target, source, layout, stream)


def copy(target: Memory, source: Memory, layout: Layout, stream: object = None) -> None:
    """As if all of the source were read first. It follows the work that is queued on `stream`."""
    if layout.byte_length == 0:
        return
    if _overlap(target, source, layout):
        between, (inward, outward) = scratch(layout.byte_length), layout.halves()
        _copy_apart(between, source, inward, stream)
        _copy_apart(target, between, outward, None)
    else:
        _copy_apart(target, source, layout, stream)


def is_quick(target: Memory, source: Memory, layout: Layout) -> bool:
    short = layout.byte_length < _LONG_COPY_BYTES and layout.length < _MANY_PIECES
    return layout.byte_length == 0 or (short and target.kind == source.kind == "host")


async def copying(target: Memory, source: Memory, layout: Layout) -> None:
    if is_quick(target, source, layout):
        copy(target, source, layout)
    else:
        await Work(copy, target, source, layout)


def on_host(memory: Memory) -> memoryview:
    """Its bytes, which are a copy only where they must be."""
    if isinstance(memory, HostMemory):
        return memory.view
    staged = scratch(memory.byte_length)
    fill(staged, memory)
    return staged.view


def fill(target: Memory, source: Memory) -> None:
    """Copies a source of the same length in."""
    copy(target, source, whole(0, 0, source.byte_length))


async def settled(memory: Memory, stream: object) -> None:
    """Waits for queued work that may touch it."""
    if memory.kind != "host" or stream is not None:
        await Work(memory.wait_for_work, stream)
