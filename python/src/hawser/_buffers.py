"""Finds the memory behind a caller's buffer, array or tensor."""

from __future__ import annotations

import math
import re
import sys
from functools import partial
from typing import Any

from ._cuda.device import wait_for_stream
from ._cuda.memory import CudaMemory
from ._errors import HawserValueError, invalid
from ._memory import HostMemory, Memory, window_on
from ._running import Work

_FIELD_NAME = re.compile(":[^:]*:")


class MemoryOwner:
    """One of our own objects, as a source or target."""

    def _memory(self) -> Memory:
        raise NotImplementedError


class _ScatteredError(HawserValueError):
    pass


def _scattered() -> Exception:
    message = (
        "The elements are not contiguous. Use tensor.contiguous() or ascontiguousarray(array)."
    )
    return _ScatteredError("HAWSER_INVALID_ARGUMENT", message)


def _objects() -> Exception:
    return invalid("An array of Python objects holds only pointers. Convert it to numbers.")


def _view_of(data: Any) -> memoryview:
    try:
        return memoryview(data)
    except (TypeError, ValueError, BufferError) as cause:
        numpy = sys.modules.get("numpy")
        if numpy is None or not isinstance(data, numpy.ndarray | numpy.generic):
            if hasattr(data, "data_ptr"):
                message = "Tensors need PyTorch 2.0 or later. Upgrade it, or give tensor.numpy()."
                raise invalid(message) from cause
            advice = " Encode text first." if isinstance(data, str) else ""
            message = f"Expected bytes, an array, a tensor or a region, not {type(data).__name__}."
            raise invalid(message + advice) from cause
    # Dates, and the types of other libraries, have no buffer. Opaque elements of their size have.
    if data.dtype.hasobject:
        raise _objects()
    return memoryview(numpy.asarray(data).view(f"V{data.dtype.itemsize}"))


def _of_buffer(view: memoryview, may_copy: bool, stream: object) -> Memory:
    if "O" in _FIELD_NAME.sub("", view.format):
        raise _objects()
    if view.nbytes == 0:
        return HostMemory(memoryview(bytearray()))
    if view.c_contiguous:
        return HostMemory(view.cast("B"))
    if may_copy:
        wait_for_stream(stream)
        return HostMemory(memoryview(view.tobytes()))
    raise _scattered()


def _gather(tensor: Any, stream: object) -> Any:
    """PyTorch copies on its current stream, which need not be the one that writes the tensor."""
    on_gpu = tensor.device.type == "cuda" and tensor.numel() > 0
    device = CudaMemory.at(tensor.data_ptr(), 0, None).device if on_gpu else None
    (device.wait_for_work if device else wait_for_stream)(stream)
    gathered = tensor.resolve_conj().resolve_neg().contiguous()
    if device:
        device.wait_for_work(None)
    return gathered


def _of_tensor(tensor: Any, may_copy: bool, stream: object) -> Memory:
    """PyTorch's own interfaces refuse some element types, and tensors that need gradients."""
    if tensor.device.type not in ("cpu", "cuda") or str(tensor.layout) != "torch.strided":
        raise invalid("Only dense tensors on the CPU or a CUDA device can be shared.")
    if not tensor.is_contiguous() or tensor.is_conj() or tensor.is_neg():
        if not may_copy:
            raise _scattered()
        tensor = _gather(tensor, stream)
    address, byte_length = tensor.data_ptr(), tensor.numel() * tensor.element_size()
    storage = tensor.untyped_storage()
    if byte_length == 0:
        return HostMemory(memoryview(bytearray()))
    if tensor.device.type == "cuda":
        return CudaMemory.at(address, byte_length, storage)
    return HostMemory(window_on(address, byte_length, storage))


def _of_cuda_array(array: Any, interface: dict[str, Any]) -> Memory:
    shape, strides = interface["shape"], interface.get("strides")
    step = int(interface["typestr"][2:])
    byte_length = step * math.prod(shape)
    if byte_length == 0:
        return HostMemory(memoryview(bytearray()))
    for extent, stride in zip(shape[::-1], (strides or ())[::-1], strict=False):
        if extent > 1 and stride != step:
            raise _scattered()
        step *= extent
    address, read_only = interface["data"]
    memory = CudaMemory.at(address, byte_length, array)
    memory.writable = not read_only
    return memory


def memory_of(
    data: Any, *, may_copy: bool = False, stream: object = None, written: bool = False
) -> Memory:
    """With `may_copy`, scattered elements are gathered in row-major order, after `stream`."""
    if isinstance(data, MemoryOwner):
        memory = data._memory()
    elif hasattr(data, "untyped_storage"):
        memory = _of_tensor(data, may_copy, stream)
    elif (interface := getattr(data, "__cuda_array_interface__", None)) is not None:
        memory = _of_cuda_array(data, interface)
    else:
        memory = _of_buffer(_view_of(data), may_copy, stream)
    if written and not memory.writable:
        raise invalid("That memory is read-only, so nothing can be written to it.")
    return memory


async def source_of(data: object, stream: object) -> Memory:
    try:
        return memory_of(data)
    except _ScatteredError:
        pass
    gather: Work[Memory] = Work(partial(memory_of, data, may_copy=True, stream=stream))
    return await gather
