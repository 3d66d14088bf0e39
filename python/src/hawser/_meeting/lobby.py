"""Where incoming sockets wait until they have proved a secret, and asked to connect.

One thread runs all their handshakes side by side, whatever the program is doing.
"""

from __future__ import annotations

import asyncio
import contextlib
import selectors
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._errors import HawserError, violation
from .._link import Link
from .._loop import drive
from .._running import Operation, Pause, Ready
from .._waiting import FOREVER, Deadline, Monitor
from .keys import Keys
from .meetings import MAX_NAME_LENGTH
from .preamble import (
    DATA,
    PREAMBLE_BYTES,
    TICKET_BYTES,
    WATCH,
    check_preamble,
    encode_preamble,
    purpose_of,
    secure,
    tune,
)
from .proof import prove_as_listener

#: How many may wait, and for how long: at one port before the first frame, and before the proof.
MAX_CALLERS, CALLER_SECONDS = 1024, 30
MAX_STRANGERS, STRANGER_SECONDS = 512, 60
_RETRY_SECONDS = 0.1

Secrets = Callable[[], Iterable[bytes]]
#: Takes a link, the peer's incarnation and the name that it gave.
Admit = Callable[[Link, str, str | None], Operation[None]]


class _Room:
    """When it is full the oldest is dropped, so that holding connections keeps nobody out."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._tasks: dict[Any, None] = {}

    @contextlib.contextmanager
    def seat(self) -> Iterator[None]:
        if len(self._tasks) >= self._size:
            del self._tasks[oldest := next(iter(self._tasks))]
            oldest.cancel()
        self._tasks[task := asyncio.current_task()] = None
        try:
            yield
        finally:
            self._tasks.pop(task, None)


class Lobby:
    def __init__(self, own: str, keys: Keys, admit: Admit) -> None:
        self._own = own
        self._keys = keys
        self._admit = admit
        self._strangers = _Room(MAX_STRANGERS)
        #: By ticket and purpose, those that wait for their other half.
        self._unpaired: dict[tuple[bytes, bool], tuple[Link, Pause]] = {}
        #: Each has a socket, which closes with it unless it has been passed on.
        self._tasks: dict[socket.socket, asyncio.Task[None]] = {}
        self._closed = Monitor()
        # Unlike epoll, this has no state in the kernel that a forked child would share.
        self._loop = asyncio.SelectorEventLoop(selectors.PollSelector())
        threading.Thread(target=self._run, name="hawser lobby", daemon=True).start()

    def add(self, server: socket.socket, secrets: Secrets) -> None:
        server.setblocking(False)
        self._loop.call_soon_threadsafe(self._start, server, self._accept, server, secrets)

    def remove(self, server: socket.socket) -> None:
        self._loop.call_soon_threadsafe(self._cancel, server)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def removed(self, server: socket.socket, deadline: Deadline) -> None:
        with self._closed:
            await self._closed.outwait(lambda: server.fileno() < 0, deadline)

    def forked(self) -> None:
        """The child's copies would keep the parent's places and callers open after its death."""
        self._closed.forked()
        for each in self._tasks:
            each.close()
        _inherited.append(self)

    def _run(self) -> None:
        loop = self._loop
        loop.run_forever()
        while tasks := list(self._tasks.values()):
            for task in tasks:
                task.cancel()
            loop.run_until_complete(asyncio.wait(tasks))
        loop.close()

    def _start(
        self, owned: socket.socket, work: Callable[..., Operation[None]], *rest: Any
    ) -> None:
        async def run() -> None:
            # A caller that fails its handshake has been told, where it can be.
            with contextlib.suppress(HawserError, OSError):
                await drive(work(*rest))

        def end(_: object) -> None:
            if self._tasks.pop(owned, None):
                owned.close()
            with self._closed:
                self._closed.notify()

        self._tasks[owned] = self._loop.create_task(run())
        self._tasks[owned].add_done_callback(end)

    def _cancel(self, owned: socket.socket) -> None:
        if task := self._tasks.get(owned):
            task.cancel()

    async def _accept(self, server: socket.socket, secrets: Secrets) -> None:
        callers = _Room(MAX_CALLERS)
        while True:
            await Ready(server, False, FOREVER.left)
            try:
                link = Link(server.accept()[0])
            except BlockingIOError:
                continue
            except OSError:
                # Out of descriptors, most likely. The caller stays in the backlog.
                await Pause(_RETRY_SECONDS)
                continue
            self._start(link.socket, self._receive, link, callers, secrets)

    async def _receive(self, link: Link, callers: _Room, secrets: Secrets) -> None:
        try:
            if not link.local:
                with callers.seat():
                    if not await self._introduce(link, Deadline("introduction", CALLER_SECONDS)):
                        return
            with self._strangers.seat():
                deadline = Deadline("proof", STRANGER_SECONDS)
                theirs = await prove_as_listener(link, self._own, secrets, deadline)
            # The dialler may have proved itself on several sockets. It begins on one.
            begin = await link.next_step(FOREVER)
            name = begin.text("name") if "name" in begin else None
            if name is not None and len(name) > MAX_NAME_LENGTH:
                raise violation("a name that is too long")
            await self._admit(link, theirs, name)
            del self._tasks[link.socket]
        except BaseException:
            link.close()
            raise

    async def _introduce(self, link: Link, deadline: Deadline) -> bool:
        """Says whether it is a control link, with its watch connection if it has one."""
        tune(link.socket)
        keys, preamble = self._keys.now(), await link.next_bytes(PREAMBLE_BYTES, deadline)
        purpose = purpose_of(preamble, "the caller")
        if purpose != WATCH:
            link.write(encode_preamble(purpose, bool(keys)))
        check_preamble(preamble, bool(keys), "The caller")
        if purpose == DATA:
            return False
        if keys and purpose != WATCH:
            await secure(link, keys, True, deadline)
        if purpose != 0:
            ticket = await link.next_bytes(TICKET_BYTES, deadline)
            await self._pair(link, ticket, purpose == WATCH, deadline)
        return purpose != WATCH

    async def _pair(self, link: Link, ticket: bytes, is_watch: bool, deadline: Deadline) -> None:
        if waiting := self._unpaired.pop((ticket, not is_watch), None):
            control, watch = (waiting[0], link) if is_watch else (link, waiting[0])
            control.watch = socket.socket(fileno=watch.socket.detach())
            waiting[1].wake()
            return
        if (ticket, is_watch) in self._unpaired:
            raise violation("a ticket that is in use")
        pause = Pause(0)
        self._unpaired[ticket, is_watch] = link, pause
        try:
            while not pause.woken:
                pause.seconds = deadline.check()
                await pause
        finally:
            if not pause.woken:
                del self._unpaired[ticket, is_watch]


#: A forked child must not collect its parent's loops, whose tasks would complain.
_inherited: list[Lobby] = []
