from __future__ import annotations

import ctypes
import functools
from ctypes import c_int, c_uint64

from .._arguments import check_integer
from .._errors import error
from .driver import ask, call

_RELAXED = 2
#: The handles up to this one are the default streams. The last is each thread's own.
_PER_THREAD = 2


class _Current:
    """Makes a context current. Calls inside leave another thread's capture of a graph alone."""

    __slots__ = ("_context", "_mode", "_popped")

    def __init__(self, context: int) -> None:
        self._context = context
        self._mode, self._popped = c_int(_RELAXED), c_uint64()

    def __enter__(self) -> None:
        call("cuCtxPushCurrent_v2", self._context)
        call("cuThreadExchangeStreamCaptureMode", self._mode)

    def __exit__(self, *_: object) -> None:
        call("cuThreadExchangeStreamCaptureMode", self._mode)
        call("cuCtxPopCurrent_v2", self._popped)


def _handle_of(stream: object) -> int:
    """Of PyTorch's stream, CuPy's, or the driver's."""
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    return check_integer(handle, "stream", 0, 2**64 - 1)


class Device:
    """A GPU, in the primary context that PyTorch and CuPy use too. That is kept until exit."""

    def __init__(self, ordinal: int) -> None:
        self.ordinal = ordinal
        self._handle = ask("cuDeviceGet", ordinal)
        uuid = ctypes.create_string_buffer(16)
        call("cuDeviceGetUuid_v2", uuid, self._handle)
        self.uuid = uuid.raw.hex()

    @functools.cached_property
    def context(self) -> int:
        return ask("cuDevicePrimaryCtxRetain", self._handle)

    def current(self) -> _Current:
        return _Current(self.context)

    def wait_for_work(self, stream: object) -> None:
        """A tensor does not know which streams have written it, so by default wait for all."""
        with self.current():
            # An event loop's calls run in other threads, whose own default stream is another.
            if stream is None or (handle := _handle_of(stream)) == _PER_THREAD:
                call("cuCtxSynchronize")
            else:
                call("cuStreamSynchronize", handle)

    def join(self, stream: object) -> int | None:
        """Gives the stream's handle if our work can be queued on it, and otherwise waits for it."""
        if stream is None:
            return None
        handle, context = _handle_of(stream), c_uint64()
        if handle > _PER_THREAD:
            call("cuStreamGetCtx", handle, context)
        if context.value == self.context:
            return handle
        wait_for_stream(stream, self.ordinal)
        return None


_found: dict[str, list[Device]] = {}


def devices() -> list[Device]:
    if not _found:
        call("cuInit", 0)
        # Threads that come here together must all get the same objects.
        _found.setdefault("all", [Device(each) for each in range(ask("cuDeviceGetCount"))])
    return _found["all"]


def wait_for_stream(stream: object, otherwise: int = 0) -> None:
    """A bare handle does not say whose default stream it is."""
    if stream is not None:
        ordinal: int = getattr(stream, "device_index", getattr(stream, "device_id", otherwise))
        devices()[max(ordinal, 0)].wait_for_work(stream)


def device_with(uuid: str) -> Device:
    for device in devices():
        if device.uuid == uuid:
            return device
    raise error("NO_DEVICE", f"Its GPU, {uuid}, is not visible here. See CUDA_VISIBLE_DEVICES.")
