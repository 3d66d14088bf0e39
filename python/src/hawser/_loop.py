"""Runs an operation on an asyncio loop. See `_running`."""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from ._interrupts import shielded
from ._running import Cleanup, Invoke, Lookup, Operation, P, Pause, Ready, Step, T, Work, named_as


def _settle(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)


async def _sleep(step: Pause | Ready) -> None:
    loop = asyncio.get_running_loop()
    future: asyncio.Future[None] = loop.create_future()
    if isinstance(step, Ready):
        number = step.socket.fileno()
        (loop.add_writer if step.writing else loop.add_reader)(number, _settle, future)
    else:
        step.alarm = partial(loop.call_soon_threadsafe, _settle, future)
        if step.woken:
            return
    timer = loop.call_later(step.seconds, _settle, future)
    try:
        await future
    finally:
        timer.cancel()
        if isinstance(step, Ready):
            (loop.remove_writer if step.writing else loop.remove_reader)(number)


async def _work(step: Work[T]) -> T:
    """A cancellation takes effect at once if no thread has begun it, and otherwise at its end."""
    unclaimed = [step]

    def claim() -> bool:
        try:
            return bool(unclaimed.pop())
        except IndexError:
            return False

    future: asyncio.Future[Any] = asyncio.get_running_loop().run_in_executor(
        None, lambda: claim() and step.block()
    )
    try:
        await asyncio.wait([future])
    except asyncio.CancelledError:
        if isinstance(step, Cleanup) or not (isinstance(step, Lookup) or claim()):
            await _outlast_cancellations(future)
        future.add_done_callback(lambda done: done.cancelled() or done.exception())
        raise
    try:
        result: T = future.result()
        return result
    finally:
        # Or an error's traceback would lead back to it, and keep the caller's memory.
        del future


async def _outlast_cancellations(future: asyncio.Future[Any]) -> None:
    while not future.done():
        try:
            await asyncio.wait([future])
        except asyncio.CancelledError:
            continue


async def _take(step: Step[Any]) -> object:
    if isinstance(step, Work):
        return await _work(step)
    if isinstance(step, Invoke):
        result = step.function(*step.arguments)
        return await result if inspect.isawaitable(result) else result
    assert isinstance(step, Pause | Ready)
    await _sleep(step)
    return None


async def drive(operation: Operation[T]) -> T:
    try:
        step = shielded(operation.send, None)
        while True:
            try:
                outcome = await _take(step)
            except GeneratorExit:
                raise
            except BaseException as cause:
                step = shielded(operation.throw, cause)
            else:
                step = shielded(operation.send, outcome)
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        # An interrupt between two steps leaves it unfinished. No operation waits as it cleans up.
        if inspect.getcoroutinestate(operation) != inspect.CORO_CLOSED:
            shielded(operation.close)


def awaitable(function: Callable[P, Operation[T]]) -> Callable[P, Operation[T]]:
    async def call(*arguments: P.args, **options: P.kwargs) -> T:
        return await drive(function(*arguments, **options))

    return named_as(function, call)
