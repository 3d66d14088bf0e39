"""A thread for what must happen once an object is collected.

A collection can come in any thread, under any lock, so the work is not done there.
"""

from __future__ import annotations

import contextlib
import os
import queue
import threading
import weakref
from collections.abc import Callable

from ._errors import HawserError

_POLL_SECONDS = 0.2


class _Janitor:
    def __init__(self) -> None:
        #: Each is called again, a little later, for as long as it returns True.
        self.chores: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._unstarted = threading.Lock()

    def start(self) -> None:
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._run, name="hawser janitor", daemon=True).start()

    def _run(self) -> None:
        chores: list[Callable[[], object]] = []
        while True:
            with contextlib.suppress(queue.Empty):
                chores.append(self.chores.get(timeout=_POLL_SECONDS if chores else None))
                while True:
                    chores.append(self.chores.get_nowait())
            chores = [chore for chore in chores if _attempt(chore)]


def _attempt(chore: Callable[[], object]) -> bool:
    try:
        return chore() is True
    except HawserError:
        # What it would have given back is gone already.
        return False


_janitor = _Janitor()


def _forked() -> None:
    global _janitor
    _janitor = _Janitor()


os.register_at_fork(after_in_child=_forked)


def after_collection(owner: object, chore: Callable[[], object]) -> None:
    """Not at exit, nor in a forked child: there the kernel sees to everything."""
    _janitor.start()
    weakref.finalize(owner, _janitor.chores.put, chore).atexit = False  # type: ignore[misc]


def keep_doing(chore: Callable[[], bool]) -> None:
    _janitor.start()
    _janitor.chores.put(chore)
