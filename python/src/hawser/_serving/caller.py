from __future__ import annotations

from typing import Any

from .._errors import HawserError, error
from .._running import Work
from .._waiting import Deadline
from .incoming import open_contents
from .outgoing import Outgoing
from .session import Session
from .wire import (
    CANCEL,
    FAILURE,
    MAX_IN_FLIGHT,
    RELEASE,
    Contents,
    decode_failure,
    encode,
    malformed,
)


class _Pending:
    """A call, from when it is made until the peer has answered. Its caller may give up sooner."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.sent: Outgoing | None = None
        self.outcome: Contents | HawserError | None = None
        #: The peer holds the result until it is released.
        self.held = False
        self.abandoned = False


class Caller:
    """The calling half. Each call gets one answer, which says that its handler has let go."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._pending: dict[int, _Pending] = {}
        self._last_id = 0

    async def call(self, name: str, value: object, deadline: Deadline) -> Any:
        session, monitor, call = self._session, self._session.monitor, _Pending(name)
        with monitor:
            monitor.check()
            if len(self._pending) >= MAX_IN_FLIGHT:
                message = f"{MAX_IN_FLIGHT} calls to this peer are in flight."
                raise error("NO_RESOURCE", f"{message} Wait for some of them.")
            while (id := (self._last_id + 1) % 2**32) in self._pending:
                self._last_id = id
            self._last_id = id
            self._pending[id] = call
        sent = Outgoing(session)
        try:
            await Work(sent.prepare, id, name, value)
            with monitor:
                call.sent = sent
                session.send(sent.message)
                await monitor.wait(lambda: call.outcome is not None, deadline)
            if isinstance(call.outcome, HawserError):
                raise call.outcome.again()
            assert call.outcome is not None
            return await open_contents(session, call.outcome, None, deadline)
        finally:
            with monitor:
                if call.sent is None:
                    sent.end()
                if call.sent is None or call.outcome is not None or monitor.error is not None:
                    self._finish(id, call)
                else:
                    call.abandoned = True
                    session.send(encode(CANCEL, id))

    def on_answer(self, kind: int, id: int, message: memoryview) -> None:
        call = self._pending.get(id)
        if call is None or call.sent is None or call.outcome is not None:
            raise malformed("an answer to no call")
        try:
            if kind == FAILURE:
                call.outcome = decode_failure(call.name, message)
            else:
                call.held = True
                call.outcome = Contents(message)
                call.held = call.outcome.has_keys
        except HawserError as failure:
            call.outcome = failure.again()
        if call.abandoned:
            self._finish(id, call)

    def close(self) -> None:
        for id, call in list(self._pending.items()):
            if call.abandoned:
                self._finish(id, call)

    def _finish(self, id: int, call: _Pending) -> None:
        del self._pending[id]
        if call.held:
            self._session.send(encode(RELEASE, id))
        if call.sent is not None:
            call.sent.end()
