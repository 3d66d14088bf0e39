"""Turns each row of a batch into probabilities. Rows and results stay in shared memory."""

import json
import os

import numpy as np

import hawser

with hawser.connect(os.environ["SERVER_ADDRESS"]) as peer:
    layout = json.loads(peer.receive().data)
    shape = (layout["slots"], layout["rows"], layout["width"])
    requests = peer.attach(layout["key"])
    results = peer.allocate(requests.byte_length)
    inputs = np.frombuffer(requests.buffer, np.float32).reshape(shape)
    outputs = np.frombuffer(results.buffer, np.float32).reshape(shape)
    peer.send(results.export(access="read").encode())

    # The tag is the slot, and the message says how many of its rows are filled.
    for message in peer:
        count = int.from_bytes(message.data, "little")
        rows, out = inputs[message.tag, :count], outputs[message.tag, :count]
        np.subtract(rows, rows.max(axis=1, keepdims=True), out=out)
        np.exp(out, out=out)
        out /= out.sum(axis=1, keepdims=True)
        peer.send(b"", tag=message.tag)
