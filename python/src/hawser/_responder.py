"""Serves the peer's put, get and atomic requests. Bounds and access are checked here again."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple

from ._arguments import check_range
from ._errors import HawserError, invalid, read_only, stale_key, violation
from ._link import Link
from ._memory import HostMemory, Memory
from ._packets import (
    MAX_PACKET_BYTES,
    Atomic,
    Extent,
    Packet,
    encode_error,
    encode_packet,
)

_Reply = list[memoryview]

#: In the order of their numbers. Each takes the word, the value and the expected word.
_OPERATIONS: list[Callable[[int, int, int], int]] = [
    lambda word, value, _: word + value,
    lambda word, value, _: value,
    lambda word, value, _: word & value,
    lambda word, value, _: word | value,
    lambda word, value, _: word ^ value,
    lambda word, value, expected: value if word == expected else word,
]

#: Python has no atomic instructions, so requests are atomic only among themselves.
_one_at_a_time = threading.Lock()


class Exposure(NamedTuple):
    """Local memory that the peer may reach by requests."""

    memory: Memory
    writable: bool


class Responder:
    def __init__(self, link: Link) -> None:
        self.exposures: dict[int, Exposure] = {}
        self._link = link

    def on_put(self, id: int, body: memoryview) -> None:
        self._serve(id, self._put, body)

    def on_get(self, id: int, body: memoryview) -> None:
        self._serve(id, self._get, body)

    def on_atomic(self, id: int, body: memoryview) -> None:
        self._serve(id, self._atomic, body)

    def _serve(self, id: int, work: Callable[[memoryview], _Reply], body: memoryview) -> None:
        try:
            answer = encode_packet(Packet.REPLY, id, *work(body))
        except HawserError as failure:
            if failure.code == "HAWSER_PROTOCOL":
                raise
            answer = encode_packet(Packet.REFUSAL, id, encode_error(failure))
        self._link.write(answer)

    def _pieces(self, extent: Extent, written: bool) -> list[Memory]:
        exposure = self.exposures.get(extent.exposure)
        if exposure is None:
            raise stale_key()
        if written and not exposure.writable:
            raise read_only()
        starts = extent.starts
        check_range(min(max(starts), 2**53 - 1), extent.piece_bytes, exposure.memory.byte_length)
        return [exposure.memory.part(start, extent.piece_bytes) for start in starts]

    def _put(self, body: memoryview) -> _Reply:
        extent, data = Extent.decode(body)
        size = extent.piece_bytes
        if len(data) != size * len(extent.starts):
            raise violation("a put of the wrong length")
        for index, piece in enumerate(self._pieces(extent, True)):
            piece.fill(HostMemory(data[index * size : (index + 1) * size]))
        return []

    def _get(self, body: memoryview) -> _Reply:
        extent, _ = Extent.decode(body)
        if extent.piece_bytes * len(extent.starts) > MAX_PACKET_BYTES:
            raise violation("a get that no packet can answer")
        return [piece.on_host() for piece in self._pieces(extent, False)]

    def _atomic(self, body: memoryview) -> _Reply:
        atomic = Atomic.decode(body)
        width = len(atomic.value)
        [word] = self._pieces(Extent(atomic.exposure, width, atomic.offset), True)
        if word.address % width:
            raise invalid(f"A word of {width} bytes must be aligned to that.")
        with _one_at_a_time:
            before = bytes(word.on_host())
            numbers = [int.from_bytes(each, "little") for each in (before, *atomic[3:])]
            after = _OPERATIONS[atomic.operation](*numbers) % (1 << 8 * width)
            if after != numbers[0]:
                word.fill(HostMemory(memoryview(after.to_bytes(width, "little"))))
        return [memoryview(before)]
