"""Shares arrays and GPU tensors with Python and Node processes, without a copy."""

from ._array import Array
from ._blocking import Calls, Context, Listener, Message, Peer, Region, RemoteRegion, connect, open
from ._errors import HawserError
from ._serving.server import Call
from ._serving.tensor import Tensor, tensor

__all__ = [
    "Array",
    "Call",
    "Calls",
    "Context",
    "HawserError",
    "Listener",
    "Message",
    "Peer",
    "Region",
    "RemoteRegion",
    "Tensor",
    "connect",
    "open",
    "tensor",
]
