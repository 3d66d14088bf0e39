from __future__ import annotations

import contextlib
import ctypes
import functools
import threading
from collections.abc import Iterator

from .._arguments import check_integer
from .._errors import error
from .driver import ask, call

_STAGING_BYTES = 4 << 20
_NON_BLOCKING = 1
_PORTABLE_AND_MAPPED = 3


class Device:
    """A GPU, in the primary context that PyTorch and CuPy use too. That is kept until exit."""

    def __init__(self, ordinal: int) -> None:
        self.ordinal = ordinal
        self._handle = ask("cuDeviceGet", ordinal)
        uuid = ctypes.create_string_buffer(16)
        call("cuDeviceGetUuid_v2", uuid, self._handle)
        self.uuid = uuid.raw.hex()
        self._copying = threading.Lock()

    @contextlib.contextmanager
    def current(self) -> Iterator[None]:
        call("cuCtxPushCurrent_v2", self._context)
        try:
            yield
        finally:
            ask("cuCtxPopCurrent_v2")

    def wait_for_work(self, stream: object) -> None:
        """A tensor does not know which streams have written it, so by default wait for all."""
        with self.current():
            if stream is None:
                call("cuCtxSynchronize")
                return
            # PyTorch's stream, CuPy's, or the driver's handle.
            handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
            call("cuStreamSynchronize", check_integer(handle, "stream", 0, 2**64 - 1))

    def copy(self, target: int, origin: Device, source: int, byte_length: int) -> None:
        """To this GPU's memory, from that of `origin`."""
        with self._copying, self.current():
            if origin is self:
                self._copy(target, source, byte_length)
                return
            # Only this call takes VMM or pool memory that this GPU has no access to.
            sides = target, self._context, source, origin._context
            call("cuMemcpyPeerAsync", *sides, byte_length, self._stream)
            call("cuStreamSynchronize", self._stream)

    def copy_with_host(self, target: int, source: int, byte_length: int, to_host: bool) -> None:
        """Through pinned memory, where the driver promises that a finished copy has landed."""
        with self._copying, self.current():
            for start in range(0, byte_length, _STAGING_BYTES):
                size = min(_STAGING_BYTES, byte_length - start)
                if to_host:
                    self._copy(self._staging, source + start, size)
                    ctypes.memmove(target + start, self._staging, size)
                else:
                    ctypes.memmove(self._staging, source + start, size)
                    self._copy(target + start, self._staging, size)

    def _copy(self, target: int, source: int, byte_length: int) -> None:
        call("cuMemcpyAsync", target, source, byte_length, self._stream)
        call("cuStreamSynchronize", self._stream)

    @functools.cached_property
    def _context(self) -> int:
        return ask("cuDevicePrimaryCtxRetain", self._handle)

    @functools.cached_property
    def _stream(self) -> int:
        return ask("cuStreamCreate", _NON_BLOCKING)

    @functools.cached_property
    def _staging(self) -> int:
        return ask("cuMemHostAlloc", _STAGING_BYTES, _PORTABLE_AND_MAPPED)


@functools.cache
def devices() -> list[Device]:
    call("cuInit", 0)
    return [Device(ordinal) for ordinal in range(ask("cuDeviceGetCount"))]


def wait_for_stream(stream: object) -> None:
    """For host memory, which has no GPU to say whose default stream is meant."""
    if stream is not None:
        ordinal: int = getattr(stream, "device_index", getattr(stream, "device_id", 0))
        devices()[max(ordinal, 0)].wait_for_work(stream)


def device_with(uuid: str) -> Device:
    for device in devices():
        if device.uuid == uuid:
            return device
    raise error("NO_DEVICE", f"Its GPU, {uuid}, is not visible here. See CUDA_VISIBLE_DEVICES.")
