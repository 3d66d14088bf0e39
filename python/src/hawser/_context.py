from __future__ import annotations

import atexit
import contextlib
import os
import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from ._arguments import Access, check_integer, check_name
from ._buffers import memory_of
from ._capabilities import encode_address
from ._connection import Connection
from ._copying import settled
from ._errors import HawserError, error, invalid
from ._exports import Exports
from ._link import Link
from ._meeting.dial import dial
from ._meeting.keys import Keys
from ._meeting.listeners import Listeners, Listening
from ._meeting.meetings import MAX_NAME_LENGTH, Meetings
from ._meeting.places import check_secret, to_address, to_place
from ._meeting.sockets import closing_on_failure
from ._memory import Memory
from ._peer import BasePeer
from ._region import BaseRegion
from ._running import run, uninterrupted
from ._segment import Segment
from ._terms import Terms
from ._waiting import Deadline

_EXIT_SECONDS = 5

Path = str | os.PathLike[str]
TlsKey = str | Sequence[str] | None


class BaseListener:
    """A meeting place that survives restarts."""

    def __init__(self, listeners: Listeners, listening: Listening) -> None:
        #: The port that was bound, or None for a path.
        self.port = listening.port
        self._listeners = listeners
        self._listening = listening

    @property
    def address(self) -> str:
        """For `connect`. It holds the secret, and serves whoever listens here with that secret."""
        return encode_address(self._listening.address)

    def __repr__(self) -> str:
        return f"<hawser.Listener at {self._listening.address.path or f'port {self.port}'}>"

    async def _close(self, *, timeout: float | None = None) -> None:
        """Peers that have connected stay connected."""
        await self._listeners.stop(self._listening, Deadline("close", timeout))


R = TypeVar("R", bound=BaseRegion)
P = TypeVar("P", bound=BasePeer[Any, Any, Any])
L = TypeVar("L", bound=BaseListener)


class BaseContext(Generic[R, P, L]):
    """Regions and peers. Its keys serve every peer that it has, later ones too."""

    _region_type: type[R]
    _peer_type: type[P]
    _listener_type: type[L]

    def __init__(self, *, tls_key: TlsKey = None) -> None:
        self._keys = Keys(tls_key)
        self._exports = Exports()
        self._regions: weakref.WeakSet[R] = weakref.WeakSet()
        self._meetings: Meetings[P] = Meetings()
        self._listeners = Listeners(self._keys)
        _contexts.add(self)

    @property
    @uninterrupted
    def address(self) -> str:
        """Lets its holder connect while this context lives. Treat it as a password."""
        self._expect_callers()
        return self._listeners.address(self._exports.incarnation)

    @uninterrupted
    def allocate(self, byte_length: int) -> R:
        """Zeroed host memory, which a peer on this host maps."""
        self._check_open()
        return self._add(Segment.create(check_integer(byte_length, "byte_length")).memory())

    @uninterrupted
    def register(self, data: object) -> R:
        """A region on a buffer, array or tensor, which it holds until it is freed."""
        self._check_open()
        return self._add(memory_of(data))

    async def _connect(
        self,
        address: Path | None = None,
        *,
        path: Path | None = None,
        host: str | None = None,
        port: int | None = None,
        secret: str | bytes | None = None,
        name: str | None = None,
        wait: bool = False,
        timeout: float | None = None,
    ) -> P:
        """With `wait`, it keeps trying until somebody listens there."""
        self._check_open()
        deadline, own = Deadline("connect", timeout), self._exports.incarnation
        if name is not None and not (isinstance(name, str) and len(name) <= MAX_NAME_LENGTH):
            raise invalid(f"name must be a str of at most {MAX_NAME_LENGTH} characters.")
        target = to_address(address, path, host, port, secret)
        link, theirs = await dial(own, target, self._keys, wait, deadline, self._check_open)
        with closing_on_failure(link):
            link.step({} if name is None else {"name": name})
            make = partial(self._make_peer, link, theirs, name)
            try:
                return await self._meetings.hold(own, link, theirs, True, make, deadline)
            except ConnectionError as cause:
                raise error("UNREACHABLE", f"Connecting failed. {cause}") from cause

    async def _listen(
        self,
        *,
        path: Path | None = None,
        host: str | None = None,
        port: int | None = None,
        secret: str | bytes | None = None,
    ) -> L:
        """With no secret, a path's file is for its owner only, and a port gets a random secret."""
        place, checked = to_place(path, host, port), check_secret(secret)
        self._expect_callers()
        return self._listener_type(self._listeners, await self._listeners.listen(place, checked))

    async def _accept(self, *, timeout: float | None = None) -> P:
        """Gives the next peer that has connected."""
        return await self._meetings.accept(Deadline("accept", timeout))

    async def _next(self) -> P | None:
        """Gives None once the context has closed."""
        with contextlib.suppress(HawserError):
            return await self._accept()
        return None

    async def _publish(
        self, name: str, data: object, *, access: Access = "read", stream: object = None
    ) -> str:
        """Gives a key, and lets any connected peer attach it by name, until the key ends.

        What is not a region is held until `peer.revoke` or `close`.
        """
        self._check_open()
        name = check_name(name)
        if isinstance(data, BaseRegion) and data._exports is self._exports:
            key = await data._export(access=access, stream=stream)
        else:
            memory = memory_of(data)
            await settled(memory, stream)
            key = self._exports.issue(memory, access)
        self._exports.publish(name, key)
        return key

    async def _close(self, *, timeout: float | None = None) -> None:
        """Closes every listener and peer, and frees every region."""
        deadline = Deadline("close", timeout)
        self._meetings.close(error("CLOSED", "This context has been closed."))
        servers, connections = self._listeners.close(), self._exports.connections[:]
        for connection in connections:
            connection.close()
        await self._listeners.closed(servers, deadline)
        for connection in connections:
            await connection.wait_until(lambda: False, deadline)
        for region in list(self._regions):
            await region._free()
        self._exports.by_secret.clear()
        self._exports.names.by_name.clear()

    def _check_open(self) -> None:
        self._meetings.monitor.check()

    def _add(self, memory: Memory) -> R:
        region = self._region_type(self._exports, memory)
        self._regions.add(region)
        return region

    def _expect_callers(self) -> None:
        self._listeners.start(self._exports.incarnation, self._admit)

    async def _admit(self, link: Link, theirs: str, name: str | None) -> None:
        make = partial(self._make_peer, link, theirs, name)
        await self._meetings.admit(self._exports.incarnation, link, theirs, make)

    def _make_peer(self, link: Link, theirs: str, name: str | None, terms: Terms) -> P:
        exports = self._exports
        connection = Connection(
            link, terms, exports.by_secret, exports.names, exports.watches.touch
        )
        exports.connections.append(connection)
        connection.on_over.append(lambda: exports.connections.remove(connection))
        return self._peer_type(self, connection, theirs, name)

    def _forked(self) -> None:
        self._meetings.monitor.forked()
        self._exports.watches.monitor.forked()
        self._listeners.forked()
        for connection in self._exports.connections:
            connection.forked()


_contexts: weakref.WeakSet[BaseContext[Any, Any, Any]] = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    for context in list(_contexts):
        with contextlib.suppress(HawserError):
            run(context._close, timeout=_EXIT_SECONDS)


def _forked() -> None:
    for context in list(_contexts):
        context._forked()
    _contexts.clear()


os.register_at_fork(after_in_child=_forked)
