from __future__ import annotations

import contextlib
import socket
import time
from collections.abc import Callable, Iterator
from functools import partial

from ._capabilities import Address, local_path
from ._errors import HawserError, error, from_system
from ._handshake import prove
from ._link import Link
from ._waiting import Deadline

#: The magic, the version of the TCP protocol, and flags: a control link without TLS.
PREAMBLE = b"HAWSER\x01\x00"
_SECONDS_PER_HOST = 2.0
_LONGEST_RETRY = 0.25
_KEEPALIVE = ((socket.TCP_KEEPIDLE, 5), (socket.TCP_KEEPINTVL, 1), (socket.TCP_KEEPCNT, 10))


@contextlib.contextmanager
def closing_on_failure(resource: socket.socket | Link) -> Iterator[None]:
    try:
        yield
    except BaseException:
        resource.close()
        raise


def _to_path(path: str, deadline: Deadline) -> socket.socket:
    connected = socket.socket(socket.AF_UNIX)
    with closing_on_failure(connected):
        connected.setblocking(False)
        while True:
            try:
                connected.connect(path)
                return connected
            except BlockingIOError:
                # The listener's backlog is full.
                if deadline.left == 0:
                    raise
                time.sleep(0.02)


def _check_preamble(answer: bytes, place: str) -> None:
    if len(answer) < len(PREAMBLE) or answer[:6] != PREAMBLE[:6]:
        message = f"What answers at {place} is not Hawser. Check the host and the port."
        raise error("PROTOCOL", message)
    if answer[6] != PREAMBLE[6]:
        message = f"{place} speaks version {answer[6]} of the TCP protocol, and this side 1."
        raise error("PROTOCOL", f"{message} Install the same release on both.")
    if answer[7] & 1:
        message = f"{place} requires TLS, which the Python package does not speak."
        raise error("UNSUPPORTED", f"{message} Meet at a path, or listen without tcp.tlsKey.")


def _to_port(host: str, port: int, last: bool, deadline: Deadline) -> socket.socket:
    patience = deadline.left if last else min(deadline.left, _SECONDS_PER_HOST)
    connected = socket.create_connection((host, port), max(patience, 0.001))
    with closing_on_failure(connected):
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connected.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in _KEEPALIVE:
            connected.setsockopt(socket.IPPROTO_TCP, option, value)
        connected.settimeout(max(deadline.left, 0.001))
        connected.sendall(PREAMBLE)
        answer = b""
        while len(answer) < len(PREAMBLE) and (more := connected.recv(len(PREAMBLE) - len(answer))):
            answer += more
        if not answer:
            raise ConnectionResetError("the connection was closed")
        _check_preamble(answer, f"{host}:{port}")
        return connected


def _dial_once(own: str, address: Address, deadline: Deadline) -> tuple[Link, str]:
    def meet(connect: Callable[[Deadline], socket.socket], expected: Address) -> tuple[Link, str]:
        try:
            link = Link(connect(deadline))
        except OSError as cause:
            if isinstance(cause, HawserError):
                raise
            raise from_system(cause, "UNREACHABLE", "connect") from cause
        except UnicodeError as cause:
            raise error("UNREACHABLE", "The host's name is malformed.") from cause
        with closing_on_failure(link):
            return link, prove(link, own, expected, deadline)

    path = address.path or (address.incarnation and local_path(address.incarnation))
    ways = [partial(_to_path, path)] if path else []
    ways += [partial(_to_port, *each, each == address.hosts[-1]) for each in address.hosts]
    failures = []
    for way in ways:
        try:
            link, theirs = meet(way, address)
        except HawserError as failure:
            failures.append(failure)
            continue
        if not link.local:
            # It may be next door after all, where a Unix socket can pass descriptors.
            with contextlib.suppress(HawserError):
                nearer = meet(
                    partial(_to_path, local_path(theirs)), address._replace(incarnation=theirs)
                )
                link.close()
                return nearer
        return link, theirs

    # Of several failures, a refusal says the most: somebody was there.
    for each in failures:
        if not isinstance(each, ConnectionError):
            raise each
    if deadline.left == 0:
        raise deadline.expired()
    reasons = "; ".join(dict.fromkeys(str(each).rstrip(".") for each in failures))
    raise error(
        "UNREACHABLE",
        f"No context answers there ({reasons}). It may have closed, or not have started: see "
        "connect's wait option. One on another host, or in another network namespace, must call "
        "listen.",
    )


def dial(own: str, address: Address, wait: bool, deadline: Deadline) -> tuple[Link, str]:
    """Gives a link on which both sides have proved the secret, and the peer's incarnation."""
    pause = 0.005
    while True:
        try:
            return _dial_once(own, address, deadline)
        except ConnectionError:
            if not wait:
                raise
        time.sleep(min(pause, deadline.left))
        pause = min(2 * pause, _LONGEST_RETRY)
