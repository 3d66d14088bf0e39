"""A listening port, and the addresses that peers should try for it."""

from __future__ import annotations

import ctypes
import errno
import ipaddress
import os
import socket
from collections.abc import Iterator
from ctypes import POINTER, c_char_p, c_uint, c_void_p

from .._errors import error, from_system
from .._system import checked, libc

_MAX_ADVERTISED = 32
_UP_AND_RUNNING, _LOOPBACK = 0x41, 0x8
#: By family, where a `sockaddr` has the address, and its length.
_ADDRESS_AT: dict[int, tuple[int, int]] = {socket.AF_INET: (4, 4), socket.AF_INET6: (8, 16)}
_REMEDIES = {
    errno.EADDRINUSE: "the port is taken. Choose another, or 0 for any free one",
    errno.EACCES: "the port needs privileges. Choose one from 1024 up",
    errno.EADDRNOTAVAIL: "the address is not this host's",
}


class _Interface(ctypes.Structure):
    """The start of a `struct ifaddrs`."""

    _fields_ = (("next", c_void_p), ("name", c_char_p), ("flags", c_uint), ("address", c_void_p))


def _local_addresses() -> Iterator[tuple[str, str, bool]]:
    """Each one's interface, the address, and whether that is a loopback."""
    first = POINTER(_Interface)()
    checked(libc.getifaddrs(ctypes.byref(first)))
    try:
        at = ctypes.cast(first, c_void_p).value
        while at:
            entry = _Interface.from_address(at)
            family = entry.address and ctypes.c_ushort.from_address(entry.address).value
            if family in _ADDRESS_AT and entry.flags & _UP_AND_RUNNING == _UP_AND_RUNNING:
                offset, length = _ADDRESS_AT[family]
                address = socket.inet_ntop(family, ctypes.string_at(entry.address + offset, length))
                yield os.fsdecode(entry.name), address, bool(entry.flags & _LOOPBACK)
            at = entry.next
    finally:
        libc.freeifaddrs(first)


def advertised(bound: str) -> list[str]:
    """For a wildcard, all but bridges and link-local addresses, IPv4 first; or else loopback."""
    if bound not in ("::", "0.0.0.0"):
        return [bound]
    served = [each for each in _local_addresses() if bound == "::" or ":" not in each[1]]
    served.sort(key=lambda each: ":" in each[1])
    routable = [
        address
        for name, address, loopback in served
        if not (loopback or ipaddress.ip_address(address).is_link_local)
        and not os.path.exists(f"/sys/class/net/{name}/bridge")
    ]
    return (routable or [address for _, address, loopback in served if loopback])[:_MAX_ADVERTISED]


def listen_at_port(host: str | None, port: int) -> socket.socket:
    doing = f"listen on {host or '*'}:{port}"
    try:
        if host in (None, "*"):
            host = "::" if socket.has_dualstack_ipv6() else "0.0.0.0"
        family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(
            place, family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=place[0] == "::"
        )
    except (socket.gaierror, UnicodeError) as cause:
        raise error("INVALID_ARGUMENT", f"Could not {doing}: that name is unknown.") from cause
    except OSError as cause:
        if cause.errno not in _REMEDIES:
            raise from_system(cause, "INVALID_ARGUMENT", doing) from cause
        code = "NO_RESOURCE" if cause.errno == errno.EADDRINUSE else "INVALID_ARGUMENT"
        raise error(code, f"Could not {doing}: {_REMEDIES[cause.errno]}.") from cause
