"""Makes a link to one path or port, as far as the first frame."""

from __future__ import annotations

import contextlib
import errno
import os
import secrets
import select
import socket
import struct
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from .._link import Link
from .._running import Lookup, Pause, Ready
from .._waiting import Deadline
from .preamble import (
    PREAMBLE_BYTES,
    TICKET_BYTES,
    WATCH,
    WATCHED,
    check_preamble,
    encode_preamble,
    secure,
    tune,
)
from .socket_file import shortened

#: For each address but the last.
_SECONDS_PER_HOST = 2.0
_RESET_AT_CLOSE, _END_AT_CLOSE = struct.pack("ii", 1, 0), struct.pack("ii", 0, 0)


@contextlib.contextmanager
def closing_on_failure(resource: socket.socket | Link) -> Iterator[None]:
    try:
        yield
    except BaseException:
        resource.close()
        raise


async def to_path(path: str, deadline: Deadline) -> Link:
    link = Link(socket.socket(socket.AF_UNIX))
    with closing_on_failure(link), shortened(path) as name:
        while True:
            try:
                link.socket.connect(name)
                return link
            except BlockingIOError:
                # The listener's backlog is full.
                await Pause(min(0.02, deadline.check()))


async def _reach(family: int, place: Any, seconds: float, deadline: Deadline) -> socket.socket:
    connected, end = socket.socket(family), time.monotonic() + seconds
    with closing_on_failure(connected):
        connected.setblocking(False)
        # The kernel may give it the very port that it dials. Only a reset frees that at once.
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_AT_CLOSE)
        code = connected.connect_ex(place)
        poller = select.poll()
        poller.register(connected, select.POLLOUT)
        while code == errno.EINPROGRESS and (left := end - time.monotonic()) > 0:
            await Ready(connected, True, min(left, deadline.check()))
            if poller.poll(0):
                code = connected.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        if code == 0 and connected.getsockname() == connected.getpeername():
            code = errno.ECONNREFUSED
        if code != 0:
            code = errno.ETIMEDOUT if code == errno.EINPROGRESS else code
            raise OSError(code, os.strerror(code))
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _END_AT_CLOSE)
        tune(connected)
    return connected


async def _reach_any(host: str, port: int, last: bool, deadline: Deadline) -> socket.socket:
    *others, final = await Lookup(partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM))
    for family, *_, place in others:
        with contextlib.suppress(OSError):
            return await _reach(family, place, _SECONDS_PER_HOST, deadline)
    return await _reach(final[0], final[4], float("inf") if last else _SECONDS_PER_HOST, deadline)


async def to_port(host: str, port: int, key: str | None, last: bool, deadline: Deadline) -> Link:
    link, tls = Link(await _reach_any(host, port, last, deadline)), key is not None
    with closing_on_failure(link):
        link.write(encode_preamble(WATCHED, tls))
        check_preamble(await link.next_bytes(PREAMBLE_BYTES, deadline), tls, f"{host}:{port}")
        if key is not None:
            await secure(link, [key], False, deadline)
        ticket = secrets.token_bytes(TICKET_BYTES)
        link.write(ticket)
        # Not the name, which may lead to another host the next time.
        there = link.socket.family, link.socket.getpeername()
        link.watch = await _reach(*there, float("inf"), deadline)
        link.watch.sendall(encode_preamble(WATCH, tls) + ticket, socket.MSG_NOSIGNAL)
    return link
