from __future__ import annotations

import numbers
import threading
import time
from collections.abc import Callable

from ._errors import HawserError, error, invalid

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

    def expired(self) -> HawserError:
        return error("TIMEOUT", f"The {self._doing} did not finish in {self._timeout} s.")


class Monitor:
    """The one lock over a connection's state, and the error that has ended it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self.error: HawserError | None = None
        #: This is a forked child's copy.
        self.inherited = False
        #: Wakes a thread that sleeps on the socket, and so would miss `notify`.
        self._interrupt: Callable[[], None] | None = None

    def __enter__(self) -> None:
        self._changed.acquire()

    def __exit__(self, *_: object) -> None:
        self._changed.release()

    def check(self) -> None:
        if self.error is not None:
            raise self.error.again()

    def notify(self) -> None:
        self._changed.notify_all()
        if self._interrupt is not None:
            self._interrupt()

    def sleep_elsewhere(self, sleep: Callable[[], None], interrupt: Callable[[], None]) -> None:
        """Lets go of the lock, which is held just once, for another kind of sleep."""
        self._interrupt = interrupt
        self._changed.release()
        try:
            sleep()
        finally:
            self._changed.acquire()
            self._interrupt = None

    def pause(self, deadline: Deadline, at_most: float = _LONGEST_WAIT) -> None:
        self.check()
        self.sleep(deadline, at_most)

    def sleep(self, deadline: Deadline, at_most: float = _LONGEST_WAIT) -> None:
        """Lets go of the lock and the GIL until something changes."""
        left = deadline.left
        if left == 0:
            raise deadline.expired()
        self._changed.wait(min(left, at_most))

    def wait(self, done: Callable[[], object], deadline: Deadline) -> None:
        while not done():
            self.pause(deadline)

    def forked(self) -> None:
        """In a child, the lock may be held by a thread that was not copied."""
        self._changed = threading.Condition()
        self.inherited = True
        self._interrupt = None
        message = "A connection does not survive fork. Connect again in the child."
        self.error = error("CLOSED", message)
