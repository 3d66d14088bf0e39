"""Keeps a signal's handler from raising in the middle of the protocol.

Python runs handlers in the main thread, between any two bytecodes. Nobody could say afterwards how
much of a frame had been written. So during a call they are put off until it waits or returns.
"""

from __future__ import annotations

import ctypes
import importlib
import os
import signal
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

#: Those that programs turn into exceptions.
_SIGNALS = [
    int(getattr(signal, f"SIG{name}"))
    for name in ("INT", "TERM", "ALRM", "HUP", "QUIT", "USR1", "USR2")
]
# The public module wraps each of these functions in conversions that take a microsecond.
_signal = importlib.import_module("_signal")
_sigaction = ctypes.PyDLL(None).sigaction
#: Room for a `struct sigaction`.
_Action = ctypes.c_char * 256


class _State:
    main = threading.main_thread().ident
    #: Handlers are being put off.
    held = False
    #: A call is under way, which will put the program's handlers back.
    inside = False
    #: Ends the wait that the main thread is in.
    wake: Callable[[], None] | None = None


_state = _State()
_pending: deque[Callable[[], object]] = deque()


class _Guard:
    """Stands in for one handler. If it is ever left in place, it passes each signal straight on."""

    def __init__(self, number: int, handler: Callable[[int, FrameType | None], object]) -> None:
        self.number = number
        self.handler = handler
        self._action = _Action()

    def __call__(self, number: int, frame: FrameType | None) -> None:
        _pending.append(partial(self.handler, number, frame))
        if not _state.held:
            _run_pending()
        elif _state.wake is not None:
            _state.wake()

    def put(self, handler: object) -> None:
        """Changes only Python's table. A library's own handler, and SA_RESTART, stay."""
        _sigaction(self.number, None, self._action)
        _signal.signal(self.number, handler)
        _sigaction(self.number, self._action, None)


_guards: dict[int, _Guard] = {}


def _install() -> None:
    for number in _SIGNALS:
        handler = _signal.getsignal(number)
        if callable(handler) and type(handler) is not _Guard:
            guard = _guards.get(number)
            if guard is None or guard.handler is not handler:
                guard = _guards[number] = _Guard(number, handler)
            guard.put(guard)


def _restore() -> None:
    for number in _guards:
        guard = _signal.getsignal(number)
        if type(guard) is _Guard:
            guard.put(guard.handler)


def _run_pending() -> None:
    if _pending:
        try:
            _pending.popleft()()
        finally:
            _run_pending()


def _holding() -> bool:
    return _state.held and threading.get_ident() == _state.main


def shielded(function: Callable[..., T], *arguments: Any) -> T:
    if _state.held or threading.get_ident() != _state.main:
        return function(*arguments)
    nested = _state.inside
    try:
        _install()
        _state.held = _state.inside = True
        return function(*arguments)
    finally:
        _state.inside = nested
        _state.held = False
        try:
            _run_pending()
        finally:
            if not nested:
                _restore()


def exposed(function: Callable[..., T], *arguments: Any) -> T:
    """Runs the program's own code within a call, where it can be interrupted as usual."""
    if not _holding():
        return function(*arguments)
    try:
        _state.held = False
        _run_pending()
        return function(*arguments)
    finally:
        _state.held = True


def checkpoint() -> None:
    """Runs the handlers that were put off. They may raise, or make calls of their own."""
    if _pending:
        exposed(int)


def interruptibly(sleep: Callable[[], None], wake: Callable[[], None]) -> None:
    """A signal ends the sleep by `wake`, and then has its handler run."""
    if not _holding():
        sleep()
        return
    _state.wake = wake
    try:
        if not _pending:
            sleep()
    finally:
        _state.wake = None
    checkpoint()


def _forked() -> None:
    if _state.main != threading.get_ident():
        _state.held = _state.inside = False
    _state.main, _state.wake = threading.get_ident(), None
    _pending.clear()


os.register_at_fork(after_in_child=_forked)
