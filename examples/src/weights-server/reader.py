"""Maps each tensor by its name, and compares it with the file, which a real reader need not see."""

import json
import os
import sys

import hawser

with hawser.connect(os.environ["SERVER_ADDRESS"]) as peer, open(sys.argv[1], "rb") as file:
    header = bytes(peer.attach(name="__metadata__").buffer)
    tensors = json.loads(header)
    tensors.pop("__metadata__", None)
    wrong = 0
    for name, tensor in tensors.items():
        # For a typed array: torch.from_dlpack(remote.view(dtype, 0, tensor["shape"]))
        with peer.attach(name=name) as remote:
            start, end = tensor["data_offsets"]
            file.seek(8 + len(header) + start)
            wrong += bytes(remote.buffer) != file.read(end - start)
    os.write(1, f"{len(tensors)} tensors mapped by name, {wrong} wrong.\n".encode())
    sys.exit(wrong > 0)
