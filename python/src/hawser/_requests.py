"""Put, get and atomics as requests to the owner."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ._calls import Calls
from ._copying import copying, scratch
from ._errors import HawserError, violation
from ._frames import consume
from ._layouts import Layout, Pages
from ._link import MIN_IN_PLACE_BYTES, Link, worth_placing
from ._memory import HostMemory, Memory
from ._packets import MAX_PACKET_BYTES, Atomic, Extent, Packet, decode_error, encode_packet
from ._reply_area import AREA_BYTES, FIRST_ID, SLOTS, ReplyArea
from ._waiting import Deadline, Monitor

_MAX_UNANSWERED = 128
_WINDOW_BYTES = 8 << 20
#: A packet has room for this many pages' numbers beside a piece of this size.
_PIECE_BYTES, _MAX_PAGES = MAX_PACKET_BYTES - 4096, 1000
#: GPU memory goes through the host in parts of this size.
_STAGED_BYTES = 16 << 20


class _Request(NamedTuple):
    type: int
    head: bytes
    #: What a put sends, or else where the reply belongs.
    views: Sequence[memoryview]
    byte_length: int

    @property
    def bulky(self) -> bool:
        """Whether its reply is long."""
        return self.type == Packet.GET and self.byte_length >= MIN_IN_PLACE_BYTES


@dataclass(eq=False)
class _Transfer:
    unsent: Iterator[_Request] | None
    deadline: Deadline
    writes: bool
    unanswered: int = 0
    failure: HawserError | None = None
    abandoned: bool = False

    def done(self) -> bool:
        return self.unsent is None and self.unanswered == 0


def _requests(
    put: bool, exposure: int, base: int, local: memoryview, layout: Layout
) -> Iterator[_Request]:
    type = Packet.PUT if put else Packet.GET
    for part in layout.split(_PIECE_BYTES if put else MAX_PACKET_BYTES, _MAX_PAGES):
        if isinstance(part, Pages):
            size = part.page_bytes
            theirs, ours = (part.to, part.origin) if put else (part.origin, part.to)
            views = [local[page * size : (page + 1) * size] for page in ours]
            yield _Request(
                type, Extent(exposure, size, base, theirs).encode(), views, part.byte_length
            )
            continue
        for to, origin, size in part.pieces:
            there, here = (to, origin) if put else (origin, to)
            head = Extent(exposure, size, base + there).encode()
            yield _Request(type, head, [local[here : here + size]], size)


class Requests:
    """Each reply makes room for more requests, so a caller wakes only when its transfer is over."""

    def __init__(self, link: Link, monitor: Monitor, calls: Calls) -> None:
        self.area: ReplyArea | None = None
        self._may_have_area = link.local and "reply-area" in link.features
        self._free_slots = list(range(SLOTS))
        self._calls = calls
        self._link = link
        self._monitor = monitor
        #: Those with requests to send. They take turns.
        self._turns: deque[_Transfer] = deque()
        self._pending: dict[int, tuple[_Transfer, _Request]] = {}
        self._landing: _Transfer | None = None
        self._bytes = self._bulk = self._abandoned_writes = self._last_id = 0

    async def move(
        self, put: bool, exposure: int, base: int, local: Memory, layout: Layout, deadline: Deadline
    ) -> None:
        """The layout's remote offsets count from `base`."""
        if self._may_have_area and not put and layout.byte_length > MAX_PACKET_BYTES:
            await self._find_area(deadline)
        if isinstance(local, HostMemory):
            await self._run(_requests(put, exposure, base, local.view, layout), deadline, put)
            return
        staged = scratch(min(layout.byte_length, _STAGED_BYTES))
        for part in layout.split(_STAGED_BYTES, layout.byte_length):
            inward, outward = part.halves()
            if put:
                await copying(staged, local, inward)
            await self.move(put, exposure, base, staged, outward if put else inward, deadline)
            if not put:
                await copying(local, staged, outward)

    async def atomic(self, atomic: Atomic, deadline: Deadline) -> bytes:
        word = memoryview(bytearray(len(atomic.value)))
        request = _Request(Packet.ATOMIC, atomic.encode(), [word], len(word))
        await self._run(iter([request]), deadline, True)
        return bytes(word)

    async def drained(self, deadline: Deadline) -> None:
        """A write that was given up may still land, but not behind what the program does next."""
        if self._abandoned_writes:
            with self._monitor:
                await self._monitor.wait(lambda: self._abandoned_writes == 0, deadline)

    def in_bulk(self) -> bool:
        return self._bytes >= MAX_PACKET_BYTES

    def place_for(self, id: int, type: int, byte_length: int) -> Sequence[memoryview] | None:
        if type != Packet.REPLY or id not in self._pending:
            return None
        transfer, request = self._pending[id]
        if request.type != Packet.GET or request.byte_length != byte_length or id >= FIRST_ID:
            return None
        if transfer.abandoned or not worth_placing(request.views, byte_length):
            return None
        self._landing = transfer
        return request.views

    def on_landed(self, id: int) -> None:
        self._landing = None
        self._retire(id)
        self._send()

    def on_reply(self, id: int, body: memoryview) -> None:
        transfer, request = self._retire(id)
        if len(body) != (
            0 if request.type == Packet.PUT or id >= FIRST_ID else request.byte_length
        ):
            # The waiter must find the connection's error, and not a transfer that is done.
            transfer.unanswered += 1
            raise violation("an answer of the wrong length")
        if self.area is not None and id >= FIRST_ID:
            body = self.area.slot(id, request.byte_length)
        consume(deque(request.views), len(body), body)
        self._send()

    def on_refusal(self, id: int, body: memoryview) -> None:
        transfer, _ = self._retire(id)
        transfer.failure, transfer.unsent = decode_error(body), None
        self._send()

    async def _find_area(self, deadline: Deadline) -> None:
        """Without one, the socket serves."""
        try:
            answer = await self._calls.request("reply-area", {}, deadline)
            # Another thread's is the same memory.
            self.area = ReplyArea.open(answer)
        except HawserError as failure:
            if failure.code not in ("HAWSER_UNSUPPORTED", "HAWSER_NO_RESOURCE", "HAWSER_PROTOCOL"):
                raise
        self._may_have_area = False

    async def _run(self, requests: Iterator[_Request], deadline: Deadline, writes: bool) -> None:
        monitor, transfer = self._monitor, _Transfer(requests, deadline, writes)
        await self.drained(deadline)
        with monitor:
            monitor.check()
            self._turns.append(transfer)
            try:
                self._send()
                await monitor.wait(transfer.done, deadline)
            except BaseException:
                self._abandon(transfer)
                raise
        if transfer.failure is not None:
            raise transfer.failure.again()

    def _send(self) -> None:
        """Waits until half of the window is free, so that many requests share one write."""
        window = _WINDOW_BYTES if self.area is None else AREA_BYTES
        if 2 * len(self._pending) > _MAX_UNANSWERED or 2 * self._bytes > window:
            return
        frames = []
        while self._turns and len(self._pending) < _MAX_UNANSWERED and self._bytes < window:
            transfer = self._turns.popleft()
            request = next(transfer.unsent, None) if transfer.unsent else None
            if request is None:
                transfer.unsent = None
                continue
            self._turns.append(transfer)
            id = self._last_id = (self._last_id + 1) % FIRST_ID
            if request.bulky and self.area is not None and self._free_slots:
                id = FIRST_ID + self._free_slots.pop()
            self._pending[id] = transfer, request
            self._count(id, transfer, request, 1)
            if request.type == Packet.PUT:
                self._link.lend(request.type, id, request.head, request.views)
            else:
                frames.append(encode_packet(request.type, id, request.head))
        if frames:
            self._link.write(b"".join(frames))

    def _count(self, id: int, transfer: _Transfer, request: _Request, change: int) -> None:
        transfer.unanswered += change
        self._bytes += change * request.byte_length
        if request.bulky and id < FIRST_ID:
            self._bulk += change
            self._link.expects_bulk = self._bulk > 0

    def _retire(self, id: int) -> tuple[_Transfer, _Request]:
        if id not in self._pending:
            raise violation("an answer to no request")
        transfer, request = self._pending.pop(id)
        self._count(id, transfer, request, -1)
        if id >= FIRST_ID:
            self._free_slots.append(id - FIRST_ID)
        if transfer.abandoned and transfer.writes:
            self._abandoned_writes -= 1
        if transfer.deadline.patient:
            transfer.deadline.grace()
        return transfer, request

    def _abandon(self, transfer: _Transfer) -> None:
        """Gives the caller's memory back at once. Late answers are dropped."""
        transfer.abandoned, transfer.unsent = True, None
        for id, (owner, request) in self._pending.items():
            if owner is transfer:
                self._pending[id] = owner, request._replace(views=())
                self._abandoned_writes += transfer.writes
        if self._landing is transfer:
            self._link.parser.divert()
        if transfer.writes:
            self._link.writes.own()
