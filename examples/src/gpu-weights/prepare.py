"""Writes random weights, and the answers that a process with its own copy of them gives."""

import json
import sys
from pathlib import Path

import torch
from model import Model
from safetensors.torch import save_file

folder, device, prompts = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
torch.manual_seed(1)
with torch.device(device):
    model = Model().bfloat16()
save_file(model.state_dict(), folder / "model.safetensors")
(folder / "answers.json").write_text(json.dumps([model(i)[0].tolist() for i in range(prompts)]))
