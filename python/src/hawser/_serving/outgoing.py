from __future__ import annotations

from typing import Any

from .._array import Array
from .._copying import fill, on_host
from .._cuda.memory import CudaMemory
from .._memory import Memory
from .._region import BaseRegion
from .session import Session, Staged
from .values import Split
from .wire import CALL, RESULT, encode, padded

#: Tensors travel inside the message until they add up to this.
_MAX_INLINE_BYTES = 32 << 10


class Outgoing:
    """A call's arguments, or its result if it has no name, and what they hold for the peer."""

    __slots__ = ("_keys", "_session", "_staged", "has_keys", "message")

    def __init__(self, session: Session) -> None:
        self._session = session
        self._keys: list[str] = []
        self._staged: Staged | None = None
        #: Whether the peer reads any of it by a key.
        self.has_keys = False
        self.message = b""

    def prepare(self, id: int, name: str | None, value: object) -> None:
        """It copies tensors, and waits for GPUs. Whatever becomes of it, `end` must follow."""
        self.message = self._encode(id, name, Split(value))

    def end(self) -> None:
        """The caller holds the monitor."""
        while self._keys:
            self._session.withdraw(self._keys.pop())
        if self._staged is not None:
            self._session.give_staging(self._staged)
        self._staged = None

    def _encode(self, id: int, name: str | None, split: Split) -> bytes:
        entries, inline, inline_bytes = [], [], 0
        copies: list[tuple[dict[str, Any], Memory]] = []
        for path, array in split.tensors:
            memory = array._window
            entry = {"path": path, "dtype": array.dtype, "shape": array.shape, "offset": 0}
            entries.append(entry)
            if memory.byte_length == 0:
                continue
            in_host = memory.kind == "host"
            fits = in_host and inline_bytes + memory.byte_length <= _MAX_INLINE_BYTES
            if not in_host:
                entry["memory"] = memory.name
                memory.wait_for_work(None)
            if (name is not None or not fits) and self._lend(array, entry):
                self.has_keys = True
            elif fits:
                inline.append(on_host(memory))
                entry["offset"] = inline_bytes
                inline_bytes += padded(memory.byte_length)
            else:
                copies.append((entry, memory))
        if copies:
            self._stage(copies)
        body = {"value": split.value, "tensors": entries}
        if name is None:
            return encode(RESULT, id, body, inline)
        return encode(CALL, id, {"name": name, **body}, inline)

    def _lend(self, array: Array, entry: dict[str, Any]) -> bool:
        """Memory on a GPU, and host memory that the peer can map."""
        session, memory = self._session, array._window
        access = session.access if memory.writable else "read"
        region, offset = (array._origin[0](), array._origin[1]) if array._origin else (None, 0)
        if (
            isinstance(region, BaseRegion)
            and region._lendable(session.exports)
            and (session.connection.link.local or memory.byte_length == region.byte_length)
        ):
            entry.update(key=region._standing_key(access), offset=offset, lent=access != "read")
            return True
        # The driver does not share a mapping of a peer's memory onwards.
        if not isinstance(memory, CudaMemory) or memory.mapped:
            return False
        self._keys.append(session.issue(memory, access))
        entry.update(key=self._keys[-1], lent=access != "read")
        return True

    def _stage(self, copies: list[tuple[dict[str, Any], Memory]]) -> None:
        session = self._session
        session.check_copy(sum(memory.byte_length for _, memory in copies))
        size = sum(padded(memory.byte_length) for _, memory in copies)
        staged = self._staged = session.take_staging(size)
        self.has_keys = True
        offset = 0
        for entry, memory in copies:
            fill(staged.memory.part(offset, memory.byte_length), memory)
            entry.update(key=staged.key, offset=offset)
            offset += padded(memory.byte_length)
