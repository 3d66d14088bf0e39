"""Who reads a connection's socket: its own thread, or a thread that is waiting anyway.

The second spares that thread a wake-up, which costs more than a small call does.
"""

from __future__ import annotations

import errno
import os
import select
import socket
import threading
import time
from collections.abc import Callable

from ._errors import HawserError, error
from ._link import Link, peer_lost
from ._running import Pause
from ._system import Bell
from ._waiting import Monitor

_SPIN_SECONDS = 100e-6
_MAX_BACKOFF = 64
#: The monitor is let go after about this much.
_BYTES_AT_ONCE = 1 << 20


class Reading:
    def __init__(
        self,
        link: Link,
        monitor: Monitor,
        handle_frames: Callable[[], None],
        on_lost: Callable[[HawserError], None],
        in_bulk: Callable[[], bool],
    ) -> None:
        """`in_bulk` says whether long transfers are under way, which gain nothing by a spin."""
        self._in_bulk = in_bulk
        self._link = link
        self._monitor = monitor
        self._handle_frames = handle_frames
        self._on_lost = on_lost
        self._borrowed = False
        #: Taken ahead of the monitor, which a handler may let go. So frames keep their order.
        self._turn = threading.Lock()
        self._backoff = self._sleeps_left = 0
        self._bell = Bell()
        self._poller = select.poll()
        self._poller.register(self._bell.number, select.POLLIN)
        self._poller.register(link.socket, select.POLLIN)
        #: What the connection's own thread sleeps on. Another thread can change it with no wake-up.
        self._watcher = select.epoll()
        self._watched = select.EPOLLIN
        self._watcher.register(link.socket, self._watched)
        if link.watch is not None:
            self._watcher.register(link.watch, select.EPOLLONESHOT)
        link.on_backlog = self._watch

    def run(self) -> None:
        """For the connection's own thread. It raises at the end of the stream."""
        link, monitor = self._link, self._monitor
        with self._turn, monitor:
            self._handle_frames()
            monitor.reader = self._read_while_waiting
        while True:
            with self._turn, monitor:
                link.flush()
                self._read()
                self._watch()
            events = self._watcher.poll()
            if link.watch is not None and link.watch.fileno() in dict(events):
                _check_watch(link.watch)

    def close(self) -> None:
        self._monitor.reader = self._link.on_backlog = None
        self._watcher.close()

    def _read(self) -> None:
        link, budget = self._link, _BYTES_AT_ONCE
        while budget > 0 and (length := link.read()):
            self._handle_frames()
            if not (link.parser.landing or link.parser.missing):
                break
            budget -= length
        self._monitor.notify()

    def _watch(self) -> None:
        """The thread wakes for room for what waits, and for input that nobody else will read."""
        wanted = 0 if self._borrowed else select.EPOLLIN
        wanted |= select.EPOLLOUT if self._link.writes else 0
        if wanted != self._watched and not self._watcher.closed:
            self._watcher.modify(self._link.socket, wanted)
            self._watched = wanted

    def _read_while_waiting(self, pause: Pause) -> bool:
        monitor, end = self._monitor, time.monotonic() + pause.seconds
        with monitor:
            if self._borrowed or monitor.error is not None:
                return False
            self._borrowed = True
            self._watch()
        try:
            pause.alarm = self._bell.ring
            while (
                not pause.woken and monitor.error is None and (left := end - time.monotonic()) > 0
            ):
                self._await_input(left)
                pause.alarm = None
                with self._turn, monitor:
                    self._read_for_caller()
                pause.alarm = self._bell.ring
        finally:
            with monitor:
                self._borrowed = False
                self._watch()
        return True

    def _read_for_caller(self) -> None:
        if self._monitor.error is not None:
            return
        try:
            self._read()
        except HawserError as lost:
            self._on_lost(lost)
        except BaseException:
            # From outside, and past the shield. Nobody knows how much of a frame has been handled.
            self._on_lost(error("ABORTED", "This thread was interrupted as it read from the peer."))
            raise

    def _await_input(self, seconds: float) -> None:
        """Polls before it sleeps, but less often after polls that found nothing in time."""
        if self._poll(0):
            return
        if self._sleeps_left > 0:
            self._sleeps_left -= 1
        elif not self._in_bulk():
            end = time.perf_counter() + _SPIN_SECONDS
            while True:
                # The peer may be waiting for this very core. So may others, for a whole time slice.
                os.sched_yield()
                if time.perf_counter() > end:
                    break
                if self._poll(0):
                    self._backoff = 0
                    return
            self._sleeps_left = self._backoff = min(2 * self._backoff + 1, _MAX_BACKOFF)
        self._poll(seconds)

    def _poll(self, seconds: float) -> bool:
        ready = self._poller.poll(seconds * 1000)
        for number, _ in ready:
            if number == self._bell.number:
                self._bell.silence()
        return bool(ready)


def _check_watch(watch: socket.socket) -> None:
    """An end or a reset comes from a live host, and can overtake what the link still brings."""
    code = watch.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
    if code not in (0, errno.ECONNRESET, errno.EPIPE):
        raise peer_lost(f"Its host no longer answers: {os.strerror(code)}")
