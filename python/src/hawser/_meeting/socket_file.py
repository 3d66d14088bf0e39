"""Unix sockets at a path. The rules are Node's, since the two may take turns at one."""

from __future__ import annotations

import contextlib
import os
import socket
import stat
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

from .._errors import HawserError, error, invalid

#: What a socket's address has room for.
_MAX_NAME_BYTES = 107
#: A claim is held for three system calls, so one of this age was left by a process that died.
_ABANDONED_SECONDS = 5


@contextlib.contextmanager
def shortened(path: str, suffix: str = "") -> Iterator[str]:
    """Gives a name for `path` that fits a socket's address with `suffix` after it."""
    if path.startswith("\0") or len(os.fsencode(path + suffix)) <= _MAX_NAME_BYTES:
        yield path + suffix
        return
    descriptor = os.open(path, os.O_PATH)
    try:
        yield f"/proc/self/fd/{descriptor}{suffix}"
    finally:
        os.close(descriptor)


def _identity(file: os.stat_result) -> str:
    """A new file may get the inode of one that was just removed."""
    return f"{file.st_ino}-{file.st_mtime_ns}"


def _taken(path: str) -> HawserError:
    return error("NO_RESOURCE", f"Something listens at {path} already. Choose another path.")


def _remove_if_same(path: str, file: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        if _identity(os.lstat(path)) == file:
            os.unlink(path)


def _remove_under_claim(path: str, file: str) -> None:
    """Only one process may check and remove a stale file, or another could remove its successor."""
    claim = os.path.join(os.path.dirname(path), f".hawser-{file}")
    try:
        os.mkdir(claim)
    except FileExistsError:
        try:
            age = time.time() - os.lstat(claim).st_mtime
        except FileNotFoundError:
            age = 0
        if age < _ABANDONED_SECONDS:
            raise _taken(path) from None
    try:
        _remove_if_same(path, file)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.rmdir(claim)


def _remove_if_stale(path: str) -> None:
    try:
        found = os.lstat(path)
        if not stat.S_ISSOCK(found.st_mode):
            raise invalid(f"{path} exists and is not a socket, so it was left alone.")
        with socket.socket(socket.AF_UNIX) as probe, shortened(path) as name:
            probe.setblocking(False)
            probe.connect(name)
    except FileNotFoundError:
        return
    except ConnectionRefusedError:
        _remove_under_claim(path, _identity(found))
        return
    except BlockingIOError:
        # A listener whose backlog is full.
        pass
    raise _taken(path)


def listen_at_path(server: socket.socket, path: str, owner_only: bool) -> Callable[[], None]:
    """Gives the function that removes the file. One whose listener has died is replaced.

    The socket starts in a folder that nobody else can enter, so it has its mode, and does not look
    stale, when it appears at the path.
    """
    _remove_if_stale(path)
    folder = tempfile.mkdtemp(prefix=".", dir=os.path.dirname(path))
    hidden = f"{folder}/s"
    try:
        with shortened(folder, "/s") as name:
            server.bind(name)
        server.listen(socket.SOMAXCONN)
        if owner_only:
            os.chmod(hidden, 0o600)
        file = _identity(os.lstat(hidden))
        # A rename would replace a listener that has come meanwhile.
        os.link(hidden, path)
    except FileExistsError:
        raise _taken(path) from None
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(hidden)
        os.rmdir(folder)
    return partial(_remove_if_same, path, file)
