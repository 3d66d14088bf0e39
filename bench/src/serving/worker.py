"""Answers each call with the sum of every so many of its words."""

import contextlib
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

through, path, stride = sys.argv[1], sys.argv[2], int(sys.argv[3])


def total(words: np.ndarray) -> int:
    return int(np.add.reduce(words[::stride], dtype=np.uint32))


def serve_hawser() -> None:
    import hawser

    handlers = {"sum": lambda value, _: {"sum": total(np.asarray(value["x"]))}}
    with contextlib.suppress(ConnectionError):
        hawser.Calls(hawser.connect(path=path), handlers).serve()


def serve_zeromq() -> None:
    import zmq

    socket = zmq.Context().socket(zmq.DEALER)
    socket.connect(f"ipc://{path}")
    while True:
        head = json.loads(socket.recv())
        # A copy is the quicker way with a short frame.
        data = socket.recv(copy=head["shape"][0] < 16384)
        words = np.frombuffer(data, head["dtype"]).reshape(head["shape"])
        socket.send(json.dumps({"id": head["id"], "sum": total(words)}).encode())


def serve_grpc() -> None:
    import grpc

    def answer(data: bytes, _: object) -> bytes:
        return total(np.frombuffer(data, np.uint32)).to_bytes(4, "little")

    methods = {"Sum": grpc.unary_unary_rpc_method_handler(answer)}
    server = grpc.server(
        ThreadPoolExecutor(4),
        [grpc.method_handlers_generic_handler("Worker", methods)],
        options=[("grpc.max_receive_message_length", -1)],
    )
    server.add_insecure_port(f"unix:{path}")
    server.start()
    server.wait_for_termination()


def end_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)


threading.Thread(target=end_with_parent, daemon=True).start()
{"hawser": serve_hawser, "zeromq": serve_zeromq, "grpc": serve_grpc}[through]()
