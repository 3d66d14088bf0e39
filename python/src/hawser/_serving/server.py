from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .._errors import HawserError, error, invalid
from .._memory import Memory
from .._waiting import Deadline
from .incoming import open_contents
from .outgoing import Outgoing
from .session import Session
from .wire import MAX_IN_FLIGHT, MAX_QUEUED_BYTES, Contents, encode_failure, malformed

_FOREVER = Deadline("call", None)


class Call:
    """What a handler gets beside its arguments."""

    #: Whether the caller has given up, or gone away. A long handler should look now and then.
    cancelled = False
    _released = False

    def __init__(self, id: int, handler: Handler, contents: Contents, byte_length: int) -> None:
        self._id = id
        self._handler = handler
        self._contents = contents
        self._byte_length = byte_length


Handler = Callable[[Any, Call], object]


class Server:
    """The serving half. The thread in `serve` runs calls, and others join only while it is busy."""

    def __init__(self, session: Session) -> None:
        self.handlers: dict[str, Handler] = {}
        self.concurrency = 8
        self._session = session
        self._calls: dict[int, Call] = {}
        self._queue: OrderedDict[int, Call] = OrderedDict()
        self._queued_bytes = 0
        #: Set while a thread is in `serve`.
        self._helpers: ThreadPoolExecutor | None = None
        self._helping = 0
        self._idle = False

    def serve(self) -> None:
        connection, monitor = self._session.connection, self._session.monitor
        with monitor:
            if self._helpers is not None:
                raise invalid("Another thread is serving already. Raise concurrency instead.")
            helpers = self._helpers = ThreadPoolExecutor(MAX_IN_FLIGHT, "hawser call")
        try:
            while True:
                with monitor:
                    self._idle = True
                    connection.read_until(self._queue.__len__)
                    self._idle = False
                    if monitor.error is not None:
                        break
                    call = self._take()
                    self._enlist()
                self._run(call)
        finally:
            with monitor:
                self._helpers = None
                for call in self._calls.values():
                    call.cancelled = call.cancelled or call._id not in self._queue
            helpers.shutdown()
        if connection.failure is not None:
            raise connection.failure.again()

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
        self._calls[id] = self._queue[id] = Call(id, handler, contents, len(message))
        self._queued_bytes += len(message)
        if not self._idle:
            self._enlist()

    def on_cancel(self, id: int) -> None:
        if call := self._calls.get(id):
            call.cancelled = True
        if call and self._queue.pop(id, None):
            self._queued_bytes -= call._byte_length
            del self._calls[id]
            self._session.send(encode_failure(id, error("ABORTED", "The caller gave up.")))

    def on_release(self, id: int) -> None:
        if id not in self._queue and (call := self._calls.pop(id, None)):
            call._released = True

    def close(self) -> None:
        self._queue.clear()
        for call in self._calls.values():
            call.cancelled = True
        self._calls.clear()

    def _take(self) -> Call:
        _, call = self._queue.popitem(last=False)
        self._queued_bytes -= call._byte_length
        return call

    def _enlist(self) -> None:
        while self._queue and self._helpers and self._helping + 1 < self.concurrency:
            self._helpers.submit(self._help, self._take())
            self._helping += 1

    def _help(self, call: Call) -> None:
        try:
            self._run(call)
        finally:
            with self._session.monitor:
                self._helping -= 1
                self._enlist()

    def _run(self, call: Call) -> None:
        """Whatever goes wrong, the caller is answered."""
        session, in_handler = self._session, False
        result: Outgoing | None = None
        on_gpu: list[Memory] = []
        try:
            try:
                value, on_gpu = open_contents(session, call._contents, True, _FOREVER)
                in_handler = True
                value = None if call.cancelled else call._handler(value, call)
                in_handler = False
            finally:
                # The caller may reuse its memory once it has the answer.
                for memory in {each.name: each for each in on_gpu}.values():
                    memory.wait_for_work(None)
            result = Outgoing(session, call._id, None, None if call.cancelled else value)
        except BaseException as cause:
            with session.monitor:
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
                    session.connection.read_until(lambda: call._released)
            finally:
                if not call._released:
                    self._calls.pop(call._id, None)
                result.end()
