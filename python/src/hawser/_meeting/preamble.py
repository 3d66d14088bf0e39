"""What a TCP connection starts with, ahead of any frame. docs/protocol.md has the layout."""

from __future__ import annotations

import socket
from collections.abc import Sequence

from .._errors import error, violation
from .._link import Link
from .._waiting import Deadline
from .keys import can_encrypt, no_tls

TLS, DATA, WATCH, WATCHED = 1, 2, 4, 8
PREAMBLE_BYTES = 8
#: A control link and its watch connection both start with the same random bytes.
TICKET_BYTES = 32

_MAGIC, _VERSION = b"HAWSER", 1
_KEEPALIVE = ((socket.TCP_KEEPIDLE, 5), (socket.TCP_KEEPINTVL, 1), (socket.TCP_KEEPCNT, 10))


def tune(connected: socket.socket) -> None:
    connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in _KEEPALIVE:
        connected.setsockopt(socket.IPPROTO_TCP, option, value)


def encode_preamble(purpose: int, tls: bool) -> bytes:
    return _MAGIC + bytes([_VERSION, purpose | (TLS if tls else 0)])


def purpose_of(preamble: bytes, place: str) -> int:
    if len(preamble) < PREAMBLE_BYTES or not preamble.startswith(_MAGIC):
        message = f"What answers at {place} is not Hawser. Check the host and the port."
        raise error("PROTOCOL", message)
    return next((each for each in (WATCH, DATA, WATCHED) if preamble[7] & each), 0)


def check_preamble(preamble: bytes, tls: bool, place: str) -> None:
    purpose_of(preamble, place)
    if preamble[6] != _VERSION:
        message = f"{place} speaks version {preamble[6]} of the TCP protocol, and this side 1."
        raise error("PROTOCOL", f"{message} Install the same release on both.")
    if bool(preamble[7] & TLS) == tls:
        return
    if not can_encrypt():
        raise no_tls(f"{place} requires TLS")
    difference = "does not use TLS, and this side does" if tls else "requires TLS"
    raise error("ACCESS_DENIED", f"{place} {difference}. Give both sides the same key.")


async def secure(link: Link, keys: Sequence[str], listening: bool, deadline: Deadline) -> None:
    from .tls import Cipher

    # They would pass for bytes that came under TLS.
    if link.parser.buffered:
        raise violation("bytes ahead of its TLS handshake")
    cipher = link.cipher = Cipher(keys, listening)
    link.decrypt(b"")
    while not cipher.established:
        await link.read_more(deadline)
