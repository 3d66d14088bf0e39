"""A small transformer, which leaves each layer's keys and values in a paged cache."""

import torch
from torch import nn
from torch.nn import functional

LAYERS, WIDTH, HEADS, VOCABULARY = 8, 1024, 16, 4096
TOKENS, PAGE_TOKENS = 256, 16


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(WIDTH, 3 * WIDTH, bias=False)
        self.feed = nn.Sequential(
            nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(), nn.Linear(4 * WIDTH, WIDTH)
        )

    def forward(self, state: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        parts = self.project(functional.layer_norm(state, [WIDTH])).view(TOKENS, 3, HEADS, -1)
        mixed = functional.scaled_dot_product_attention(*parts.permute(1, 2, 0, 3), is_causal=True)
        state = state + mixed.transpose(0, 1).flatten(1)
        return state + self.feed(functional.layer_norm(state, [WIDTH])), parts[:, 1:]


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(VOCABULARY, WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))

    @torch.no_grad()
    def forward(self, prompt: int) -> tuple[torch.Tensor, torch.Tensor]:
        """Gives the last token's state, and the keys and values as pages, in order."""
        tokens = torch.arange(TOKENS, device=self.embed.weight.device) * (7 + prompt) % VOCABULARY
        state, kept = self.embed(tokens), []
        for layer in self.layers:
            state, keys_and_values = layer(state)
            kept.append(keys_and_values)
        pages = torch.stack(kept).view(LAYERS * TOKENS // PAGE_TOKENS, -1)
        return functional.layer_norm(state[-1].float(), [WIDTH]), pages
