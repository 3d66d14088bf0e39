from __future__ import annotations

import weakref
from collections.abc import Callable

from ._errors import HawserError
from ._segment import Segment


class Validity:
    """Whether a key still holds. It outlives a detach, for the sake of views.

    The caller holds the monitor, except for `check`.
    """

    def __init__(self) -> None:
        self.error: HawserError | None = None
        self.segment: weakref.ref[Segment] | None = None
        self.on_stop: Callable[[], object] | None = None
        #: The owner revoked the key, and will use the memory again once we have let go.
        self.wanted_back = False
        #: How many copies are moving bytes through the mapping.
        self.users = 0
        self._when_quiet: list[Callable[[], None]] = []

    def check(self) -> None:
        if self.error is not None:
            raise self.error.again()

    def enter(self) -> None:
        self.check()
        self.users += 1

    def leave(self) -> None:
        self.users -= 1
        if self.error is not None:
            self._settle()

    def stop(self, failure: HawserError, then: Callable[[], None]) -> None:
        """`then` runs once nothing more can land through the key."""
        self.error = self.error or failure
        if self.on_stop is not None:
            self.on_stop()
        self._when_quiet.append(then)
        self._settle()

    def _settle(self) -> None:
        if self.users > 0:
            return
        if self.segment is not None and (segment := self.segment()):
            try:
                segment.isolate()
            except HawserError:
                # Stores through old views could still land, so the owner must go on waiting.
                return
        while self._when_quiet:
            self._when_quiet.pop(0)()
