"""Shares arrays and GPU tensors with Node processes, without a copy."""

from ._array import Array
from ._context import Context, connect, open
from ._errors import HawserError
from ._peer import Message, Peer
from ._region import Region
from ._remote import RemoteRegion
from ._serving.calls import Calls
from ._serving.server import Call
from ._serving.tensor import Tensor, tensor

__all__ = [
    "Array",
    "Call",
    "Calls",
    "Context",
    "HawserError",
    "Message",
    "Peer",
    "Region",
    "RemoteRegion",
    "Tensor",
    "connect",
    "open",
    "tensor",
]
