from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._arguments import check_integer, check_tag
from .._errors import HawserError, invalid
from .._peer import BasePeer
from .._running import uninterrupted
from .._waiting import Deadline
from . import wire
from .caller import Caller
from .server import Handler, Server
from .session import Session


class _Halves:
    """What every `Calls` on one peer and tag shares."""

    def __init__(self, peer: BasePeer[Any, Any, Any], tag: int) -> None:
        self.session = Session(peer._connection, peer._exports, tag)
        self.caller = Caller(self.session)
        self.server = Server(self.session)
        peer._connection.on_end.append(self._close)

    def on_message(self, message: memoryview) -> None:
        try:
            kind, id = wire.decode_head(message)
            if kind == wire.CALL:
                self.server.on_call(id, message)
            elif kind == wire.CANCEL:
                self.server.on_cancel(id)
            elif kind == wire.RELEASE:
                self.server.on_release(id)
            else:
                self.caller.on_answer(kind, id, message)
        except HawserError as failure:
            # No call can be blamed, and any might wait for ever.
            self.session.connection.fail(failure)

    def _close(self, _: HawserError) -> None:
        self.caller.close()
        self.server.close()


class BaseCalls:
    _peer_type: type[BasePeer[Any, Any, Any]]

    @uninterrupted
    def __init__(
        self,
        peer: BasePeer[Any, Any, Any],
        handlers: Mapping[str, Handler] | None = None,
        *,
        tag: int = wire.DEFAULT_TAG,
        concurrency: int | None = None,
        max_bytes: int | None = None,
    ) -> None:
        if not isinstance(peer, self._peer_type):
            raise invalid(f"Calls takes a Peer from the same module, not {peer!r:.40}.")
        handlers = {} if handlers is None else handlers
        if not isinstance(handlers, Mapping) or not all(
            isinstance(name, str) and callable(each) for name, each in handlers.items()
        ):
            raise invalid("handlers must be a dict from names to functions of (arguments, call).")
        tag = check_tag(tag)
        if concurrency is not None:
            concurrency = check_integer(concurrency, "concurrency", 1, wire.MAX_IN_FLIGHT)
        if max_bytes is not None:
            max_bytes = check_integer(max_bytes, "max_bytes")
        with peer._connection.monitor:
            first = tag not in peer._calls
            if first:
                peer._calls[tag] = _Halves(peer, tag)
            halves: _Halves = peer._calls[tag]
            self._halves = halves
            halves.server.handlers.update(handlers)
            halves.server.concurrency = concurrency or halves.server.concurrency
            if max_bytes is not None:
                halves.session.max_bytes = max_bytes
            if first:
                halves.session.listen(halves.on_message)

    async def _call(self, name: str, value: object = None, *, timeout: float | None = None) -> Any:
        """Gives the result, which is the caller's to keep. A timeout cancels the handler."""
        if not isinstance(name, str):
            raise invalid(f"call takes a name, not {name!r:.40}.")
        return await self._halves.caller.call(name, value, Deadline("call", timeout))
