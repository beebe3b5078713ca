"""Store an encoder as what training changed in its base model."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from mlcore.assessment import ModelUnavailable
from mlcore.encoder.folder import DESCRIPTION, WEIGHTS, read_description
from mlcore.encoder.network import Network


def save_encoder(network: Network, folder: Path, calibration: Sequence[str], rank: int = 0) -> None:
    """`calibration` is stored as it is, to set the int8 ranges: never pass a user's posts."""
    base = Network(network.architecture)
    before = base.state_dict()
    tensors = {}
    for name, value in network.state_dict().items():
        change, is_head = value - before[name], name.startswith("heads.")
        if not (is_head or change.any()):
            continue
        if is_head or value.dim() != 2:
            tensors[name] = value.contiguous()
        elif rank:
            left, sizes, right = torch.svd_lowrank(change, rank)
            tensors[f"{name}/left"] = (left * sizes).half().contiguous()
            tensors[f"{name}/right"] = right.half().contiguous()
        else:
            # A change is far smaller than its weight, so eight bits of it lose next to nothing.
            step = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            tensors[f"{name}/change"] = (change / step).round().to(torch.int8)
            tensors[f"{name}/step"] = step
    folder.mkdir(parents=True)
    (folder / WEIGHTS).write_bytes(save(tensors))
    description = {
        "architecture": asdict(network.architecture),
        "base_checksum": _checksum(base),
        "calibration": list(calibration),
    }
    (folder / DESCRIPTION).write_text(json.dumps(description, indent=1) + "\n")


def load_network(folder: Path, base: Path) -> Network:
    """`base` is the folder of its base model."""
    description = read_description(folder)
    architecture = description.architecture
    network = Network(replace(architecture, base=str(base)))
    if _checksum(network) != description.base_checksum:
        raise ModelUnavailable(
            f"The weights of {network.architecture.base} are not those that this model was "
            f"trained from. It needs {architecture.base} (revision {architecture.revision})."
        )
    stored = load_file(folder / WEIGHTS)
    for name, value in network.state_dict().items():
        if f"{name}/change" in stored:
            value += stored[f"{name}/change"] * stored[f"{name}/step"]
        elif f"{name}/left" in stored:
            value += stored[f"{name}/left"].float() @ stored[f"{name}/right"].float().T
        elif name in stored:
            value.copy_(stored[name])
    return network.eval()


def _checksum(network: Network) -> str:
    digest = hashlib.sha256()
    for parameter in network.body.parameters():
        digest.update(parameter.detach().numpy().tobytes())
    return digest.hexdigest()
