"""A frame is: payload length (u32), type (u8), descriptors (u8), two zero bytes, the payload."""

from __future__ import annotations

import struct
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ._errors import violation
from ._fields import to_json
from ._system import Descriptor

STEP, CALL, ANSWER, WAKE, PACKET = range(1, 6)
MAX_STRANGER_BYTES = 512
MAX_FRAME_BYTES = 1 << 20

#: Not on the wire: the head of a packet whose body has gone straight to its place.
LANDED = 256

HEADER = struct.Struct("<IBBxx")
#: A packet's word and type.
PACKET_HEAD = struct.Struct("<IBxxx")
_BODY_AT = HEADER.size + PACKET_HEAD.size


class Frame(NamedTuple):
    type: int
    payload: bytes
    descriptors: list[Descriptor]
    #: Some were sent that this process had no room for.
    short: bool


def encode_frame(type: int, *parts: bytes | memoryview, descriptors: int = 0) -> bytes:
    return b"".join((HEADER.pack(sum(map(len, parts)), type, descriptors), *parts))


def encode_json(type: int, value: object, descriptors: int = 0) -> bytes:
    return encode_frame(type, to_json(value), descriptors=descriptors)


def consume(views: deque[memoryview], count: int, data: memoryview | None = None) -> int:
    """Takes up to so many bytes off the front, filling them from `data`. Gives how many."""
    done = 0
    while views and done < count:
        view = views.popleft()
        if len(view) > count - done:
            views.appendleft(view[count - done :])
            view = view[: count - done]
        if data is not None:
            view[:] = data[done : done + len(view)]
        done += len(view)
    return done


class FrameParser:
    """Cuts a stream into frames."""

    def __init__(self) -> None:
        #: Until the peer has proved the secret, it may send only tiny steps, and no descriptors.
        self.trusted = False
        self._bytes = bytearray()
        self._passed: deque[list[Descriptor]] = deque()
        #: Given a packet's word, type and length, it may say where the body belongs.
        self.place: Callable[[int, int, int], Sequence[memoryview] | None] | None = None
        #: Where the next bytes of the stream go. The reader fills these itself, ahead of `feed`.
        self.landing: deque[memoryview] = deque()
        #: How many bytes the frame that has begun still lacks, unless it is landing.
        self.missing = 0
        self._landed: Frame | None = None

    @property
    def buffered(self) -> int:
        return len(self._bytes)

    def take(self, count: int) -> bytes:
        """Bytes that come ahead of the frames."""
        taken = bytes(self._bytes[:count])
        del self._bytes[:count]
        return taken

    def divert(self) -> None:
        """The rest of the packet that is landing goes nowhere."""
        if self.landing:
            self.landing = deque([memoryview(bytearray(sum(map(len, self.landing))))])

    def feed(self, data: bytes | memoryview, descriptors: Iterable[int] | None = None) -> None:
        self._bytes += data
        if descriptors is not None:
            self._passed.append([Descriptor(number) for number in descriptors])

    def next(self) -> Frame | None:
        frame = self._cut()
        if self._passed and not self.trusted:
            raise violation("descriptors before its proof")
        if frame is None and len(self._passed) > 1:
            raise violation("descriptors that belong to no frame")
        if frame is not None and not self.trusted and (frame.type != STEP or frame.descriptors):
            raise violation("more than steps before its proof")
        return frame

    def _cut(self) -> Frame | None:
        self.missing = 0
        if self._landed is not None:
            if self.landing:
                return None
            frame, self._landed = self._landed, None
            return frame
        if len(self._bytes) < HEADER.size:
            return None
        length, type, count = HEADER.unpack_from(self._bytes)
        if length > (MAX_FRAME_BYTES if self.trusted else MAX_STRANGER_BYTES):
            raise violation("a frame that is too long, or not one of Hawser")
        end = HEADER.size + length
        if len(self._bytes) < end:
            if not (type == PACKET and count == 0 and self._land(end)):
                self.missing = end - len(self._bytes)
            return None
        payload = memoryview(self._bytes)[HEADER.size : end].tobytes()
        del self._bytes[:end]
        descriptors = self._passed.popleft() if count and self._passed else []
        return Frame(type, payload, descriptors, len(descriptors) < count)

    def _land(self, end: int) -> bool:
        if self.place is None or len(self._bytes) < _BODY_AT:
            return False
        word, type = PACKET_HEAD.unpack_from(self._bytes, HEADER.size)
        views = self.place(word, type, end - _BODY_AT)
        if views is None:
            return False
        begun, self._bytes = memoryview(self._bytes), bytearray()
        self._landed = Frame(LANDED, bytes(begun[HEADER.size : _BODY_AT]), [], False)
        self.landing = deque(views)
        consume(self.landing, len(begun) - _BODY_AT, begun[_BODY_AT:])
        return True
