"""Every socket at which a context can be reached."""

from __future__ import annotations

import contextlib
import secrets
import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .._capabilities import ID_BYTES, Address, encode_address, local_path
from .._errors import HawserError, error, from_system
from .._running import Work
from .._waiting import Deadline
from .keys import Keys
from .places import Place
from .ports import advertised, listen_at_port
from .socket_file import listen_at_path
from .sockets import closing_on_failure

if TYPE_CHECKING:
    from .lobby import Admit, Lobby

#: An address with more would be too long for Node to read.
_MAX_HOSTS = 128


@dataclass(eq=False)
class Listening:
    server: socket.socket
    address: Address
    port: int | None = None
    remove_file: Callable[[], None] | None = None


class Listeners:
    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._secret = secrets.token_bytes(ID_BYTES)
        self._open: list[Listening] = []
        #: These two are there once anybody may come.
        self._lobby: Lobby | None = None
        self._local: socket.socket | None = None
        self._lock = threading.RLock()
        self._closed = False

    def start(self, own: str, admit: Admit) -> None:
        # It loads asyncio, which takes a while, and a program that only dials needs none of it.
        from .lobby import Lobby

        with self._lock:
            self._check_open()
            if self._lobby is not None:
                return
            try:
                local = socket.socket(socket.AF_UNIX)
                with closing_on_failure(local):
                    local.bind(local_path(own))
                    local.listen(socket.SOMAXCONN)
                    self._lobby, self._local = Lobby(own, self._keys, admit), local
            except OSError as cause:
                raise from_system(cause, "NO_RESOURCE", "listen") from cause
            self._lobby.add(local, self._local_secrets)

    def address(self, own: str) -> str:
        ports = [each.address.hosts for each in self._open if each.port is not None]
        share = -(-_MAX_HOSTS // max(len(ports), 1))
        hosts = tuple(host for each in ports for host in each[:share])[:_MAX_HOSTS]
        return encode_address(Address(self._secret, own, None, hosts))

    async def listen(self, place: Place, secret: bytes | None) -> Listening:
        made: list[Listening] = []
        try:
            await Work(lambda: made.append(self._add(self._bind(place, secret))))
        except BaseException:
            for each in made:
                self._remove(each)
            raise
        return made[0]

    async def stop(self, listening: Listening, deadline: Deadline) -> None:
        self._remove(listening)
        if self._lobby is not None:
            await self._lobby.removed(listening.server, deadline)

    def close(self) -> list[socket.socket]:
        """Gives the sockets that the lobby is about to close."""
        with self._lock:
            if self._closed or self._lobby is None or self._local is None:
                self._closed = True
                return []
            servers = [self._local, *(each.server for each in self._open)]
            for each in self._open[:]:
                self._remove(each)
            self._closed = True
            self._lobby.close()
            return servers

    async def closed(self, servers: list[socket.socket], deadline: Deadline) -> None:
        for server in servers:
            assert self._lobby is not None
            await self._lobby.removed(server, deadline)

    def forked(self) -> None:
        """The socket files stay, since they are the parent's."""
        self._lock, self._closed = threading.RLock(), True
        for server in [self._local, *(each.server for each in self._open)]:
            if server is not None:
                server.close()
        self._open = []
        if self._lobby is not None:
            self._lobby.forked()

    def _check_open(self) -> None:
        if self._closed:
            raise error("CLOSED", "This context has been closed, or is from before a fork.")

    def _local_secrets(self) -> list[bytes]:
        """A caller who came by a port moves here with that port's secret. A path's may be empty."""
        return [
            self._secret,
            *(each.address.secret for each in self._open if each.port is not None),
        ]

    def _bind(self, place: Place, secret: bytes | None) -> Listening:
        """With no secret, a socket file's mode is the guard. A port has none, so it gets one."""
        try:
            if isinstance(place, str):
                server = socket.socket(socket.AF_UNIX)
                with closing_on_failure(server):
                    remove = listen_at_path(server, place, secret is None)
                return Listening(server, Address(secret or b"", path=place), None, remove)
            self._keys.now()
            server = listen_at_port(*place)
            with closing_on_failure(server):
                bound, port, *_ = server.getsockname()
                hosts = tuple((host, port) for host in advertised(bound))
            address = Address(secret or secrets.token_bytes(ID_BYTES), hosts=hosts)
            return Listening(server, address, port)
        except HawserError:
            raise
        except OSError as cause:
            raise from_system(cause, "INVALID_ARGUMENT", "listen there") from cause

    def _add(self, listening: Listening) -> Listening:
        # The context's own address names its ports, but no path.
        accepted = [listening.address.secret, *([] if listening.port is None else [self._secret])]
        with self._lock:
            if self._closed:
                listening.server.close()
                self._remove_file(listening)
            self._check_open()
            assert self._lobby is not None
            self._open.append(listening)
            self._lobby.add(listening.server, lambda: accepted)
        return listening

    def _remove(self, listening: Listening) -> None:
        with self._lock:
            if listening in self._open and self._lobby is not None:
                self._open.remove(listening)
                self._remove_file(listening)
                self._lobby.remove(listening.server)

    @staticmethod
    def _remove_file(listening: Listening) -> None:
        if listening.remove_file is not None:
            with contextlib.suppress(OSError):
                listening.remove_file()
