"""Operations are coroutines that await only the steps below, and so serve both faces.

`run` blocks at each step, and `_loop.drive` hands each to asyncio. An interrupt and a cancellation
both reach an operation as an exception from the step that it awaits, and nowhere else.
"""

from __future__ import annotations

import contextlib
import functools
import select
import socket
import threading
import time
from collections.abc import Callable, Coroutine, Generator
from typing import Any, Generic, ParamSpec, TypeVar

from ._interrupts import exposed, interruptibly, shielded

P = ParamSpec("P")
T = TypeVar("T")
Operation = Coroutine[Any, Any, T]

#: `poll` goes on after a signal, so it has to look up now and then.
_LONGEST_POLL = 0.05


class Step(Generic[T]):
    def __await__(self) -> Generator[Step[T], T, T]:
        return (yield self)

    def block(self) -> T:
        raise NotImplementedError


class Pause(Step[None]):
    """Sleeps until another thread wakes it, or for so long. It may end early."""

    def __init__(self, seconds: float, instead: Callable[[Pause], bool] | None = None) -> None:
        self.seconds = seconds
        self.woken = False
        #: Set by whoever sleeps, before it looks at `woken`.
        self.alarm: Callable[[], object] | None = None
        #: A better way for a thread to spend the time. It says whether it did.
        self._instead = instead

    def wake(self) -> None:
        self.woken = True
        if (alarm := self.alarm) is not None:
            # A lock that is free already, or an event loop that has closed.
            with contextlib.suppress(RuntimeError):
                alarm()

    def block(self) -> None:
        interruptibly(self._sleep, self.wake)

    def _sleep(self) -> None:
        if self._instead is not None and self._instead(self):
            return
        lock = threading.Lock()
        lock.acquire()
        self.alarm = lock.release
        if not self.woken:
            lock.acquire(timeout=self.seconds)


class Ready(Step[None]):
    """Sleeps until a socket can be read or written, or for so long. It may end early."""

    def __init__(self, watched: socket.socket, writing: bool, seconds: float) -> None:
        self.socket = watched
        self.writing = writing
        self.seconds = seconds

    def block(self) -> None:
        interruptibly(self._poll, lambda: None)

    def _poll(self) -> None:
        poller = select.poll()
        poller.register(self.socket, select.POLLOUT if self.writing else select.POLLIN)
        poller.poll(1000 * min(self.seconds, _LONGEST_POLL))


class Work(Step[T]):
    """A call that may take long, such as a copy. No lock may be held across it.

    It always runs to its end, since it may be touching the caller's memory.
    """

    def __init__(self, function: Callable[..., T], *arguments: Any) -> None:
        self.function = function
        self.arguments = arguments

    def block(self) -> T:
        return self.function(*self.arguments)


class Lookup(Work[T]):
    """Work that touches nothing of the caller's, and so can be left behind."""


class Cleanup(Work[T]):
    """Work that is done even if a cancellation comes before it has begun."""


class Invoke(Step[Any]):
    """Runs a function of the program's. On an event loop, what it gives is awaited if need be."""

    def __init__(self, function: Callable[..., object], *arguments: Any) -> None:
        self.function = function
        self.arguments = arguments

    def block(self) -> object:
        return exposed(self.function, *self.arguments)


async def sleep(seconds: float) -> None:
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        await Pause(left)


def _finish(function: Callable[..., Operation[T]], arguments: Any, options: Any) -> T:
    operation = function(*arguments, **options)
    try:
        step = operation.send(None)
        while True:
            try:
                outcome = step.block()
            except BaseException as cause:
                step = operation.throw(cause)
            else:
                step = operation.send(outcome)
    except StopIteration as end:
        result: T = end.value
        return result


def run(function: Callable[P, Operation[T]], *arguments: P.args, **options: P.kwargs) -> T:
    result: T = shielded(_finish, function, arguments, options)
    return result


def named_as(function: Callable[..., object], public: T) -> T:
    """Gives a public method the signature and the docstring of its operation."""
    functools.update_wrapper(public, function)  # type: ignore[arg-type]
    public.__name__ = public.__qualname__ = function.__name__.lstrip("_")  # type: ignore[attr-defined]
    return public


def blocking(function: Callable[P, Operation[T]]) -> Callable[P, T]:
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        result: T = shielded(_finish, function, arguments, options)
        return result

    return named_as(function, call)


def uninterrupted(function: Callable[P, T]) -> Callable[P, T]:
    """For a public call that changes a connection's state, and never waits."""

    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        return shielded(functools.partial(function, *arguments, **options))

    return call
