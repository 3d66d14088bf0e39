from __future__ import annotations

import contextlib
from collections import deque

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
from ._waiting import Deadline, Monitor

_MAX_INLINE_BYTES = 4 << 20


class Outbox:
    """Sends one peer's messages, within its credit."""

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
        self._count = self._last_id = self._flushes = self._flushed = 0
        self._posted: deque[tuple[bytes, int]] = deque()
        #: By message id, what the peer's `finish` has said so far.
        self._unfinished: dict[int, list[HawserError | None]] = {}

    def send(self, source: Memory, tag: int, synchronous: bool, deadline: Deadline) -> None:
        long = source.byte_length > self._inline_limit
        inline = memoryview(b"") if long else source.on_host()
        with self._monitor:
            self._await_credit(len(inline) + MESSAGE_OVERHEAD, deadline)
            id = self._write(source if long else None, inline, tag, synchronous)
            if id != 0:
                self._await_finish(id, deadline)

    def post(self, message: bytes, tag: int) -> None:
        """Never waits, so the reading thread may call it. The caller holds the monitor."""
        self._posted.append((message, tag))
        self._write_posted()

    def flush(self, deadline: Deadline) -> None:
        with self._monitor:
            ours, count = self._ask_for_flush(), self._count
            # A peer may well close on our last message, before it has seen the flush.
            self._monitor.wait(
                lambda: self._flushed >= ours or self.peer_received >= count, deadline
            )

    def round_trip(self, deadline: Deadline) -> None:
        """Returns only if the peer still held to the connection after this call began."""
        with self._monitor:
            ours = self._ask_for_flush()
            self._monitor.wait(lambda: self._flushed >= ours, deadline)

    def on_credit(self, credit: int, _: memoryview) -> None:
        self._credit += credit
        self._said_blocked = False
        self._write_posted()

    def on_flushed(self, _: int, __: memoryview) -> None:
        self._flushed += 1
        if self._flushed > self._flushes:
            raise violation("an answer to no flush")

    def on_finish(self, id: int, body: memoryview) -> None:
        if id not in self._unfinished:
            raise violation("an answer to no message")
        self._unfinished.pop(id).append(decode_error(body) if body else None)
        self._exposures.pop(message_exposure(id), None)

    def _write(self, long: Memory | None, inline: memoryview, tag: int, synchronous: bool) -> int:
        """Gives the message's id, or 0 if no `finish` will come."""
        id = 0
        if long is not None or synchronous:
            id = self._last_id = self._last_id % 0x7FFF_FFFF + 1
            self._unfinished[id] = []
        self._count += 1
        if long is not None:
            self._exposures[message_exposure(id)] = Exposure(long, False)
            frames = _encode(tag, Envelope(id, 0, long.byte_length, LONG_CTS, "control"), inline)
        elif id != 0 or len(inline) > MAX_PACKET_BYTES:
            frames = _encode(tag, Envelope(id, len(inline), len(inline), MEDIUM), inline)
        else:
            frames = encode_packet(Packet.MESSAGE, tag, inline)
        self._link.write(frames)
        return id

    def _write_posted(self) -> None:
        while self._posted and self._monitor.error is None:
            message, tag = self._posted[0]
            long = HostMemory(memoryview(message)) if len(message) > self._inline_limit else None
            inline = memoryview(b"" if long else message)
            if not self._spend(len(inline) + MESSAGE_OVERHEAD):
                return
            self._posted.popleft()
            self._write(long, inline, tag, False)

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

    def _await_credit(self, cost: int, deadline: Deadline) -> None:
        self._monitor.check()
        while not self._spend(cost):
            self._monitor.pause(deadline)
            self._monitor.check()

    def _await_finish(self, id: int, deadline: Deadline) -> None:
        outcome = self._unfinished[id]
        try:
            self._monitor.wait(lambda: outcome, deadline)
        except BaseException as cause:
            self._link.write(encode_packet(Packet.CANCEL, id))
            if isinstance(cause, TimeoutError):
                deadline.grace()
                with contextlib.suppress(HawserError):
                    self._monitor.wait(lambda: outcome, deadline)
            # It may have been received after all.
            if outcome != [None] or not isinstance(cause, TimeoutError):
                raise
        finally:
            # Whatever the receiver still asks for is refused, so it gets no changed bytes.
            self._exposures.pop(message_exposure(id), None)
        if outcome[0] is not None:
            raise outcome[0].again()


def _encode(tag: int, envelope: Envelope, inline: memoryview) -> bytes:
    fragments = [
        encode_packet(Packet.FRAGMENT, 0, inline[start : start + MAX_PACKET_BYTES])
        for start in range(0, len(inline), MAX_PACKET_BYTES)
    ]
    return b"".join([encode_packet(Packet.ENVELOPE, tag, envelope.encode()), *fragments])
