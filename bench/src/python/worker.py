"""Answers each array with the sum of every so many of its words."""

import contextlib
import socket
import sys

import numpy as np

import hawser

through, path, size, stride = sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4])


def answer(data: memoryview) -> bytes:
    return np.frombuffer(data, np.uint32)[::stride].sum(dtype=np.uint32).tobytes()


with contextlib.suppress(ConnectionError):
    if through == "hawser":
        peer = hawser.connect(path=path)
        shared = peer.attach(peer.receive().data).buffer
        for _ in peer:
            peer.send(answer(shared))
    else:
        # The socket at its best: one call for each array, into memory that is already there.
        link, room = socket.socket(socket.AF_UNIX), memoryview(np.zeros(size, np.uint8))
        link.connect(path)
        while link.recv_into(room, size, socket.MSG_WAITALL) == size:
            link.sendall(answer(room))
