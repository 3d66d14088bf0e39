"""Scatters pages into another process's CUDA tensor, and prints the seconds that it takes."""

import ctypes
import sys
import time
from collections.abc import Callable

import torch
import torch.multiprocessing

import hawser

Copy = Callable[[], object]

SRC_ACCESS_ORDER_STREAM = 1


def indexed(
    target: torch.Tensor, to: torch.Tensor, source: torch.Tensor, origin: torch.Tensor
) -> list[Copy]:
    """Each way to say it, for two widths of element, with the indices on the GPU already."""

    def ways(into: torch.Tensor, out_of: torch.Tensor) -> list[Copy]:
        return [
            lambda: into.index_put_((to,), out_of[origin]),
            lambda: into.index_copy_(0, to, out_of.index_select(0, origin)),
        ]

    return ways(target, source) + ways(target.view(torch.cdouble), source.view(torch.cdouble))


def batch(
    target: torch.Tensor, to: torch.Tensor, source: torch.Tensor, origin: torch.Tensor
) -> list[Copy]:
    """CUDA 13's cuMemcpyBatchAsync, with its arrays made ahead."""
    call = ctypes.CDLL("libcuda.so.1").cuMemcpyBatchAsync_v2
    count, page = len(to), target[0].nbytes
    array = ctypes.c_uint64 * count
    arguments = (
        array(*(target.data_ptr() + page * to).tolist()),
        array(*(source.data_ptr() + page * origin).tolist()),
        array(*[page] * count),
        ctypes.c_size_t(count),
        (ctypes.c_uint32 * 6)(SRC_ACCESS_ORDER_STREAM),
        (ctypes.c_size_t * 1)(0),
        ctypes.c_size_t(1),
        ctypes.c_void_p(torch.cuda.current_stream().cuda_stream),
    )

    def copy() -> None:
        if status := call(*arguments):
            raise RuntimeError(f"cuMemcpyBatchAsync gave {status}")

    return [copy]


def put_pages(address: str, to: torch.Tensor, source: torch.Tensor, origin: torch.Tensor) -> Copy:
    """From a region, with indices of 32 bits on the host, as Node's row has them."""
    peer, stream, page_bytes = (
        hawser.connect(address),
        torch.cuda.current_stream(),
        source[0].nbytes,
    )
    remote, region = peer.attach(name="pool"), peer.context.register(source)
    assert remote.transport == "cuda-ipc"
    target_pages, source_pages = (each.cpu().numpy().astype("uint32") for each in (to, origin))
    return lambda: remote.put_pages(
        region,
        page_bytes=page_bytes,
        source_pages=source_pages,
        target_pages=target_pages,
        stream=stream,
    )


def awaited(copy: Copy) -> Copy:
    stream = torch.cuda.current_stream()
    return lambda: (copy(), stream.synchronize())


def seconds_each(copy: Copy, duration: float) -> float:
    count, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < duration:
        copy()
        count += 1
    return spent / count


def send(_rank: int, how: str, target: torch.Tensor, pages: int, address: str) -> None:
    # The batch call refuses the default stream.
    with torch.cuda.stream(torch.cuda.Stream()):
        source = torch.empty_like(target).random_()
        to, origin = (torch.randperm(len(target))[:pages].cuda() for _ in range(2))
        if how == "hawser":
            copies = [put_pages(address, to, source, origin)]
        else:
            ways = {"indexed": indexed, "batch": batch}[how](target, to, source, origin)
            copies = [awaited(copy) for copy in ways]
        for copy in copies:
            copy()
        fastest = min(copies, key=lambda copy: seconds_each(copy, 0.2))
        source.random_()
        torch.cuda.synchronize()
        seconds = seconds_each(fastest, 1)
        if not torch.equal(target[to], source[origin]):
            sys.exit("The bytes that arrived are not those that were sent.")
    print("figure", seconds, flush=True)


if __name__ == "__main__":
    page_bytes, page_count, pool_bytes = map(int, sys.argv[2:])
    pool = torch.zeros(pool_bytes // page_bytes, page_bytes // 8, dtype=torch.int64, device="cuda")
    torch.cuda.synchronize()
    with hawser.open() as context:
        context.publish("pool", pool, access="read-write")
        torch.multiprocessing.spawn(send, (sys.argv[1], pool, page_count, context.address))
