from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from ._errors import HawserError, error, violation
from ._link import Link
from ._packets import EAGER, Envelope, Packet, encode_error, encode_packet
from ._system import Bell
from ._terms import WINDOW_BYTES
from ._waiting import Deadline, Monitor
from ._window import ReceiveWindow

_STALL_SECONDS = 1.0


@dataclass(eq=False)
class Arrival:
    """A message that has come, as far as it comes unasked."""

    tag: int
    envelope: Envelope
    inline: bytes | bytearray
    #: A receive is fetching it.
    taken: bool = False
    withdrawn: bool = False


class Inbox:
    """Holds one peer's messages in the order sent. The caller holds the monitor."""

    def __init__(self, link: Link, monitor: Monitor) -> None:
        self.count = 0
        self.window = ReceiveWindow(link)
        self._link = link
        self._monitor = monitor
        #: Ordered sets: of all arrivals under None, and of each tag's.
        self._queues: dict[int | None, OrderedDict[Arrival, None]] = {}
        #: By tag, what to call when a message has been queued.
        self.watchers: dict[int, Callable[[], None]] = {}
        #: By tag, who takes a plain message at once, if none is queued ahead of it.
        self.takers: dict[int, Callable[[memoryview], None]] = {}
        self._partial: Arrival | None = None
        self._bell: Bell | None = None
        self._ringing = False

    @property
    def empty(self) -> bool:
        return not self._queues

    async def take(self, tag: int | None, deadline: Deadline) -> Arrival:
        """It keeps its place until `finish`, or goes back with `restore`."""
        monitor, window, start = self._monitor, self.window, time.monotonic()
        mine: list[Arrival] = []

        # The reading thread runs this for each waiter in turn, so they are matched in order.
        def claim() -> bool:
            if not mine and (arrival := self.oldest(tag)):
                arrival.taken = True
                mine.append(arrival)
            return bool(mine)

        try:
            while not claim():
                if window.blocked_since is None:
                    await monitor.wait(lambda: claim() or window.blocked_since, deadline)
                elif time.monotonic() < max(start, window.blocked_since) + _STALL_SECONDS:
                    await monitor.wait(claim, deadline, _STALL_SECONDS / 4)
                else:
                    full = f"The peer cannot send: {WINDOW_BYTES} bytes of its messages wait here"
                    raise error(
                        "NO_RESOURCE", f"{full}, and none matches. Receive or discard them."
                    )
        except BaseException:
            if mine:
                self.restore(mine[0])
            raise
        return mine[0]

    def restore(self, arrival: Arrival) -> None:
        arrival.taken = False
        if arrival.withdrawn:
            self.finish(arrival, error("ABORTED", "The send was withdrawn."))
        self._monitor.notify()

    def finish(self, arrival: Arrival, failure: HawserError | None = None) -> None:
        """Gives the message's credit back, and lets a sender that waits go on."""
        for key in (None, arrival.tag):
            del self._queues[key][arrival]
            if not self._queues[key]:
                del self._queues[key]
        self.window.release(arrival.envelope.inline)
        if arrival.envelope.id != 0:
            reason = encode_error(failure) if failure else b""
            self._link.write(encode_packet(Packet.FINISH, arrival.envelope.id, reason))
        self.update_bell()

    def discard(self, tag: int | None, failure: HawserError | None = None) -> int:
        dropped = [each for each in self._queues.get(tag, ()) if not each.taken]
        for arrival in dropped:
            self.finish(arrival, failure)
        return len(dropped)

    def fileno(self) -> int:
        if self._bell is None:
            self._bell = Bell()
            self.update_bell()
        return self._bell.number

    def update_bell(self) -> None:
        wanted = bool(self._queues) or self._monitor.error is not None
        # A forked child shares the bell with its parent.
        if self._bell is None or wanted == self._ringing or self._monitor.inherited:
            return
        self._ringing = wanted
        if wanted:
            self._bell.ring()
        else:
            self._bell.silence()

    def on_message(self, tag: int, body: memoryview) -> None:
        taker = self.takers.get(tag)
        if taker is not None and tag not in self._queues and self._partial is None:
            self.count += 1
            self.window.hold(len(body))
            self.window.release(len(body))
            taker(body)
            return
        self._begin(Arrival(tag, Envelope(0, len(body), len(body), EAGER), bytes(body)))

    def on_envelope(self, tag: int, body: memoryview) -> None:
        self._begin(Arrival(tag, Envelope.decode(body), bytearray()))

    def on_fragment(self, _: int, body: memoryview) -> None:
        arrival = self._partial
        if arrival is None or len(arrival.inline) + len(body) > arrival.envelope.inline:
            raise violation("a fragment of no message")
        arrival.inline += body
        self._queue_if_whole(arrival)

    def on_cancel(self, id: int, _: memoryview) -> None:
        if self._partial is not None and self._partial.envelope.id == id != 0:
            self._partial.withdrawn = True
            return
        for arrival in self._queues.get(None, ()):
            if arrival.envelope.id == id != 0:
                arrival.withdrawn = True
                if not arrival.taken:
                    self.restore(arrival)
                return

    def oldest(self, tag: int | None) -> Arrival | None:
        for arrival in self._queues.get(tag, ()):
            if not arrival.taken:
                return arrival
        return None

    def _begin(self, arrival: Arrival) -> None:
        if self._partial is not None:
            raise violation("a message inside another")
        self.window.hold(arrival.envelope.inline)
        self._queue_if_whole(arrival)

    def _queue_if_whole(self, arrival: Arrival) -> None:
        self._partial = arrival if len(arrival.inline) < arrival.envelope.inline else None
        if self._partial is None:
            self.count += 1
            for key in (None, arrival.tag):
                self._queues.setdefault(key, OrderedDict())[arrival] = None
            if arrival.withdrawn:
                self.restore(arrival)
            elif watcher := self.watchers.get(arrival.tag):
                watcher()
            self.update_bell()
