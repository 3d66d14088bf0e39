"""Prints the seconds that the driver takes for one copy between a GPU and pinned host memory."""

import ctypes
import sys
import time

WARM_UP_SECONDS = 0.2
TIMED_SECONDS = 0.5
NON_BLOCKING = 1
PORTABLE_AND_MAPPED = 3

driver = ctypes.CDLL("libcuda.so.1")


def call(name: str, *arguments: int) -> None:
    if status := getattr(driver, name)(*map(ctypes.c_uint64, arguments)):
        sys.exit(f"{name} gave {status}")


def ask(name: str, *arguments: int) -> int:
    answer = ctypes.c_uint64()
    call(name, ctypes.addressof(answer), *arguments)
    return answer.value


def seconds_each(target: int, source: int, size: int, duration: float) -> float:
    stream = ask("cuStreamCreate", NON_BLOCKING)
    count, start = 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < duration:
        call("cuMemcpyAsync", target, source, size, stream)
        call("cuStreamSynchronize", stream)
        count += 1
    return spent / count


if __name__ == "__main__":
    towards, size = sys.argv[1], int(sys.argv[2])
    call("cuInit", 0)
    call("cuCtxPushCurrent_v2", ask("cuDevicePrimaryCtxRetain", 0))
    gpu, host = ask("cuMemAlloc_v2", size), ask("cuMemHostAlloc", size, PORTABLE_AND_MAPPED)
    target, source = (gpu, host) if towards == "gpu" else (host, gpu)
    seconds_each(target, source, size, WARM_UP_SECONDS)
    print("figure", seconds_each(target, source, size, TIMED_SECONDS), flush=True)
