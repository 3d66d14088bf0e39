"""A frame is: payload length (u32), type (u8), descriptors (u8), two zero bytes, the payload."""

from __future__ import annotations

import struct
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from ._errors import violation
from ._fields import to_json
from ._system import Descriptor

STEP, CALL, ANSWER, WAKE, PACKET = range(1, 6)
MAX_STRANGER_BYTES = 512
MAX_FRAME_BYTES = 1 << 20

_HEADER = struct.Struct("<IBBxx")


class Frame(NamedTuple):
    type: int
    payload: bytes
    descriptors: list[Descriptor]
    #: Some were sent that this process had no room for.
    short: bool


def encode_frame(type: int, *parts: bytes | memoryview, descriptors: int = 0) -> bytes:
    return b"".join((_HEADER.pack(sum(map(len, parts)), type, descriptors), *parts))


def encode_json(type: int, value: object, descriptors: int = 0) -> bytes:
    return encode_frame(type, to_json(value), descriptors=descriptors)


class FrameParser:
    """Cuts a stream into frames."""

    def __init__(self) -> None:
        #: Until the peer has proved the secret, it may send only tiny steps, and no descriptors.
        self.trusted = False
        self._bytes = bytearray()
        self._passed: deque[list[Descriptor]] = deque()

    def feed(self, data: bytes | memoryview, descriptors: Iterable[int] | None = None) -> None:
        self._bytes += data
        if descriptors is not None:
            self._passed.append([Descriptor(number) for number in descriptors])

    def next(self) -> Frame | None:
        frame = self._cut()
        if frame is None and len(self._passed) > 1:
            raise violation("descriptors that belong to no frame")
        if frame is not None and not self.trusted and (frame.type != STEP or frame.descriptors):
            raise violation("more than steps before its proof")
        return frame

    def _cut(self) -> Frame | None:
        if len(self._bytes) < _HEADER.size:
            return None
        length, type, count = _HEADER.unpack_from(self._bytes)
        if length > (MAX_FRAME_BYTES if self.trusted else MAX_STRANGER_BYTES):
            raise violation("a frame that is too long, or not one of Hawser")
        end = _HEADER.size + length
        if len(self._bytes) < end:
            return None
        payload = memoryview(self._bytes)[_HEADER.size : end].tobytes()
        del self._bytes[:end]
        descriptors = self._passed.popleft() if count and self._passed else []
        return Frame(type, payload, descriptors, len(descriptors) < count)
