"""The packets that frames carry. docs/protocol.md gives their meaning."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ._errors import HawserError, error, violation
from ._frames import HEADER, PACKET, PACKET_HEAD, encode_frame

MAX_PACKET_BYTES = 256 << 10
#: What holding a message costs the receiver, beyond its bytes.
MESSAGE_OVERHEAD = 128

_ENVELOPE = struct.Struct("<IIdB")
_EXTENT = struct.Struct("<IIdI")
_ATOMIC = struct.Struct("<IId")

Packet = IntEnum(
    "Packet",
    "MESSAGE ENVELOPE FRAGMENT FINISH CANCEL CREDIT BLOCKED FLUSH FLUSHED "
    "PUT GET ATOMIC REPLY REFUSAL",
)
EAGER, MEDIUM, LONG_CTS, LONG_READ, RUNTING_READ = range(5)
_WITHDRAWABLE = 0x80
ADD, SWAP, AND, OR, XOR, COMPARE_SWAP = range(6)


def encode_packet(type: int, word: int, *parts: bytes | memoryview) -> bytes:
    return encode_frame(PACKET, PACKET_HEAD.pack(word, type), *parts)


def encode_head(type: int, word: int, byte_length: int) -> bytes:
    """What goes before a body of that length."""
    return HEADER.pack(PACKET_HEAD.size + byte_length, PACKET, 0) + PACKET_HEAD.pack(word, type)


def encode_error(failure: HawserError) -> bytes:
    return f"{failure.code} {failure}".encode()[:256]


def decode_error(body: memoryview) -> HawserError:
    code, _, message = bytes(body).decode(errors="replace").partition(" ")
    return error(code, message)


def attachment_exposure(id: int) -> int:
    return id * 2


def message_exposure(id: int) -> int:
    return id * 2 + 1


def _whole(number: float) -> int:
    if not (number.is_integer() and 0 <= number < 2**53):
        raise violation("an impossible offset or length")
    return int(number)


class Envelope(NamedTuple):
    id: int
    inline: int
    byte_length: int
    protocol: int
    source: str = ""
    #: The sender may take its memory back at any time, and then sends `cancel`.
    withdrawable: bool = False

    def encode(self) -> bytes:
        flags = _WITHDRAWABLE if self.withdrawable else 0
        return _ENVELOPE.pack(*self[:3], self.protocol | flags) + self.source.encode()

    @classmethod
    def decode(cls, body: memoryview) -> Envelope:
        id, inline, length, flags = _ENVELOPE.unpack_from(body)
        protocol = flags & ~_WITHDRAWABLE
        sound = id != 0 and inline <= length if protocol >= LONG_CTS else inline == length
        if protocol > RUNTING_READ or id >= 2**31 or not sound:
            raise violation("a malformed envelope")
        source = bytes(body[_ENVELOPE.size :]).decode()
        return cls(id, inline, _whole(length), protocol, source, flags != protocol)


class Extent(NamedTuple):
    """The owner's side of a put or get. With no pages there is one piece."""

    exposure: int
    piece_bytes: int
    offset: int
    pages: Sequence[int] = ()

    @property
    def byte_length(self) -> int:
        return self.piece_bytes * (len(self.pages) or 1)

    @property
    def end(self) -> int:
        return self.offset + self.piece_bytes * (max(self.pages, default=0) + 1)

    def encode(self) -> bytes:
        count = len(self.pages)
        return _EXTENT.pack(*self[:3], count) + struct.pack(f"<{count}I", *self.pages)

    @classmethod
    def decode(cls, body: memoryview) -> tuple[Extent, memoryview]:
        """Also gives the bytes that follow."""
        exposure, piece_bytes, offset, count = _EXTENT.unpack_from(body)
        if piece_bytes == 0:
            raise violation("a request for no bytes")
        pages = struct.unpack_from(f"<{count}I", body, _EXTENT.size)
        return cls(exposure, piece_bytes, _whole(offset), pages), body[_EXTENT.size + 4 * count :]


class Atomic(NamedTuple):
    exposure: int
    operation: int
    offset: int
    value: bytes
    expected: bytes

    def encode(self) -> bytes:
        return _ATOMIC.pack(*self[:3]) + self.value + self.expected

    @classmethod
    def decode(cls, body: memoryview) -> Atomic:
        exposure, operation, offset = _ATOMIC.unpack_from(body)
        words = bytes(body[_ATOMIC.size :])
        if len(words) not in (8, 16) or operation > COMPARE_SWAP:
            raise violation("a malformed atomic")
        width = len(words) // 2
        return cls(exposure, operation, _whole(offset), words[:width], words[width:])
