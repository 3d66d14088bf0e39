from __future__ import annotations

import contextlib
import os
import struct
import threading
import time
from collections.abc import Callable, Iterator

from ._attachments import Attachments
from ._calls import Calls
from ._errors import HawserError, error, violation
from ._fields import Fields, error_fields
from ._frames import ANSWER, CALL, PACKET, WAKE, Frame, FrameParser, encode_frame
from ._grants import Export, Grants, Names
from ._handshake import Terms
from ._inbox import Inbox
from ._link import Link
from ._outbox import Outbox
from ._packets import HEAD, Packet, encode_packet
from ._requests import Requests
from ._responder import Responder
from ._waiting import Deadline, Monitor

_SPIN_SECONDS = 100e-6
_MAX_BACKOFF = 64


class Connection:
    """Everything that belongs to one peer, and the thread that answers it.

    So attach, revocation and death are seen to while the application computes or sleeps.
    """

    def __init__(
        self, link: Link, terms: Terms, exports: dict[str, Export], names: Names | None = None
    ) -> None:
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
        self._borrowed = False
        self._backoff = self._sleeps_left = 0
        self.calls = Calls(link, monitor)
        self.requests = requests = Requests(link, monitor, self.fail)
        self.inbox = inbox = Inbox(link, monitor)
        responder = Responder(link)
        self.outbox = outbox = Outbox(link, monitor, terms.peer_window, responder.exposures)
        self.attachments = Attachments(monitor, self.calls, requests, terms.unusable)
        self.grants = Grants(self.calls, exports, names or Names(), responder.exposures)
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

    def start(self) -> None:
        threading.Thread(target=self._run, name="hawser peer", daemon=True).start()

    def wake_peer(self) -> None:
        """Makes a `waitUntil` look at memory again."""
        with self.monitor:
            self.link.write(encode_frame(WAKE))

    def close(self) -> None:
        with self.monitor:
            self.inbox.discard(None, error("CLOSED", "The peer closed without receiving this."))
            self.calls.notify("goodbye", {"received": self.inbox.count})
            self._end(error("CLOSED", "This peer has been closed."), orderly=True)

    def wait_until(self, done: Callable[[], bool], deadline: Deadline) -> None:
        """Unlike other waits, this one outlasts the connection's error."""
        with self.monitor:
            while not self.over and not done():
                self.monitor.sleep(deadline)

    def read_until(self, done: Callable[[], object]) -> None:
        """Waits, or until the end, and reads the socket meanwhile. The caller holds the monitor.

        That spares it a wake-up by the connection's own thread, which costs more than a small call.
        """
        link, monitor = self.link, self.monitor
        if not self._borrowed and not done():
            self._borrowed = True
            link.borrow(True)
            try:
                while not done() and monitor.error is None:
                    monitor.sleep_elsewhere(self._await_input, link.interrupt)
                    self._read_for_caller()
            finally:
                self._borrowed = False
                link.borrow(False)
        while not done() and monitor.error is None:
            monitor.sleep(Deadline("wait", None))

    def fail(self, failure: HawserError) -> None:
        self.calls.notify("goodbye", {"error": error_fields(failure)})
        self._end(failure, orderly=False)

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
        self.link.close()

    def _end(self, failure: HawserError, orderly: bool) -> None:
        if self.monitor.error is not None:
            return
        self.monitor.error = failure = failure.again()
        self.failure = None if orderly else failure
        self.inbox.update_bell()
        for each in self.on_end:
            each(failure)
        self.monitor.notify()
        with contextlib.suppress(HawserError):
            self.attachments.stop(failure)
        self.link.end()

    def _await_input(self) -> None:
        """Polls before it sleeps, but less often after polls that found nothing."""
        poll = self.link.poll
        if poll(0):
            return
        if self._sleeps_left > 0:
            self._sleeps_left -= 1
        else:
            end = time.perf_counter() + _SPIN_SECONDS
            while time.perf_counter() < end:
                # The peer may be waiting for this very core.
                os.sched_yield()
                if poll(0):
                    self._backoff = 0
                    return
            self._sleeps_left = self._backoff = min(2 * self._backoff + 1, _MAX_BACKOFF)
        poll(None)

    def _read_for_caller(self) -> None:
        if self.monitor.error is not None:
            return
        try:
            self.link.read()
            self._handle_frames()
        except HawserError as lost:
            self._end(lost, orderly=False)
        except BaseException:
            # Nobody knows how much of a frame has been handled.
            self.fail(error("ABORTED", "This process was interrupted as it read from the peer."))
            raise
        self.monitor.notify()

    def _run(self) -> None:
        link, monitor = self.link, self.monitor
        try:
            with monitor:
                self._handle_frames()
            while True:
                with monitor:
                    link.flush()
                    link.read()
                    self._handle_frames()
                    monitor.notify()
                    watcher = link.watcher()
                watcher.poll()
        except HawserError as lost:
            with monitor:
                self._end(lost, orderly=False)
                link.close()
                self.grants.release()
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
            word, type = HEAD.unpack_from(frame.payload)
            if type not in self._packets:
                raise violation(f"a packet of unknown type {type}")
            self._packets[type](word, memoryview(frame.payload)[HEAD.size :])
        elif frame.type == CALL:
            self.calls.on_call(frame)
        elif frame.type == ANSWER:
            self.calls.on_answer(frame)
        elif frame.type != WAKE:
            raise violation(f"a frame of unknown type {frame.type}")

    def _on_goodbye(self, goodbye: Fields) -> None:
        if "error" in goodbye:
            message = f"The peer broke off, saying: {goodbye.error('error')}"
            self._end(error("PEER_LOST", message), orderly=False)
        else:
            self.outbox.peer_received = goodbye.size("received")
            self._end(error("CLOSED", "The peer has closed the connection."), orderly=True)
