from __future__ import annotations

import contextlib
from collections import OrderedDict
from dataclasses import dataclass

from ._copying import on_host
from ._errors import HawserError, violation
from ._link import Link
from ._memory import HostMemory, Memory
from ._packets import (
    LONG_CTS,
    MAX_PACKET_BYTES,
    MEDIUM,
    MESSAGE_OVERHEAD,
    Envelope,
    Packet,
    decode_error,
    encode_packet,
    message_exposure,
)
from ._responder import Exposure
from ._running import Work
from ._waiting import Deadline, Monitor

_MAX_INLINE_BYTES = 4 << 20


@dataclass(eq=False)
class _Outgoing:
    #: Until it is written.
    source: Memory | None
    tag: int
    synchronous: bool
    number: int = 0
    #: 0 if no `finish` will come.
    id: int = 0
    finished: bool = False
    failure: HawserError | None = None

    def done(self) -> bool:
        return self.source is None and (self.id == 0 or self.finished)


class Outbox:
    """Sends one peer's messages in order, within its credit."""

    def __init__(
        self, link: Link, monitor: Monitor, window: int, exposures: dict[int, Exposure]
    ) -> None:
        #: After the peer's orderly close, how many of our messages it had got.
        self.peer_received = -1
        self._link = link
        self._monitor = monitor
        self._exposures = exposures
        self._credit = window
        self._said_blocked = False
        self._inline_limit = min(window // 2, _MAX_INLINE_BYTES)
        self._count = self._queued = self._last_id = self._flushes = self._flushed = 0
        #: An ordered set, of those that wait for credit.
        self._queue: OrderedDict[_Outgoing, None] = OrderedDict()
        #: By id, those that wait for the peer's `finish`.
        self._unfinished: dict[int, _Outgoing] = {}

    async def send(self, source: Memory, tag: int, synchronous: bool, deadline: Deadline) -> None:
        if source.kind != "host" and source.byte_length <= self._inline_limit:
            source = HostMemory(await Work(on_host, source))
        monitor, message = self._monitor, _Outgoing(source, tag, synchronous)
        with monitor:
            monitor.check()
            self._enqueue(message)
            try:
                if not message.done():
                    await monitor.wait(message.done, deadline)
            except BaseException as cause:
                self._withdraw(message)
                if not (isinstance(cause, TimeoutError) and message.id):
                    raise
                # It may have been received after all.
                deadline.grace()
                with contextlib.suppress(HawserError):
                    await monitor.wait(message.done, deadline)
                if not message.finished or message.failure is not None:
                    raise
        if message.failure is not None:
            raise message.failure.again()

    def post(self, data: bytes, tag: int) -> None:
        """Never waits, so the reading thread may call it. The caller holds the monitor."""
        self._enqueue(_Outgoing(HostMemory(memoryview(data)), tag, False))

    async def flush(self, deadline: Deadline) -> None:
        monitor = self._monitor
        with monitor:
            if last := next(reversed(self._queue), None):
                await monitor.wait(lambda: self._has_left(last), deadline)
            ours, count = self._ask_for_flush(), self._count
            # A peer may well close on our last message, before it has seen the flush.
            await monitor.wait(
                lambda: self._flushed >= ours or self.peer_received >= count, deadline
            )

    async def round_trip(self, deadline: Deadline) -> None:
        """Returns only if the peer still held to the connection after this call began."""
        with self._monitor:
            ours = self._ask_for_flush()
            await self._monitor.wait(lambda: self._flushed >= ours, deadline)

    def on_credit(self, credit: int, _: memoryview) -> None:
        self._credit += credit
        self._said_blocked = False
        self._write_queued()

    def on_flushed(self, _: int, __: memoryview) -> None:
        self._flushed += 1
        if self._flushed > self._flushes:
            raise violation("an answer to no flush")

    def on_finish(self, id: int, body: memoryview) -> None:
        if id not in self._unfinished:
            raise violation("an answer to no message")
        message = self._unfinished.pop(id)
        message.finished, message.failure = True, decode_error(body) if body else None
        self._exposures.pop(message_exposure(id), None)

    def _enqueue(self, message: _Outgoing) -> None:
        message.number = self._queued = self._queued + 1
        self._queue[message] = None
        self._write_queued()

    def _has_left(self, message: _Outgoing) -> bool:
        """Whether it is out of the queue, with all before it."""
        return not self._queue or next(iter(self._queue)).number > message.number

    def _write_queued(self) -> None:
        while self._queue and self._monitor.error is None:
            message = next(iter(self._queue))
            source = message.source
            assert source is not None
            short = isinstance(source, HostMemory) and source.byte_length <= self._inline_limit
            if not self._spend((source.byte_length if short else 0) + MESSAGE_OVERHEAD):
                return
            del self._queue[message]
            message.source = None
            self._count += 1
            self._write(message, source, short)

    def _write(self, message: _Outgoing, source: Memory, short: bool) -> None:
        tag, size = message.tag, source.byte_length
        if message.synchronous or not short:
            message.id = self._last_id = self._last_id % 0x7FFF_FFFF + 1
            self._unfinished[message.id] = message
        if not short:
            self._exposures[message_exposure(message.id)] = Exposure(source, False)
            withdrawable = "withdraw" in self._link.features
            envelope = Envelope(message.id, 0, size, LONG_CTS, "control", withdrawable)
            self._link.write(_encode(tag, envelope, memoryview(b"")))
        elif message.id != 0 or size > MAX_PACKET_BYTES:
            self._link.write(
                _encode(tag, Envelope(message.id, size, size, MEDIUM), on_host(source))
            )
        else:
            self._link.write(encode_packet(Packet.MESSAGE, tag, on_host(source)))

    def _withdraw(self, message: _Outgoing) -> None:
        if message in self._queue:
            del self._queue[message]
            self._said_blocked = False
            self._write_queued()
            self._monitor.notify()
        elif message.id != 0 and not message.finished:
            # Whatever the receiver still asks for is refused, so it gets no changed bytes.
            self._exposures.pop(message_exposure(message.id), None)
            self._link.writes.own()
            self._link.write(encode_packet(Packet.CANCEL, message.id))

    def _spend(self, cost: int) -> bool:
        if self._credit >= cost:
            self._credit -= cost
            return True
        if not self._said_blocked:
            self._said_blocked = True
            self._link.write(encode_packet(Packet.BLOCKED, cost))
        return False

    def _ask_for_flush(self) -> int:
        self._monitor.check()
        self._flushes += 1
        self._link.write(encode_packet(Packet.FLUSH, 0))
        return self._flushes


def _encode(tag: int, envelope: Envelope, inline: memoryview) -> bytes:
    fragments = [
        encode_packet(Packet.FRAGMENT, 0, inline[start : start + MAX_PACKET_BYTES])
        for start in range(0, len(inline), MAX_PACKET_BYTES)
    ]
    return b"".join([encode_packet(Packet.ENVELOPE, tag, envelope.encode()), *fragments])
