from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._arguments import check_integer, check_tag
from .._errors import HawserError, invalid
from .._peer import Peer
from .._waiting import Deadline
from . import wire
from .caller import Caller
from .server import Handler, Server
from .session import Session


class _Halves:
    """What every `Calls` on one peer and tag shares."""

    def __init__(self, peer: Peer, tag: int) -> None:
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


class Calls:
    """Serves handlers to a peer, and calls the peer's. Values are JSON with tensors anywhere.

    A handler takes `(arguments, call)`. Making another for the same peer and tag adds handlers.
    `concurrency` is how many run at once, 8 by default. `max_bytes` is the most that is copied for
    one call's tensors, or for one result's: 1 GiB by default.
    """

    def __init__(
        self,
        peer: Peer,
        handlers: Mapping[str, Handler] | None = None,
        *,
        tag: int = wire.DEFAULT_TAG,
        concurrency: int | None = None,
        max_bytes: int | None = None,
    ) -> None:
        if not isinstance(peer, Peer):
            raise invalid(f"Calls takes a Peer, not {peer!r:.40}.")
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
            halves = self._halves = peer._calls[tag]
            halves.server.handlers.update(handlers)
            halves.server.concurrency = concurrency or halves.server.concurrency
            if max_bytes is not None:
                halves.session.max_bytes = max_bytes
            if first:
                halves.session.listen(halves.on_message)

    def serve(self) -> None:
        """Runs handlers until a side closes. The peer's death is an error."""
        self._halves.server.serve()

    def call(self, name: str, value: object = None, *, timeout: float | None = None) -> Any:
        """Gives the result, which is the caller's to keep. A timeout cancels the handler."""
        if not isinstance(name, str):
            raise invalid(f"call takes a name, not {name!r:.40}.")
        return self._halves.caller.call(name, value, Deadline("call", timeout))
