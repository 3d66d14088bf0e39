"""Runs the model on Node's copy of the weights, and offers Node its KV cache."""

import hashlib
import json
import os

import torch
from model import Model

import hawser

TYPES = {"BF16": torch.bfloat16, "F16": torch.float16, "F32": torch.float32}
CACHE_PAGES = 1024

with hawser.connect(os.environ["OWNER_ADDRESS"]) as peer:
    task = json.loads(peer.receive().data)
    weights = peer.attach(task["key"])
    tensors = {
        name: torch.from_dlpack(
            weights.view(TYPES[entry["dtype"]], entry["data_offsets"][0], entry["shape"])
        )
        for name, entry in task["tensors"].items()
    }
    with torch.device("meta"):
        model = Model()
    model.load_state_dict(tensors, assign=True)
    start = torch.from_dlpack(weights).data_ptr()
    own = [p for p in model.parameters() if not 0 <= p.data_ptr() - start < weights.byte_length]
    own_bytes = max(sum(p.nbytes for p in own), torch.cuda.memory_allocated())

    answer, pages = model(task["prompt"])
    cache = pages.new_zeros(CACHE_PAGES, pages.shape[1])
    table = torch.randperm(CACHE_PAGES)[: len(pages)]
    cache[table] = pages
    segments = torch.cuda.memory_snapshot() if cache.is_cuda else []
    report = {
        # This waits for the kernels that fill the cache.
        "cacheKey": peer.export(cache, access="read"),
        "table": table.tolist(),
        "pageBytes": pages[0].nbytes,
        "digest": hashlib.sha256(pages.view(torch.uint8).cpu().numpy()).hexdigest(),
        "answer": answer.tolist(),
        "ownBytes": own_bytes,
        "version": torch.__version__,
        "expandable": any(each["is_expandable"] for each in segments),
    }
    peer.send(json.dumps(report).encode())
    peer.wait_closed()
