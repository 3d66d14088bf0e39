from __future__ import annotations

import math
import numbers
import threading
import time
from collections.abc import Callable
from typing import Any

from ._errors import HawserError, error, invalid
from ._running import Pause, T

_LONGEST_WAIT = 86400.0
_GRACE_SECONDS = 1.0


class Deadline:
    """When a call gives up. `timeout` is in seconds, and None is never."""

    def __init__(self, doing: str, timeout: float | None) -> None:
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout >= 0):
            raise invalid(f"timeout must be None or seconds from 0 up, not {timeout!r:.40}.")
        #: Whether each sign of progress earns another grace.
        self.patient = False
        self._doing = doing
        self._timeout = timeout
        self._end = time.monotonic() + (float("inf") if timeout is None else float(timeout))

    @property
    def left(self) -> float:
        """How long to wait before looking again."""
        return max(0.0, min(self._end - time.monotonic(), _LONGEST_WAIT))

    def grace(self) -> None:
        """Gives what has begun a while to drain."""
        self._end = max(self._end, time.monotonic() + _GRACE_SECONDS)

    def check(self) -> float:
        """Gives what is left, unless that is nothing."""
        if (left := self.left) == 0:
            raise self.expired()
        return left

    def expired(self) -> HawserError:
        return error("TIMEOUT", f"The {self._doing} did not finish in {self._timeout} s.")


FOREVER = Deadline("wait", None)


class Monitor:
    """The one lock over some state, those who wait for that to change, and the error that ended it.

    An event loop takes the lock too, so nobody holds it for long.
    """

    def __init__(self) -> None:
        self._lock: Any = threading.RLock()
        self.error: HawserError | None = None
        #: This is a forked child's copy.
        self.inherited = False
        #: How a thread spends a wait, in place of sleeping.
        self.reader: Callable[[Pause], bool] | None = None
        #: What each waits for, in the order that they came.
        self._waiters: dict[Pause, Callable[[], object]] = {}

    def __enter__(self) -> None:
        self._lock.acquire()

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def check(self) -> None:
        if self.error is not None:
            raise self.error.again()

    def notify(self) -> None:
        """Tests what each waits for, in this thread, so that only those who can go on are woken."""
        for pause, done in list(self._waiters.items()):
            if not pause.woken and done():
                pause.wake()

    async def wait(
        self, done: Callable[[], object], deadline: Deadline, at_most: float = math.inf
    ) -> None:
        """Raises the monitor's error, unless `done` comes first."""
        if not done():
            await self.outwait(lambda: done() or self.error is not None, deadline, at_most)
            if not done():
                self.check()

    async def outwait(
        self, done: Callable[[], object], deadline: Deadline, at_most: float = math.inf
    ) -> None:
        """The caller holds the lock, which is let go meanwhile, however often it was taken."""
        pause, end = Pause(0, self.reader), time.monotonic() + at_most
        self._waiters[pause] = done
        try:
            while not done() and (rest := end - time.monotonic()) > 0:
                pause.seconds = min(deadline.check(), rest)
                pause.woken, pause.alarm = False, None
                held = self._lock._release_save()
                try:
                    await pause
                finally:
                    self._lock._acquire_restore(held)
        finally:
            self._waiters.pop(pause, None)

    def released_for(self, function: Callable[..., T], *arguments: Any) -> T:
        """Lets go of the lock, which the caller holds, for a call that may take long."""
        held = self._lock._release_save()
        try:
            return function(*arguments)
        finally:
            self._lock._acquire_restore(held)

    def forked(self) -> None:
        """In a child, the lock may be held by a thread that was not copied."""
        self._lock = threading.RLock()
        self.inherited = True
        self.reader = None
        self._waiters = {}
        message = "A connection does not survive fork. Connect again in the child."
        self.error = error("CLOSED", message)
