"""Serves the peer's put, get and atomic requests. Bounds and access are checked here again."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import NamedTuple

from . import _atomics
from ._arguments import check_range
from ._calls import Calls, Parcel
from ._copying import copy, scratch
from ._errors import HawserError, error, read_only, stale_key, violation
from ._layouts import Layout, Pages, whole
from ._link import Link
from ._memory import HostMemory, Memory
from ._packets import MAX_PACKET_BYTES, Atomic, Extent, Packet, encode_error, encode_packet
from ._reply_area import FIRST_ID, ReplyArea
from ._running import T
from ._waiting import Monitor

_Reply = list[memoryview]


class Exposure(NamedTuple):
    """Local memory that the peer may reach by requests."""

    memory: Memory
    writable: bool


def _halves(extent: Extent) -> tuple[Layout, Layout]:
    """From the exposure, at the extent's offset, into a packet's bytes, and back."""
    if not extent.pages:
        return whole(0, 0, extent.piece_bytes).halves()
    pages = array("I", extent.pages)
    return Pages(extent.piece_bytes, pages, pages).halves()


class Responder:
    def __init__(
        self, link: Link, monitor: Monitor, calls: Calls, on_write: Callable[[], None]
    ) -> None:
        self.area: ReplyArea | None = None
        self.exposures: dict[int, Exposure] = {}
        self._link = link
        self._monitor = monitor
        self._on_write = on_write
        calls.handlers["reply-area"] = self._share_area

    def on_put(self, id: int, body: memoryview) -> None:
        self._serve(id, self._put, body)

    def on_get(self, id: int, body: memoryview) -> None:
        self._serve(id, self._get, body)

    def on_atomic(self, id: int, body: memoryview) -> None:
        self._serve(id, self._atomic, body)

    def _serve(self, id: int, work: Callable[[memoryview], _Reply], body: memoryview) -> None:
        try:
            reply = work(body)
        except HawserError as failure:
            if failure.code == "HAWSER_PROTOCOL":
                raise
            self._link.write(encode_packet(Packet.REFUSAL, id, encode_error(failure)))
            return
        if self.area is not None and id >= FIRST_ID:
            slot, at = self.area.slot(id, MAX_PACKET_BYTES), 0
            for view in reply:
                slot[at : at + len(view)] = view
                at += len(view)
            reply = []
        self._link.lend(Packet.REPLY, id, b"", reply)

    def _share_area(self, _: object) -> Parcel:
        if not self._link.local:
            raise error("UNSUPPORTED", "This link shares no memory.")
        self.area = self.area or ReplyArea.create()
        return Parcel(None, [self.area.segment.descriptor])

    def _reach(self, extent: Extent, written: bool) -> Memory:
        """What lies from the extent's offset to its end."""
        exposure = self.exposures.get(extent.exposure)
        if exposure is None:
            raise (
                error("ABORTED", "The send was withdrawn.") if extent.exposure % 2 else stale_key()
            )
        if written and not exposure.writable:
            raise read_only()
        span = extent.end - extent.offset
        check_range(extent.offset, span, exposure.memory.byte_length)
        return exposure.memory.part(extent.offset, span)

    def _touch(self, memory: Memory, function: Callable[..., T], *arguments: object) -> T:
        """A busy GPU takes long, and an event loop may want the monitor meanwhile."""
        if memory.kind == "host":
            return function(*arguments)
        return self._monitor.released_for(function, *arguments)

    def _put(self, body: memoryview) -> _Reply:
        extent, data = Extent.decode(body)
        if len(data) != extent.byte_length:
            raise violation("a put of the wrong length")
        memory = self._reach(extent, True)
        self._touch(memory, copy, memory, HostMemory(data), _halves(extent)[1])
        self._on_write()
        return []

    def _get(self, body: memoryview) -> _Reply:
        extent, _ = Extent.decode(body)
        if extent.byte_length > MAX_PACKET_BYTES:
            raise violation("a get that no packet can answer")
        memory, size = self._reach(extent, False), extent.piece_bytes
        if isinstance(memory, HostMemory):
            return [memory.view[page * size : (page + 1) * size] for page in extent.pages or (0,)]
        gathered = scratch(extent.byte_length)
        self._touch(memory, copy, gathered, memory, _halves(extent)[0])
        # It may have been revoked or withdrawn meanwhile, and then been written to.
        self._reach(extent, False)
        return [gathered.view]

    def _atomic(self, body: memoryview) -> _Reply:
        atomic = Atomic.decode(body)
        word = self._reach(Extent(atomic.exposure, len(atomic.value), atomic.offset), True)
        before = self._touch(word, _atomics.apply, word, atomic._replace(offset=0))
        self._on_write()
        return [memoryview(before)]
