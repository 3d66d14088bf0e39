from __future__ import annotations

from . import _packets as wire
from ._arguments import check_integer, check_range
from ._array import Viewable
from ._attachments import Attachment
from ._buffers import memory_of
from ._connection import Connection
from ._errors import error, invalid, read_only
from ._handshake import TRANSPORTS
from ._memory import Memory
from ._waiting import Deadline


class RemoteRegion(Viewable):
    """A peer's region. Atomics take words of 32 or 64 `bits`, and give the old word, signed."""

    def __init__(self, connection: Connection, attachment: Attachment) -> None:
        self.memory = attachment.memory
        self.byte_length = attachment.byte_length
        #: `shm` or `cuda-ipc` where it is mapped, and otherwise `control`.
        self.transport = TRANSPORTS[attachment.kind] if attachment.mapped else "control"
        self._connection = connection
        self._validity = attachment.validity
        self._attachment: Attachment | None = attachment

    @property
    def revoked(self) -> bool:
        """Whether the owner has revoked the key, freed the region or gone away."""
        return self._validity.error is not None

    def put(
        self,
        source: object,
        offset: int = 0,
        *,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Writes the source at `offset`. When this returns, the peer can see it."""
        if not self._attached().writable:
            raise read_only()
        local = memory_of(source, may_copy=True, stream=stream)
        self._move(True, local, offset, stream, Deadline("put", timeout))
        if self.transport != "control":
            self._connection.wake_peer()

    def get(
        self,
        target: object,
        offset: int = 0,
        *,
        stream: object = None,
        timeout: float | None = None,
    ) -> None:
        """Fills the target from `offset` on."""
        self._move(False, memory_of(target, written=True), offset, stream, Deadline("get", timeout))

    def fetch_add(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return self._atomic(wire.ADD, offset, value, value, bits, timeout)

    def fetch_and(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return self._atomic(wire.AND, offset, value, value, bits, timeout)

    def fetch_or(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return self._atomic(wire.OR, offset, value, value, bits, timeout)

    def fetch_xor(
        self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None
    ) -> int:
        return self._atomic(wire.XOR, offset, value, value, bits, timeout)

    def swap(self, offset: int, value: int, *, bits: int = 32, timeout: float | None = None) -> int:
        return self._atomic(wire.SWAP, offset, value, value, bits, timeout)

    def compare_swap(
        self,
        offset: int,
        expected: int,
        value: int,
        *,
        bits: int = 32,
        timeout: float | None = None,
    ) -> int:
        return self._atomic(wire.COMPARE_SWAP, offset, value, expected, bits, timeout)

    def detach(self) -> None:
        """Lets go of the region. Views that were taken keep it mapped until they are gone."""
        self._attachment = None

    def __enter__(self) -> RemoteRegion:
        return self

    def __exit__(self, *_: object) -> None:
        self.detach()

    def __repr__(self) -> str:
        return f"<hawser.RemoteRegion of {self.byte_length} bytes in {self.memory}>"

    def _attached(self) -> Attachment:
        if self._attachment is None:
            raise error("CLOSED", "This remote region has been detached.")
        self._validity.check()
        return self._attachment

    def _memory(self) -> Memory:
        attachment = self._attached()
        if attachment.mapped is None:
            message = f"This region is not mapped. {attachment.reason} Use get to copy it."
            raise error("UNSUPPORTED", message)
        if attachment.kind != "host" and not attachment.writable:
            message = "A GPU has no mapping whose stores stay private, so a view needs a"
            raise error("UNSUPPORTED", f"{message} read-write key. Use get to copy it.")
        return attachment.mapped

    def _move(
        self, put: bool, local: Memory, offset: int, stream: object, deadline: Deadline
    ) -> None:
        offset = check_range(offset, local.byte_length, self.byte_length)
        local.wait_for_work(stream)
        self._attached().move(put, local, offset, deadline)

    def _atomic(
        self,
        operation: int,
        offset: int,
        value: int,
        expected: int,
        bits: int,
        timeout: float | None,
    ) -> int:
        """Always the owner's work, since Python has no atomic instructions."""
        if bits not in (32, 64):
            raise invalid(f"bits must be 32 or 64, not {bits!r:.40}.")

        def encode(word: int) -> bytes:
            number = check_integer(word, "A word", -(1 << bits - 1), (1 << bits) - 1)
            return (number % (1 << bits)).to_bytes(bits // 8, "little")

        offset = check_range(offset, bits // 8, self.byte_length)
        exposure = self._attached().exposure
        atomic = wire.Atomic(exposure, operation, offset, encode(value), encode(expected))
        return self._connection.requests.atomic(atomic, Deadline("atomic", timeout))
