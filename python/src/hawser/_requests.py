"""Put, get and atomics as requests to the owner."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ._errors import HawserError, error, violation
from ._link import Link
from ._memory import HostMemory, Memory
from ._packets import MAX_PACKET_BYTES, Atomic, Extent, Packet, decode_error, encode_packet
from ._waiting import Deadline, Monitor

_MAX_UNANSWERED = 16
_PIECE_BYTES = MAX_PACKET_BYTES - 64

#: A packet's type and parts, and where its reply belongs.
_Request = tuple[int, list[bytes | memoryview], Memory | None]


@dataclass
class _Transfer:
    deadline: Deadline
    unanswered: int = 0
    failure: HawserError | None = None
    abandoned: bool = False


def _pieces(memory: Memory) -> Iterator[tuple[int, Memory]]:
    for start in range(0, memory.byte_length, _PIECE_BYTES):
        yield start, memory.part(start, min(_PIECE_BYTES, memory.byte_length - start))


class Requests:
    def __init__(self, link: Link, monitor: Monitor, fail: Callable[[HawserError], None]) -> None:
        self._link = link
        self._monitor = monitor
        self._fail = fail
        self._pending: dict[int, tuple[_Transfer, Memory | None]] = {}
        self._last_id = 0

    def get(self, exposure: int, offset: int, target: Memory, deadline: Deadline) -> None:
        requests: Iterable[_Request] = (
            (Packet.GET, [Extent(exposure, piece.byte_length, offset + at).encode()], piece)
            for at, piece in _pieces(target)
        )
        self._run(requests, deadline, writes=False)

    def put(self, exposure: int, offset: int, source: Memory, deadline: Deadline) -> None:
        requests: Iterable[_Request] = (
            (
                Packet.PUT,
                [Extent(exposure, piece.byte_length, offset + at).encode(), piece.on_host()],
                None,
            )
            for at, piece in _pieces(source)
        )
        self._run(requests, deadline, writes=True)

    def atomic(self, atomic: Atomic, deadline: Deadline) -> int:
        word = memoryview(bytearray(len(atomic.value)))
        self._run([(Packet.ATOMIC, [atomic.encode()], HostMemory(word))], deadline, writes=True)
        return int.from_bytes(word, "little", signed=True)

    def on_reply(self, id: int, body: memoryview) -> None:
        transfer, target = self._retire(id)
        if len(body) != (target.byte_length if target else 0):
            raise violation("an answer of the wrong length")
        try:
            if target is not None and not transfer.abandoned:
                target.fill(HostMemory(body))
        except HawserError as failure:
            transfer.failure = failure.again()
        transfer.unanswered -= 1

    def on_refusal(self, id: int, body: memoryview) -> None:
        transfer, _ = self._retire(id)
        transfer.failure = decode_error(body)
        transfer.unanswered -= 1

    def _retire(self, id: int) -> tuple[_Transfer, Memory | None]:
        if id not in self._pending:
            raise violation("an answer to no request")
        transfer, target = self._pending.pop(id)
        if transfer.deadline.patient:
            transfer.deadline.grace()
        return transfer, target

    def _run(self, requests: Iterable[_Request], deadline: Deadline, writes: bool) -> None:
        monitor, transfer = self._monitor, _Transfer(deadline)
        with monitor:
            try:
                for type, parts, target in requests:
                    monitor.wait(lambda: len(self._pending) < _MAX_UNANSWERED, deadline)
                    monitor.check()
                    if transfer.failure is not None:
                        break
                    self._last_id = (self._last_id + 1) % 2**32
                    self._pending[self._last_id] = transfer, target
                    transfer.unanswered += 1
                    self._link.write(encode_packet(type, self._last_id, *parts))
                monitor.wait(lambda: transfer.unanswered == 0, deadline)
            except TimeoutError:
                if writes:
                    self._drain(transfer)
                raise
            finally:
                transfer.abandoned = True
        if transfer.failure is not None:
            raise transfer.failure.again()

    def _drain(self, transfer: _Transfer) -> None:
        """A write that has left must not land behind whatever the caller does next."""
        transfer.deadline.grace()
        try:
            self._monitor.wait(lambda: transfer.unanswered == 0, transfer.deadline)
        except TimeoutError as late:
            message = f"{late} It had started and did not drain, so the peer was closed."
            self._fail(error("PEER_LOST", message))
