"""Train a large body through small adapters (LoRA), so that what changed is a few megabytes."""

import re

import torch
from torch import Tensor, nn
from torch.nn import functional

SCALE = 2.0


class Adapted(nn.Module):
    """A frozen linear layer, plus the product of two thin matrices."""

    def __init__(self, linear: nn.Linear, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.linear = linear
        # Autocast would otherwise convert the frozen weights again at every step.
        self.fast_weight = linear.weight.detach().to(dtype)
        self.down = nn.Linear(linear.in_features, rank, bias=False, device=linear.weight.device)
        self.up = nn.Linear(rank, linear.out_features, bias=False, device=linear.weight.device)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.fast_weight.dtype)
        change: Tensor = self.up(SCALE * self.down(inputs))
        return functional.linear(inputs, self.fast_weight, self.linear.bias) + change


def add_adapters(body: nn.Module, rank: int, from_layer: int, dtype: torch.dtype) -> None:
    """Freeze the body. No gradient need then be computed below `from_layer`."""
    body.requires_grad_(False)
    for name, module in list(body.named_modules()):
        layer = re.search(r"\.(\d+)\.", name)
        if isinstance(module, nn.Linear) and layer and int(layer[1]) >= from_layer:
            body.set_submodule(name, Adapted(module, rank, dtype))


@torch.no_grad()
def merge_adapters(body: nn.Module) -> None:
    for name, module in list(body.named_modules()):
        if isinstance(module, Adapted):
            module.linear.weight += SCALE * module.up.weight @ module.down.weight
            body.set_submodule(name, module.linear)
