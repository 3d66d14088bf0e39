from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ._errors import HawserError, error, violation
from ._fields import Fields, error_fields
from ._frames import ANSWER, CALL, Frame, encode_json
from ._link import Link
from ._system import Descriptor
from ._waiting import Deadline, Monitor


class Parcel(NamedTuple):
    details: Any = None
    descriptors: Sequence[Descriptor] = ()


class Answer:
    """What a request will come to."""

    outcome: Parcel | HawserError | None = None
    #: What must live until the peer has answered.
    keep: object = None


class Calls:
    """Requests and notices on the link. A notice has id 0, and gets no answer."""

    def __init__(self, link: Link, monitor: Monitor) -> None:
        self.handlers: dict[str, Callable[[Fields], Parcel | None]] = {}
        #: Each is given the function that answers, to call when it is ready.
        self.slow_handlers: dict[str, Callable[[Fields, Callable[[], None]], None]] = {}
        self._link = link
        self._monitor = monitor
        self._pending: dict[int, Answer] = {}
        self._ids = itertools.count(1)

    def notify(self, name: str, details: object, id: int = 0) -> None:
        if self._monitor.error is None:
            self._link.write(encode_json(CALL, {"id": id, "name": name, "details": details}))

    def ask(self, name: str, details: object) -> Answer:
        id = next(self._ids)
        answer = self._pending[id] = Answer()
        self.notify(name, details, id)
        return answer

    async def request(self, name: str, details: object, deadline: Deadline) -> Parcel:
        with self._monitor:
            answer = self.ask(name, details)
            await self._monitor.wait(lambda: answer.outcome is not None, deadline)
        assert answer.outcome is not None
        if isinstance(answer.outcome, HawserError):
            raise answer.outcome.again()
        return answer.outcome

    def on_call(self, frame: Frame) -> None:
        call = Fields.parse(frame.payload)
        id, name = call.size("id"), call.text("name")
        if name in self.slow_handlers:
            self.slow_handlers[name](call.fields("details"), partial(self._answer, id, {}))
            return
        handler = self.handlers.get(name)
        if handler is None:
            raise violation("a request that is not known here")
        try:
            details, descriptors = handler(call.fields("details")) or Parcel()
            body = {} if details is None else {"details": details}
        except HawserError as failure:
            if failure.code == "HAWSER_PROTOCOL":
                raise
            body, descriptors = {"error": error_fields(failure)}, ()
        self._answer(id, body, descriptors)

    def on_answer(self, frame: Frame) -> None:
        body = Fields.parse(frame.payload)
        answer = self._pending.pop(body.size("id"), None)
        if answer is None:
            raise violation("an answer to no request")
        if "error" in body:
            answer.outcome = body.error("error")
        elif frame.short:
            message = "This process is out of file descriptors. Raise the limit (ulimit -n)."
            answer.outcome = error("NO_RESOURCE", message)
        else:
            answer.outcome = Parcel(body.raw.get("details"), frame.descriptors)

    def _answer(
        self, id: int, body: dict[str, Any], descriptors: Sequence[Descriptor] = ()
    ) -> None:
        if id != 0:
            self._link.write(encode_json(ANSWER, {"id": id, **body}, len(descriptors)), descriptors)
