"""Answers each array with the sum of every so many of its words."""

import contextlib
import json
import socket
import sys
from unittest import mock

import numpy as np

import hawser

job, place = json.loads(sys.argv[1]), sys.argv[2]
size, taken, tcp = job["bytes"], job["taken"], job.get("tcp", False)
room = memoryview(np.zeros(size, np.uint8))


def answer(data: memoryview) -> bytes:
    return np.frombuffer(data, np.uint32)[:: job["stride"]].sum(dtype=np.uint32).tobytes()


def through_hawser() -> None:
    # On one host, a port would be traded for the context's Unix socket.
    if tcp:
        mock.patch("hawser._meeting.dial.local_path", return_value="\0hawser-bench-nobody").start()
    peer = hawser.connect(place)
    remote = peer.attach(peer.receive().data)
    assert remote.transport == ("control" if tcp else "shm")
    data = remote.buffer if taken == "mapped" else room
    count = size // taken if isinstance(taken, int) else 0
    order = np.arange(count) * 389 % max(count, 1)
    while True:
        peer.receive(into=room if taken == "message" else None)
        if taken == "get":
            remote.get(room)
        elif count:
            remote.get_pages(room, page_bytes=taken, source_pages=order, target_pages=order)
        peer.send(answer(data))


def through_socket() -> None:
    """The socket at its best: one call for each array, into memory that is already there."""
    link = socket.socket(socket.AF_INET if tcp else socket.AF_UNIX)
    link.connect(("127.0.0.1", int(place)) if tcp else place)
    while link.recv_into(room, size, socket.MSG_WAITALL) == size:
        link.sendall(answer(room))


with contextlib.suppress(ConnectionError):
    through_hawser() if job["through"] == "hawser" else through_socket()
