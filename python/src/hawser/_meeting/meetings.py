"""When two contexts each connect to the other, at once or not, the second joins the first.

Both then hold the two ends of one connection. The lower incarnation decides.
"""

from __future__ import annotations

import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol, TypeVar

from .._connection import Connection
from .._errors import HawserError, from_system
from .._interrupts import checkpoint
from .._link import Link
from .._terms import Terms, negotiate
from .._waiting import FOREVER, Deadline, Monitor

MAX_NAME_LENGTH = 1024
#: A program that never accepts cannot have departed peers pile up for ever.
_MAX_DEPARTED = 1024


class _Connected(Protocol):
    _connection: Connection


P = TypeVar("P", bound=_Connected)


@dataclass(eq=False)
class _Meeting(Generic[P]):
    id: str
    dialled: bool
    joined: bool = False
    #: Its terms have been agreed, or have failed.
    settled: bool = False
    peer: P | None = None


class Meetings(Generic[P]):
    """In each call, `make` gives the peer once its terms are agreed, under the monitor."""

    def __init__(self) -> None:
        self.monitor = Monitor()
        self._by_incarnation: dict[str, list[_Meeting[P]]] = {}
        self._unaccepted: deque[P] = deque()

    def close(self, failure: HawserError) -> None:
        with self.monitor:
            self.monitor.error = self.monitor.error or failure
            self._unaccepted.clear()
            self.monitor.notify()

    async def accept(self, deadline: Deadline) -> P:
        with self.monitor:
            self.monitor.check()
            await self.monitor.wait(lambda: self._unaccepted, deadline)
            return self._unaccepted.popleft()

    async def admit(self, own: str, link: Link, theirs: str, make: Callable[[Terms], P]) -> None:
        peer = await self.hold(own, link, theirs, False, make, FOREVER)
        with self.monitor:
            if len(self._unaccepted) >= _MAX_DEPARTED:
                wanted = (each for each in self._unaccepted if not each._connection.spent)
                self._unaccepted = deque(wanted)
            self._unaccepted.append(peer)
            self.monitor.notify()

    async def hold(
        self,
        own: str,
        link: Link,
        theirs: str,
        dialled: bool,
        make: Callable[[Terms], P],
        deadline: Deadline,
    ) -> P:
        decides = dialled if own == theirs else own < theirs
        if decides:
            # With itself, a context holds both ends, and so has nothing to join.
            outcome = await self._decide(link, theirs if own != theirs else "", dialled, deadline)
        else:
            outcome = await self._obey(link, theirs, deadline)
        if not isinstance(outcome, str):
            link.close()
            return outcome
        meeting: _Meeting[P] = _Meeting(outcome, dialled)
        with self.monitor:
            self._by_incarnation.setdefault(theirs, []).append(meeting)
        try:
            if decides:
                link.step({"meeting": outcome})
            terms = await negotiate(link, deadline)
            checkpoint()
            return self._start(meeting, theirs, partial(make, terms))
        except BaseException:
            self._forget(theirs, meeting)
            raise

    def _start(self, meeting: _Meeting[P], theirs: str, make: Callable[[], P]) -> P:
        with self.monitor:
            self.monitor.check()
            try:
                peer = make()
            except OSError as cause:
                raise from_system(cause, "NO_RESOURCE", "connect") from cause
            peer._connection.on_over.append(partial(self._forget, theirs, meeting))
            peer._connection.start()
            meeting.peer, meeting.settled = peer, True
            self.monitor.notify()
        return peer

    def _forget(self, theirs: str, meeting: _Meeting[P]) -> None:
        with self.monitor:
            meeting.peer, meeting.settled = None, True
            self._by_incarnation[theirs].remove(meeting)
            if not self._by_incarnation[theirs]:
                del self._by_incarnation[theirs]
            self.monitor.notify()

    async def _usable(self, meeting: _Meeting[P], deadline: Deadline) -> P | None:
        with self.monitor:
            await self.monitor.wait(lambda: meeting.settled, deadline)
            peer = meeting.peer
        return peer if peer and peer._connection.monitor.error is None else None

    async def _decide(self, link: Link, theirs: str, dialled: bool, deadline: Deadline) -> P | str:
        """Gives the peer to join, or the id of a new meeting."""
        for meeting in self._by_incarnation.get(theirs, [])[:]:
            if meeting.dialled == dialled or meeting.joined:
                continue
            meeting.joined = True
            # Once it is ready here, the other side knows of it too.
            if peer := await self._usable(meeting, deadline):
                link.step({"join": meeting.id})
                if (await link.next_step(deadline)).raw.get("joined") is True:
                    return peer
        return str(uuid.uuid4())

    async def _obey(self, link: Link, theirs: str, deadline: Deadline) -> P | str:
        while "join" in (verdict := await link.next_step(deadline)):
            id = verdict.text("join")
            found = [each for each in self._by_incarnation.get(theirs, [])[:] if each.id == id]
            peer = await self._usable(found[0], deadline) if found else None
            link.step({"joined": peer is not None})
            if peer is not None:
                return peer
        return verdict.text("meeting")
