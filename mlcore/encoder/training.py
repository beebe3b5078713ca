"""One trainer for both of MTLHealth's forms: an encoder is given one source, or all of them."""

import hashlib
import json
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from mlcore.cache import cache_folder
from mlcore.encoder.architecture import Architecture, Example, columns
from mlcore.encoder.hardware import best_device, fast_dtype
from mlcore.encoder.low_rank import add_adapters, merge_adapters
from mlcore.encoder.network import Network, load_windower
from mlcore.encoder.objective import Prepared, prepare, source_measure, text_logits, total_loss
from mlcore.encoder.settings import Settings
from mlcore.encoder.windows import by_token_budget


@dataclass
class History:
    """The held-out measure of each source after each epoch."""

    epochs: list[dict[str, float]] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)

    @property
    def since_best(self) -> int:
        # A tie goes to the later epoch: a few held-out rows are ranked perfectly long before the
        # probabilities are any good.
        return int(np.argmax(self.scores[::-1])) if self.scores else 0


def train(
    architecture: Architecture,
    settings: Settings,
    draw: Callable[[int], Sequence[Example]],
    held_out: Sequence[Example],
    report: Callable[[str], None] = lambda message: None,
) -> tuple[Network, History]:
    """Train on `draw(epoch)` and return the network as it was after its best epoch.

    A run that is interrupted goes on from its last whole epoch when it is started again.
    """
    torch.manual_seed(settings.seed)
    windower = load_windower(architecture)
    network = Network(architecture).to(best_device())
    network.set_dropout(body=settings.body_dropout, heads=settings.head_dropout)
    network.body.get_input_embeddings().requires_grad_(not settings.freeze_words)
    if settings.rank:
        add_adapters(network.body, settings.rank, settings.from_layer, fast_dtype(best_device()))
    optimizer = _optimizer(network, settings)
    validation = prepare(held_out, architecture, windower)
    run = repr((architecture, settings, draw(0), held_out)).encode(errors="backslashreplace")
    checkpoint = cache_folder("recipe") / f"{hashlib.sha256(run).hexdigest()[:24]}.safetensors"
    targets = np.stack([row.targets for row in prepare(draw(0), architecture, windower)])
    network.start_from(torch.from_numpy(targets).nanmean(0).nan_to_num())
    history, best = _resume(checkpoint, network, optimizer)
    while len(history.scores) < settings.max_epochs and history.since_best < settings.patience:
        epoch = len(history.scores)
        _run_epoch(
            network, optimizer, prepare(draw(epoch), architecture, windower), settings, epoch
        )
        measures = _measure(network, validation, settings.batch_tokens)
        weights = [source.weight for source in architecture.sources if source.name in measures]
        history.epochs.append(measures)
        history.scores.append(float(np.average(list(measures.values()), weights=weights)))
        if history.since_best == 0:
            best = {name: value.clone() for name, value in _trained(network).items()}
        _save(checkpoint, network, optimizer, history, best)
        report(f"Epoch {epoch + 1}: " + ", ".join(f"{k} {v:.3f}" for k, v in measures.items()))
    network.load_state_dict(best, strict=False)
    merge_adapters(network.body)
    checkpoint.unlink()
    return network.cpu().eval(), history


def _optimizer(network: Network, settings: Settings) -> torch.optim.Optimizer:
    groups = [
        {"params": [p for p in part.parameters() if p.requires_grad], "peak": rate}
        for part, rate in ((network.body, settings.rate), (network.heads, settings.head_rate))
    ]
    return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)


def _run_epoch(
    network: Network,
    optimizer: torch.optim.Optimizer,
    rows: list[Prepared],
    settings: Settings,
    epoch: int,
) -> None:
    chance = random.Random(f"{settings.seed} {epoch}")
    torch.manual_seed(chance.getrandbits(32))
    chance.shuffle(rows)
    batches = list(by_token_budget(rows, lambda row: row.document.windows, settings.batch_tokens))
    chance.shuffle(batches)
    device = network.body.device
    dtype = fast_dtype(device)
    network.train()
    for step, batch in enumerate(batches):
        share = settings.rate_share((epoch + (step + 0.5) / len(batches)) / settings.max_epochs)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * share
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            # Over the mean batch size, so that a row counts the same among few rows or many.
            loss = total_loss(network, batch) * len(batches) / len(rows)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings.max_gradient)
        optimizer.step()
        optimizer.zero_grad()


@torch.inference_mode()
def _measure(network: Network, rows: list[Prepared], budget: int) -> dict[str, float]:
    network.eval()
    device = network.body.device
    dtype = fast_dtype(device)
    batches = list(by_token_budget(rows, lambda row: row.document.windows, budget))
    measures = {}
    if batches:
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            logits = torch.cat([text_logits(network, batch)[0] for batch in batches]).cpu().numpy()
        targets = np.stack([row.targets for batch in batches for row in batch])
        for source, part in columns(network.architecture.sources):
            if (measure := source_measure(source, logits[:, part], targets[:, part])) is not None:
                measures[source.name] = measure
    if not measures:
        names = ", ".join(source.name for source in network.architecture.sources)
        raise ValueError(f"The held-out rows of {names} do not differ in their labels. Add rows.")
    return measures


def _trained(network: Network) -> dict[str, Tensor]:
    return {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}


def _save(
    path: Path,
    network: Network,
    optimizer: torch.optim.Optimizer,
    history: History,
    best: dict[str, Tensor],
) -> None:
    tensors = {f"now/{name}": value for name, value in _trained(network).items()}
    tensors |= {f"best/{name}": value for name, value in best.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"adam/{index}/{name}": value for name, value in state.items()}
    draft = path.with_suffix(".draft")
    save_file(tensors, draft, metadata={"history": json.dumps(asdict(history))})
    draft.replace(path)


def _resume(
    path: Path, network: Network, optimizer: torch.optim.Optimizer
) -> tuple[History, dict[str, Tensor]]:
    if not path.exists():
        return History(), {}
    parts: dict[str, dict[str, Tensor]] = {}
    for key, value in load_file(path).items():
        part, name = key.rsplit("/", 1)
        parts.setdefault(part, {})[name] = value
    network.load_state_dict(parts.pop("now"), strict=False)
    best = parts.pop("best")
    state = {int(part.removeprefix("adam/")): values for part, values in parts.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    with safe_open(path, "pt") as file:
        return History(**json.loads(file.metadata()["history"])), best
