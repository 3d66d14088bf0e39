from __future__ import annotations

import time

from ._errors import violation
from ._link import Link
from ._packets import MESSAGE_OVERHEAD, Packet, encode_packet
from ._terms import WINDOW_BYTES


class ReceiveWindow:
    """The receiver's half of message credits: it bounds what is held for one peer."""

    def __init__(self, link: Link) -> None:
        #: Since when the sender has waited for room, if it does.
        self.blocked_since: float | None = None
        self._link = link
        #: Held, or let go but not yet granted again.
        self._used = 0
        self._freed = 0

    def hold(self, byte_length: int) -> None:
        self._used += byte_length + MESSAGE_OVERHEAD
        if self._used > WINDOW_BYTES:
            raise violation("more messages than it had credit for")

    def release(self, byte_length: int) -> None:
        self._freed += byte_length + MESSAGE_OVERHEAD
        if self.blocked_since is not None or self._freed * 4 >= WINDOW_BYTES:
            self._grant()

    def on_blocked(self, cost: int, _: memoryview) -> None:
        # The complaint has crossed a grant that is enough.
        if cost > 0 and self._used + cost <= WINDOW_BYTES:
            return
        if self._freed > 0:
            self._grant()
        elif self.blocked_since is None:
            self.blocked_since = time.monotonic()

    def _grant(self) -> None:
        freed, self._freed, self.blocked_since = self._freed, 0, None
        self._used -= freed
        self._link.write(encode_packet(Packet.CREDIT, freed))
