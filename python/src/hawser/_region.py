from __future__ import annotations

from ._arguments import Access
from ._array import Viewable
from ._capabilities import decode_key
from ._errors import error
from ._exports import Exports
from ._memory import HostMemory, Memory
from ._segment import Segment
from ._waiting import Deadline


class Region(Viewable):
    """Memory of this process, which peers can be given keys to."""

    def __init__(self, exports: Exports, memory: Memory) -> None:
        self.memory = memory.name
        self.byte_length = memory.byte_length
        self._exports = exports
        self._held: Memory | None = memory
        self._secrets: set[str] = set()
        #: By access, the key under which calls lend it.
        self._standing: dict[str, str] = {}

    def export(self, *, access: Access = "read-write", stream: object = None) -> str:
        """Makes a key, once queued GPU work is done: that of `stream`, or else all of it."""
        key = self._exports.issue(self._memory(), access, stream)
        self._secrets.add(decode_key(key).secret)
        return key

    def revoke(self, key: str, *, timeout: float | None = None) -> None:
        """Once this returns, nothing more lands through the key."""
        secret = self._exports.secret_of(key, self._secrets)
        self._exports.revoke([secret], Deadline("revoke", timeout))
        self._secrets.discard(secret)

    def free(self, *, timeout: float | None = None) -> None:
        """Revokes every key. The memory itself goes with the last view of it."""
        deadline = Deadline("free", timeout)
        self._held = None
        self._exports.revoke(list(self._secrets), deadline)
        self._secrets.clear()

    def __enter__(self) -> Region:
        return self

    def __exit__(self, *_: object) -> None:
        self.free()

    def __repr__(self) -> str:
        return f"<hawser.Region of {self.byte_length} bytes in {self.memory}>"

    def _lendable(self, exports: Exports) -> bool:
        """Whether a peer of that context can map it."""
        memory = self._memory()
        mappable = not isinstance(memory, HostMemory) or Segment.around(memory) is not None
        return exports is self._exports and mappable

    def _standing_key(self, access: Access) -> str:
        """The same each time, so that a peer attaches it once."""
        self._memory()
        if access not in self._standing:
            self._standing[access] = self.export(access=access)
        return self._standing[access]

    def _memory(self) -> Memory:
        if self._held is None:
            raise error("CLOSED", "This region has been freed, or its context closed.")
        return self._held
