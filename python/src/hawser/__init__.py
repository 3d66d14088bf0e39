"""Shares arrays and GPU tensors with Node processes, without a copy."""

from ._array import Array
from ._context import Context, connect, open
from ._errors import HawserError
from ._peer import Message, Peer
from ._region import Region
from ._remote import RemoteRegion

__all__ = [
    "Array",
    "Context",
    "HawserError",
    "Message",
    "Peer",
    "Region",
    "RemoteRegion",
    "connect",
    "open",
]
