from __future__ import annotations

import contextlib
import struct
import threading
from collections.abc import Callable, Iterator

from ._attachments import Attachments
from ._calls import Calls
from ._errors import HawserError, error, violation
from ._fields import Fields, error_fields
from ._frames import ANSWER, CALL, LANDED, PACKET, PACKET_HEAD, WAKE, Frame, FrameParser
from ._grants import Export, Grants, Names
from ._inbox import Inbox
from ._link import Link
from ._outbox import Outbox
from ._packets import Packet, encode_packet
from ._reading import Reading
from ._requests import Requests
from ._responder import Responder
from ._running import run
from ._terms import Terms
from ._waiting import FOREVER, Deadline, Monitor


class Connection:
    """Everything that belongs to one peer, and the thread that answers it.

    So attach, revocation and death are seen to while the application computes or sleeps.
    """

    def __init__(
        self,
        link: Link,
        terms: Terms,
        exports: dict[str, Export],
        names: Names,
        on_write: Callable[[], None],
    ) -> None:
        """`on_write` runs when the peer may have written to our memory."""
        self.link = link
        self.monitor = monitor = Monitor()
        #: Why the connection ended, unless a side closed it.
        self.failure: HawserError | None = None
        #: The peer has ended its direction, and so touches our memory no more.
        self.over = False
        #: Runs as soon as it has an error, under the monitor.
        self.on_end: list[Callable[[HawserError], None]] = []
        #: Runs once it is over.
        self.on_over: list[Callable[[], None]] = []
        self._on_write = on_write
        self.calls = Calls(link, monitor)
        self.requests = requests = Requests(link, monitor, self.calls)
        self._reading = Reading(link, monitor, self._handle_frames, self._lose, requests.in_bulk)
        self.inbox = inbox = Inbox(link, monitor)
        self._responder = responder = Responder(link, monitor, self.calls, on_write)
        self.outbox = outbox = Outbox(link, monitor, terms.peer_window, responder.exposures)
        self.attachments = Attachments(link, monitor, self.calls, requests, terms.unusable)
        self.grants = Grants(link, self.calls, exports, names, responder.exposures)
        self.calls.handlers.update(goodbye=self._on_goodbye, unreachable=lambda _: None)
        self._packets: dict[int, Callable[[int, memoryview], None]] = {
            Packet.MESSAGE: inbox.on_message,
            Packet.ENVELOPE: inbox.on_envelope,
            Packet.FRAGMENT: inbox.on_fragment,
            Packet.FINISH: outbox.on_finish,
            Packet.CANCEL: inbox.on_cancel,
            Packet.CREDIT: outbox.on_credit,
            Packet.BLOCKED: inbox.window.on_blocked,
            Packet.FLUSH: lambda *_: link.write(encode_packet(Packet.FLUSHED, 0)),
            Packet.FLUSHED: outbox.on_flushed,
            Packet.PUT: responder.on_put,
            Packet.GET: responder.on_get,
            Packet.ATOMIC: responder.on_atomic,
            Packet.REPLY: requests.on_reply,
            Packet.REFUSAL: requests.on_refusal,
        }
        link.parser.place = requests.place_for

    @property
    def spent(self) -> bool:
        """It has ended, and holds no message."""
        return self.over and self.inbox.empty

    def start(self) -> None:
        threading.Thread(target=self._run, name="hawser peer", daemon=True).start()

    def close(self) -> None:
        with self.monitor:
            self.inbox.discard(None, error("CLOSED", "The peer closed without receiving this."))
            self.calls.notify("goodbye", {"received": self.inbox.count})
            self._end(error("CLOSED", "This peer has been closed."), orderly=True)

    async def wait_until(self, done: Callable[[], bool], deadline: Deadline) -> None:
        """Unlike other waits, this one outlasts the connection's error."""
        with self.monitor:
            await self.monitor.outwait(lambda: self.over or done(), deadline)

    def fail(self, failure: HawserError) -> None:
        self.calls.notify("goodbye", {"error": error_fields(failure)})
        self._lose(failure)

    @contextlib.contextmanager
    def reading_answers(self) -> Iterator[None]:
        """What a caller's own thread finds malformed ends the connection too."""
        try:
            yield
        except HawserError as failure:
            if failure.code == "HAWSER_PROTOCOL":
                with self.monitor:
                    self.fail(failure)
            raise

    def forked(self) -> None:
        """The child's copy of the socket would hide the parent's death from the peer."""
        self.monitor.forked()
        self.over = True
        self._reading.close()
        self.link.close()

    def _lose(self, failure: HawserError) -> None:
        self._end(failure, orderly=False)

    def _end(self, failure: HawserError, orderly: bool) -> None:
        if self.monitor.error is not None:
            return
        self.monitor.error = failure = failure.again()
        self.failure = None if orderly else failure
        # Nothing more is read into a caller's memory, or written from it.
        self.link.parser = FrameParser()
        self.link.writes.own()
        self.inbox.update_bell()
        for each in self.on_end:
            each(failure)
        # Ending our direction tells the peer that we no longer touch its memory.
        self.attachments.stop(failure, self.link.end)
        self.monitor.notify()

    def _run(self) -> None:
        monitor = self.monitor
        try:
            self._reading.run()
        except HawserError as lost:
            with monitor:
                self._lose(lost)
                run(monitor.outwait, lambda: not self.attachments.busy, FOREVER)
                self._reading.close()
                self.link.close()
                self.grants.release()
                self.requests.area = self._responder.area = None
                self.over = True
                monitor.notify()
        for each in self.on_over:
            each()

    def _handle_frames(self) -> None:
        link = self.link
        try:
            while self.monitor.error is None:
                frame = link.early.popleft() if link.early else link.parser.next()
                if frame is None:
                    return
                self._on_frame(frame)
        except HawserError as failure:
            self.fail(failure)
        except (struct.error, UnicodeError):
            self.fail(violation("a malformed packet"))
        except Exception as cause:
            # Nobody is above this thread to hear of it, and the waiters must not hang.
            self.fail(error("NO_RESOURCE", f"Could not serve the peer: {cause!r}."))
        link.parser = FrameParser()

    def _on_frame(self, frame: Frame) -> None:
        if frame.type == PACKET:
            word, type = PACKET_HEAD.unpack_from(frame.payload)
            if type not in self._packets:
                raise violation(f"a packet of unknown type {type}")
            self._packets[type](word, memoryview(frame.payload)[PACKET_HEAD.size :])
        elif frame.type == LANDED:
            self.requests.on_landed(PACKET_HEAD.unpack(frame.payload)[0])
        elif frame.type == CALL:
            self.calls.on_call(frame)
        elif frame.type == ANSWER:
            self.calls.on_answer(frame)
        elif frame.type == WAKE:
            self._on_write()
        else:
            raise violation(f"a frame of unknown type {frame.type}")

    def _on_goodbye(self, goodbye: Fields) -> None:
        if "error" in goodbye:
            self._lose(error("PEER_LOST", f"The peer broke off, saying: {goodbye.error('error')}"))
        else:
            self.outbox.peer_received = goodbye.size("received")
            self._end(error("CLOSED", "The peer has closed the connection."), orderly=True)
