from __future__ import annotations

import contextlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Any

from .._errors import HawserError, error, invalid
from .._memory import Memory
from .._running import Cleanup, Invoke, Work
from .._waiting import FOREVER
from .incoming import open_contents
from .outgoing import Outgoing
from .session import Session
from .wire import MAX_IN_FLIGHT, MAX_QUEUED_BYTES, Contents, encode_failure, malformed


class Call:
    """What a handler gets beside its arguments."""

    #: Whether the caller has given up, or gone away. A long handler should look now and then.
    cancelled = False
    _released = False
    _on_cancel: Callable[[], object] | None = None

    def __init__(self, id: int, handler: Handler, contents: Contents, byte_length: int) -> None:
        self._id = id
        self._handler = handler
        self._contents = contents
        self._byte_length = byte_length

    def _cancel(self) -> None:
        if not self.cancelled:
            self.cancelled = True
            if self._on_cancel is not None:
                self._on_cancel()


Handler = Callable[[Any, Call], object]


class Server:
    """The serving half. Whoever serves it takes calls from its queue, and runs each."""

    def __init__(self, session: Session) -> None:
        self.handlers: dict[str, Handler] = {}
        self.concurrency = 8
        self.monitor = session.monitor
        self.queue: OrderedDict[int, Call] = OrderedDict()
        #: Runs under the monitor when a call has been queued.
        self.on_queued: Callable[[], None] | None = None
        self._session = session
        self._calls: dict[int, Call] = {}
        self._queued_bytes = 0
        self._served = False

    @contextlib.contextmanager
    def serving(self) -> Iterator[None]:
        """Cancels the calls that are still running at its end, and raises the peer's death."""
        with self.monitor:
            if self._served:
                raise invalid("This peer is being served already. Raise concurrency instead.")
            self._served = True
        try:
            yield
        finally:
            with self.monitor:
                self._served, self.on_queued = False, None
                for call in self._calls.values():
                    if call._id not in self.queue:
                        call._cancel()
        if (failure := self._session.connection.failure) is not None:
            raise failure.again()

    def on_call(self, id: int, message: memoryview) -> None:
        if id in self._calls:
            raise malformed("a call whose id is in use")
        try:
            if len(self._calls) >= MAX_IN_FLIGHT or self._queued_bytes > MAX_QUEUED_BYTES:
                raise error("NO_RESOURCE", "Too many calls wait. Make fewer at a time.")
            contents = Contents(message)
            handler = self.handlers.get(contents.name) if type(contents.name) is str else None
            if handler is None:
                known = ", ".join(self.handlers) or "nothing"
                raise error("UNSUPPORTED", f"It has no such handler. It serves {known}.")
        except HawserError as failure:
            self._session.send(encode_failure(id, failure))
            return
        self._calls[id] = self.queue[id] = Call(id, handler, contents, len(message))
        self._queued_bytes += len(message)
        if self.on_queued is not None:
            self.on_queued()

    def on_cancel(self, id: int) -> None:
        if call := self._calls.get(id):
            call._cancel()
        if call and self.queue.pop(id, None):
            self._queued_bytes -= call._byte_length
            del self._calls[id]
            self._session.send(encode_failure(id, error("ABORTED", "The caller gave up.")))

    def on_release(self, id: int) -> None:
        if id not in self.queue and (call := self._calls.pop(id, None)):
            call._released = True

    def close(self) -> None:
        self.queue.clear()
        for call in self._calls.values():
            call._cancel()
        self._calls.clear()

    def take(self) -> Call:
        _, call = self.queue.popitem(last=False)
        self._queued_bytes -= call._byte_length
        return call

    async def run(self, call: Call) -> None:
        """Whatever goes wrong, the caller is answered."""
        session, in_handler = self._session, False
        result = Outgoing(session)
        on_gpu: list[Memory] = []
        try:
            try:
                value = await open_contents(session, call._contents, on_gpu, FOREVER)
                in_handler = True
                value = None if call.cancelled else await Invoke(call._handler, value, call)
                in_handler = False
            except GeneratorExit:
                on_gpu.clear()
                raise
            finally:
                # The caller may reuse its memory once it has the answer.
                for memory in {each.name: each for each in on_gpu}.values():
                    await Cleanup(memory.wait_for_work, None)
            await Work(result.prepare, call._id, None, None if call.cancelled else value)
        except BaseException as cause:
            with session.monitor:
                result.end()
                self._calls.pop(call._id, None)
                session.send(encode_failure(call._id, cause, in_handler))
            if isinstance(cause, Exception):
                return
            raise
        with session.monitor:
            try:
                session.send(result.message)
                # Its turn lasts until the result is copied, since the next call may overwrite that.
                if result.has_keys:
                    await self.wait(lambda: call._released)
            finally:
                if not call._released:
                    self._calls.pop(call._id, None)
                result.end()

    async def wait(self, done: Callable[[], object]) -> bool:
        """Says whether the connection goes on. The caller holds the monitor."""
        await self.monitor.outwait(lambda: done() or self.monitor.error is not None, FOREVER)
        return self.monitor.error is None
