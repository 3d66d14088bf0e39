from __future__ import annotations

import contextlib
import itertools
import socket
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ._errors import HawserError, error, violation
from ._fields import Fields
from ._frames import STEP, Frame, FrameParser, consume, encode_json
from ._packets import encode_head
from ._running import Ready
from ._system import Descriptor
from ._waiting import Deadline
from ._writes import MAX_VIEWS, Writes

if TYPE_CHECKING:
    from ._meeting.tls import Cipher

#: From here on, a packet's body is worth moving between the socket and its place with no copy.
MIN_IN_PLACE_BYTES = 16 << 10
_MIN_VIEW_BYTES = 1 << 10
_LONG_READ, _SHORT_READ = 512 << 10, 2 << 10
_ROOM_FOR_DESCRIPTORS = socket.CMSG_SPACE(253 * 4)
#: Room for several of the longest packets. TCP sizes its own.
_SEND_BUFFER_BYTES = 1 << 20
_MAX_EARLY_FRAMES = 256
# As plain numbers, since arithmetic on the enumerations takes a microsecond.
_CLOSE_ON_EXEC, _TRUNCATED = int(socket.MSG_CMSG_CLOEXEC), int(socket.MSG_CTRUNC)


def peer_lost(how: object = "It exited or was killed") -> HawserError:
    return error("PEER_LOST", f"The peer is gone. {how}.")


def worth_placing(views: Sequence[memoryview], byte_length: int) -> bool:
    return byte_length >= max(MIN_IN_PLACE_BYTES, _MIN_VIEW_BYTES * len(views))


class Link:
    """A socket of frames. A write never blocks: what finds no room goes when there is some."""

    def __init__(self, connected: socket.socket) -> None:
        connected.setblocking(False)
        self.socket = connected
        self.local = connected.family == socket.AF_UNIX
        if self.local:
            connected.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        self.parser = FrameParser()
        #: Frames that overtook the last step.
        self.early: deque[Frame] = deque()
        #: Those that both greetings name.
        self.features: set[str] = set()
        self.cipher: Cipher | None = None
        #: The watch connection, on which the kernel finds out that a host has vanished.
        self.watch: socket.socket | None = None
        #: Long replies are due. Little is then read ahead, since that would have to be copied.
        self.expects_bulk = False
        self.writes = Writes()
        #: Runs when a write has found no room.
        self.on_backlog: Callable[[], None] | None = None
        self._scratch = memoryview(bytearray(_SHORT_READ))
        self._ending = False

    def write(self, frames: bytes, descriptors: Sequence[Descriptor] = ()) -> None:
        self._write([memoryview(frames)], descriptors)

    def lend(self, type: int, word: int, prefix: bytes, views: Sequence[memoryview]) -> None:
        """Writes a packet, whose views may be read until `writes.own`."""
        byte_length = sum(map(len, views))
        head = encode_head(type, word, len(prefix) + byte_length) + prefix
        if worth_placing(views, byte_length):
            self._write([memoryview(head), *views], ())
        else:
            self.write(b"".join([head, *views]))

    def flush(self) -> None:
        try:
            self.writes.send(self.socket)
        except BlockingIOError:
            return
        except OSError:
            # The peer sees our direction end and ends its own, which the reader hears of.
            self.writes.clear()
            self._ending = True
        if self._ending and not self.writes:
            with contextlib.suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)

    def end(self) -> None:
        """Ends our direction, after what was written."""
        self._ending = True
        self.flush()

    def close(self) -> None:
        self._ending = True
        self.writes.clear()
        self.socket.close()
        if self.watch is not None:
            self.watch.close()

    def read(self) -> int:
        """Gives the parser what has come, and says how much. Raises at the end of the stream."""
        parser, scratch = self.parser, self._scratch
        if parser.trusted and len(scratch) < _LONG_READ:
            scratch = self._scratch = memoryview(bytearray(_LONG_READ))
        landing = parser.landing
        if self.cipher is None and (landing or self.expects_bulk):
            views = list(itertools.islice(landing, MAX_VIEWS))
            if len(landing) <= MAX_VIEWS:
                views.append(scratch[: parser.missing + _SHORT_READ])
        else:
            views = [scratch]
        try:
            length, extras, flags, _ = self.socket.recvmsg_into(
                views, _ROOM_FOR_DESCRIPTORS, _CLOSE_ON_EXEC
            )
        except BlockingIOError:
            return 0
        except ConnectionResetError:
            raise peer_lost() from None
        except OSError as cause:
            raise peer_lost(cause.strerror) from cause
        if length == 0:
            raise peer_lost()
        numbers = None
        if extras or flags & _TRUNCATED:
            numbers = [number for *_, data in extras for number in array("i", data)]
        if self.cipher is None:
            parser.feed(scratch[: length - consume(landing, length)], numbers)
        else:
            self.decrypt(scratch[:length])
        return length

    def decrypt(self, sealed: bytes | memoryview) -> None:
        assert self.cipher is not None
        try:
            plain = memoryview(self.cipher.open(sealed))
        finally:
            # The handshake's next message, or an alert.
            if output := self.cipher.output():
                self._queue([memoryview(output)], ())
        self.parser.feed(plain[consume(self.parser.landing, len(plain), plain) :])

    async def read_more(self, deadline: Deadline) -> None:
        """Until the connection has started, whoever waits does the reading."""
        self.flush()
        while self.read() == 0:
            await Ready(self.socket, bool(self.writes), deadline.check())
            self.flush()

    async def next_bytes(self, count: int, deadline: Deadline) -> bytes:
        while self.parser.buffered < count:
            await self.read_more(deadline)
        return self.parser.take(count)

    def step(self, value: object) -> None:
        self.write(encode_json(STEP, value))

    async def next_step(self, deadline: Deadline) -> Fields:
        while True:
            frame = self.parser.next()
            if frame is None:
                await self.read_more(deadline)
            elif frame.type == STEP:
                return Fields.parse(frame.payload)
            elif len(self.early) < _MAX_EARLY_FRAMES:
                self.early.append(frame)
            else:
                raise violation("too many frames ahead of its terms")

    def _write(self, views: list[memoryview], descriptors: Sequence[Descriptor]) -> None:
        if self.cipher is not None and not self._ending:
            views = [memoryview(self.cipher.seal(b"".join(views)))]
        self._queue(views, descriptors)

    def _queue(self, views: list[memoryview], descriptors: Sequence[Descriptor]) -> None:
        if self._ending:
            return
        waiting = bool(self.writes)
        self.writes.add(views, descriptors)
        if not waiting:
            self.flush()
            if self.writes and self.on_backlog is not None:
                self.on_backlog()
