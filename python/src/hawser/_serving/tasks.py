"""On an event loop, each call is a task."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from .._errors import error
from .._loop import drive
from .._running import Invoke
from .server import Call, Handler, Server


async def _cancellably(handler: Handler, value: Any, call: Call) -> object:
    """Only the handler is cancelled, so that the rest of the call is seen to its end."""
    result = handler(value, call)
    if not inspect.isawaitable(result):
        return result
    task = asyncio.ensure_future(result)
    call._on_cancel = partial(_from_any_thread, asyncio.get_running_loop(), task.cancel)
    if call.cancelled:
        task.cancel()
    try:
        return await task
    except asyncio.CancelledError:
        if not call.cancelled:
            raise
        raise error("ABORTED", "The call was cancelled.") from None
    finally:
        call._on_cancel = None


def _from_any_thread(loop: asyncio.AbstractEventLoop, function: Callable[[], object]) -> None:
    # The loop may have closed.
    with contextlib.suppress(RuntimeError):
        loop.call_soon_threadsafe(function)


async def serve_on_tasks(server: Server) -> None:
    tasks: set[asyncio.Task[None]] = set()

    def on_done(task: asyncio.Task[None]) -> None:
        with server.monitor:
            tasks.discard(task)
            server.monitor.notify()

    try:
        with server.serving(), server.monitor:
            while await server.wait(lambda: server.queue and len(tasks) < server.concurrency):
                call = server.take()
                call._handler = partial(_cancellably, call._handler)
                tasks.add(task := asyncio.ensure_future(drive(server.run(call))))
                task.add_done_callback(on_done)
    except GeneratorExit:
        tasks.clear()
        raise
    finally:
        if tasks:
            await Invoke(asyncio.wait, set(tasks))
