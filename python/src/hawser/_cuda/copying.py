"""Copies with a GPU's memory on one side or both. Each returns when its bytes are there."""

from __future__ import annotations

import functools
from collections import defaultdict

from .._errors import warn
from .._layouts import Layout
from .._memory import HostMemory, Memory
from .device import Device
from .driver import ask, call
from .kernel import Launcher, entries_on, pinned_buffer
from .memory import CudaMemory
from .pinning import UNIT_BYTES, reach

_STAGING_BYTES = 4 << 20
_NON_BLOCKING = 1
#: The driver blocks when about a thousand copies are queued.
_MAX_QUEUED = 512


class _Lane:
    """What one copy at a time needs on a GPU. That is current in every call."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.stream = ask("cuStreamCreate", _NON_BLOCKING)

    def copy(self, stream: int, to: int, origin: int, layout: Layout, host: int | None) -> None:
        """`host` is the side that is host memory, if one is: 0 for the target, 1 for the source."""
        if layout.length > 1 and (launcher := self._launcher) is not None:
            launcher.copy(stream, to, origin, layout, host is not None)
            return
        queued = 0
        try:
            for there, here, size in layout.pieces:
                sides = [to + there, origin + here]
                while size > 0:
                    part = (
                        size if host is None else min(size, -sides[host] % UNIT_BYTES or UNIT_BYTES)
                    )
                    call("cuMemcpyAsync", *sides, part, stream)
                    sides, size, queued = [each + part for each in sides], size - part, queued + 1
                    if queued % _MAX_QUEUED == 0:
                        call("cuStreamSynchronize", stream)
        finally:
            call("cuStreamSynchronize", stream)

    def stage(self, stream: int, gpu: int, host: HostMemory, layout: Layout, side: int) -> None:
        """Through pinned memory, where the driver promises that a finished copy has landed."""
        address, staging = self._staging
        if stream != self.stream:
            # Its work may be writing the host memory.
            call("cuStreamSynchronize", stream)
        for part in layout.split(_STAGING_BYTES, layout.byte_length):
            inward, outward = part.halves()
            if side == 0:
                self.copy(stream, address, gpu, inward, side)
                host.copy_from(staging, outward)
            else:
                staging.copy_from(host, inward)
                self.copy(stream, gpu, address, outward, side)

    @functools.cached_property
    def _launcher(self) -> Launcher | None:
        entries = entries_on(self.device)
        return entries and Launcher(entries)

    @functools.cached_property
    def _staging(self) -> tuple[int, HostMemory]:
        address, view = pinned_buffer(_STAGING_BYTES)
        return address, HostMemory(view)


_idle: defaultdict[Device, list[_Lane]] = defaultdict(list)


def _between_gpus(stream: int, target: CudaMemory, source: CudaMemory, layout: Layout) -> None:
    """Only this call takes VMM or pool memory that the other GPU has no access to."""
    try:
        for count, (to, origin, size) in enumerate(layout.pieces, 1):
            there = target.address + to, target.device.context
            here = source.address + origin, source.device.context
            call("cuMemcpyPeerAsync", *there, *here, size, stream)
            if count % _MAX_QUEUED == 0:
                call("cuStreamSynchronize", stream)
    finally:
        call("cuStreamSynchronize", stream)


def _on_gpus(
    lane: _Lane, stream: int, target: CudaMemory, source: CudaMemory, layout: Layout
) -> None:
    if target.device is source.device:
        lane.copy(stream, target.address, source.address, layout, None)
        return
    if layout.length > 1:
        to, origin = target.address_on(lane.device), source.address_on(lane.device)
        if to is not None and origin is not None:
            lane.copy(stream, to, origin, layout, None)
            return
        warn(f"{target.name} and {source.name} have no peer access, so each page is a copy.")
    _between_gpus(stream, target, source, layout)


def _with_host(lane: _Lane, stream: int, gpu: int, host: Memory, layout: Layout, side: int) -> None:
    assert isinstance(host, HostMemory)
    address = reach(host, layout, side, lane.device)
    if address is None:
        lane.stage(stream, gpu, host, layout, side)
    else:
        lane.copy(stream, *((address, gpu) if side == 0 else (gpu, address)), layout, side)


def copy_with_gpu(target: Memory, source: Memory, layout: Layout, after: object) -> None:
    """It runs on the stream `after`, if there is one, and on the GPU that has our own memory."""
    on_source = not isinstance(target, CudaMemory) or (target.mapped and source.kind == "cuda")
    gpu = source if on_source else target
    assert isinstance(gpu, CudaMemory)
    device, idle = gpu.device, _idle[gpu.device]
    with device.current():
        try:
            lane = idle.pop()
        except IndexError:
            lane = _Lane(device)
        try:
            stream = device.join(after) or lane.stream
            if isinstance(target, CudaMemory) and isinstance(source, CudaMemory):
                _on_gpus(lane, stream, target, source, layout)
            elif on_source:
                _with_host(lane, stream, gpu.address, target, layout, 0)
            else:
                _with_host(lane, stream, gpu.address, source, layout, 1)
        finally:
            idle.append(lane)
