"""The thread in `serve` runs calls, and others join only while it is busy."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor

from .._running import Invoke, run
from .server import Call, Server
from .wire import MAX_IN_FLIGHT


class _Helpers:
    def __init__(self, server: Server) -> None:
        self.pool = ThreadPoolExecutor(MAX_IN_FLIGHT, "hawser call")
        self._server = server
        self._busy = 0

    def enlist(self) -> None:
        server = self._server
        while server.queue and self._busy + 1 < server.concurrency:
            self.pool.submit(self._help, server.take())
            self._busy += 1

    def _help(self, call: Call) -> None:
        server = self._server
        try:
            run(server.run, call)
        finally:
            with server.monitor:
                self._busy -= 1
                if server.on_queued == self.enlist:
                    self.enlist()


async def serve_on_threads(server: Server) -> None:
    helpers = _Helpers(server)
    try:
        with server.serving():
            while True:
                with server.monitor:
                    server.on_queued = None
                    if not await server.wait(server.queue.__len__):
                        break
                    call = server.take()
                    server.on_queued = helpers.enlist
                    helpers.enlist()
                await server.run(call)
    finally:
        await Invoke(helpers.pool.shutdown)
