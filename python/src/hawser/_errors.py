from __future__ import annotations

import errno
import warnings
from typing import Any


class HawserError(Exception):
    """The one class of failure. `code` is as in TypeScript, such as `HAWSER_STALE_KEY`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, str(self))

    def again(self) -> HawserError:
        """A copy to raise. A stored error would gather tracebacks, and keep their frames alive."""
        return type(self)(self.code, str(self))


class HawserTimeoutError(HawserError, TimeoutError):
    pass


class HawserConnectionError(HawserError, ConnectionError):
    pass


class HawserValueError(HawserError, ValueError):
    pass


_CLASSES = {
    "TIMEOUT": HawserTimeoutError,
    "PEER_LOST": HawserConnectionError,
    "UNREACHABLE": HawserConnectionError,
    "INVALID_ARGUMENT": HawserValueError,
    "OUT_OF_RANGE": HawserValueError,
}

_CODES = {
    *_CLASSES,
    *("ACCESS_DENIED", "STALE_KEY", "TRUNCATED", "ABORTED", "CLOSED", "UNSUPPORTED"),
    *("NO_DEVICE", "NO_RESOURCE", "CONFIG", "PROTOCOL", "NOT_SYMMETRIC", "REMOTE"),
}
_MAX_MESSAGE_LENGTH = 4096

_OUT_OF_FILES = "Close something, or raise the limit on open files (ulimit -n)."
_REMEDIES = {
    errno.EMFILE: _OUT_OF_FILES,
    errno.ENFILE: _OUT_OF_FILES,
    errno.ETOOMANYREFS: _OUT_OF_FILES,
    errno.ENOMEM: "Free some memory, or raise the process's limit on memory.",
}


def error(code: str, message: str) -> HawserError:
    """Both may come from a peer. The error can be printed, and passed on in a frame."""
    name = code.removeprefix("HAWSER_")
    name = name if name in _CODES else "PROTOCOL"
    message = message.encode(errors="backslashreplace").decode()[:_MAX_MESSAGE_LENGTH]
    return _CLASSES.get(name, HawserError)(f"HAWSER_{name}", message)


def invalid(message: str) -> HawserError:
    return error("INVALID_ARGUMENT", message)


def violation(what: str) -> HawserError:
    return error("PROTOCOL", f"The peer sent {what}, so it was disconnected.")


def stale_key() -> HawserError:
    return error(
        "STALE_KEY",
        "This key no longer works: its owner revoked it, freed the region or closed. "
        "Ask for a new one.",
    )


def unpublished(name: str) -> HawserError:
    message = f"The peer has published nothing as {name!r:.80}."
    return error("STALE_KEY", f"{message} Check the name, or attach with wait.")


def read_only() -> HawserError:
    return error("ACCESS_DENIED", "This key is read-only. Its owner can export a read-write one.")


def from_system(cause: OSError, code: str, doing: str) -> HawserError:
    """Exhaustion is always HAWSER_NO_RESOURCE."""
    remedy = _REMEDIES.get(cause.errno or 0)
    message = f"Could not {doing}: {cause.strerror or cause}."
    result = error("NO_RESOURCE", f"{message} {remedy}") if remedy else error(code, message)
    result.__cause__ = cause
    return result


def warn(message: str) -> None:
    """Reports a fall to a slower way. Python shows each message once."""
    warnings.warn(f"Hawser: {message}", RuntimeWarning, stacklevel=1)
