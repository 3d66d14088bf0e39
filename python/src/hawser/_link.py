from __future__ import annotations

import contextlib
import select
import socket
from array import array
from collections import deque
from collections.abc import Sequence

from ._errors import HawserError, error, violation
from ._fields import Fields
from ._frames import STEP, Frame, FrameParser, encode_json
from ._system import Bell, Descriptor
from ._waiting import Deadline

_ROOM_FOR_DESCRIPTORS = socket.CMSG_SPACE(253 * 4)
_MAX_EARLY_FRAMES = 256
_RETRY_SECONDS = 0.01
# As plain numbers, since arithmetic on the enumerations takes a microsecond.
_NO_SIGNAL, _TRUNCATED = int(socket.MSG_NOSIGNAL), int(socket.MSG_CTRUNC)


def peer_lost(how: object = "It exited or was killed") -> HawserError:
    return error("PEER_LOST", f"The peer is gone. {how}.")


class Link:
    """A socket of frames. A write never blocks: what finds no room goes when there is some."""

    def __init__(self, connected: socket.socket) -> None:
        connected.setblocking(False)
        self.local = connected.family == socket.AF_UNIX
        self.parser = FrameParser()
        #: Frames that overtook the last step.
        self.early: deque[Frame] = deque()
        #: Those that both greetings name.
        self.features: set[str] = set()
        self._socket = connected
        self._bell = Bell()
        self._scratch = memoryview(bytearray(512 << 10))
        self._writes: deque[tuple[memoryview, Sequence[Descriptor]]] = deque()
        self._ending = False
        #: What the connection's own thread sleeps on. Another thread can change it with no wake-up.
        self._watcher: select.epoll | None = None
        self._watched = 0
        self._borrowed = False
        self._poller = select.poll()
        self._poller.register(self._bell.number, select.POLLIN)
        self._poller.register(connected, select.POLLIN)

    def write(self, frames: bytes, descriptors: Sequence[Descriptor] = ()) -> None:
        if self._ending:
            return
        self._writes.append((memoryview(frames), descriptors))
        if len(self._writes) == 1:
            self.flush()
        if self._writes:
            self._watch()

    def flush(self) -> None:
        try:
            while self._writes:
                rest, descriptors = self._writes[0]
                if descriptors:
                    numbers = array("i", [each.number for each in descriptors])
                    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, numbers)]
                    sent = self._socket.sendmsg([rest], rights, socket.MSG_NOSIGNAL)
                else:
                    sent = self._socket.send(rest, _NO_SIGNAL)
                if sent < len(rest):
                    self._writes[0] = rest[sent:], ()
                else:
                    self._writes.popleft()
        except BlockingIOError:
            return
        except BaseException as cause:
            # After a KeyboardInterrupt too, since nobody knows then how much has gone. The peer
            # sees our direction end and ends its own, which the reader hears of.
            self._writes.clear()
            self.end()
            if not isinstance(cause, OSError):
                raise
        if self._ending:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)

    def end(self) -> None:
        """Ends our direction, after what was written."""
        self._ending = True
        self.flush()

    def close(self) -> None:
        self._ending = True
        self._writes.clear()
        self._socket.close()
        if self._watcher is not None:
            self._watcher.close()
        self._watcher = None

    def watcher(self) -> select.epoll:
        """It is ready when there is room for what waits, or input that nobody else will read."""
        if self._watcher is None:
            self._watcher = select.epoll()
            self._watcher.register(self._socket, self._watched)
        self._watch()
        return self._watcher

    def borrow(self, borrowed: bool) -> None:
        """While it is borrowed, input does not wake the watcher."""
        self._borrowed = borrowed
        self._watch()

    def poll(self, seconds: float | None) -> bool:
        """Sleeps until there may be something to read, or until `interrupt`."""
        ready = self._poller.poll(None if seconds is None else seconds * 1000)
        for number, _ in ready:
            if number == self._bell.number:
                self._bell.silence()
        return bool(ready)

    def interrupt(self) -> None:
        self._bell.ring()

    def read(self) -> None:
        """Gives the parser what has come. Raises at the end of the stream."""
        try:
            length, extras, flags, _ = self._socket.recvmsg_into(
                [self._scratch], _ROOM_FOR_DESCRIPTORS, socket.MSG_CMSG_CLOEXEC
            )
        except BlockingIOError:
            return
        except ConnectionResetError:
            raise peer_lost() from None
        except OSError as cause:
            raise peer_lost(cause.strerror) from cause
        if length == 0:
            raise peer_lost()
        numbers = None
        if extras or flags & _TRUNCATED:
            numbers = [number for *_, data in extras for number in array("i", data)]
        self.parser.feed(self._scratch[:length], numbers)

    def step(self, value: object) -> None:
        self.write(encode_json(STEP, value))

    def next_step(self, deadline: Deadline) -> Fields:
        while True:
            frame = self.parser.next()
            if frame is None:
                if deadline.left == 0:
                    raise deadline.expired()
                self.poll(min(deadline.left, _RETRY_SECONDS) if self._writes else deadline.left)
                self.flush()
                self.read()
            elif frame.type == STEP:
                return Fields.parse(frame.payload)
            elif len(self.early) < _MAX_EARLY_FRAMES:
                self.early.append(frame)
            else:
                raise violation("too many frames ahead of its terms")

    def _watch(self) -> None:
        wanted = (0 if self._borrowed else select.EPOLLIN) | (
            select.EPOLLOUT if self._writes else 0
        )
        if self._watcher is not None and wanted != self._watched:
            self._watcher.modify(self._socket, wanted)
            self._watched = wanted
