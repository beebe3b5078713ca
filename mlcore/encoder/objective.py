"""What training minimises, and the measure by which it stops early."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn import functional

from mlcore.assessment import Floats
from mlcore.encoder.architecture import Architecture, Example, Source, columns
from mlcore.encoder.network import Network
from mlcore.encoder.windows import Document, Windower, collate
from mlcore.text.folding import fold

# A logit that no sentence has, for those that a maximum must pass over.
_ABSENT = -30.0


@dataclass(frozen=True)
class Prepared:
    document: Document
    targets: Floats
    """One for each output; NaN where unknown."""
    in_evidence: list[bool]
    """One for each sentence."""


def prepare(
    examples: Sequence[Example], architecture: Architecture, windower: Windower
) -> list[Prepared]:
    """The examples that say something about this architecture's sources, as tokens."""
    outputs = architecture.outputs
    examples = [example for example in examples if not example.targets.keys().isdisjoint(outputs)]
    folded = [fold(example.text) for example in examples]
    documents = windower.documents([text.text for text in folded])
    prepared = []
    for example, text, document in zip(examples, folded, documents, strict=True):
        first, last = example.evidence or (0, len(example.text))
        spans = (text.span(*sentence) for sentence in document.sentences)
        inside = [example.evidence is None or (a < last and first < b) for a, b in spans]
        targets = np.array([example.targets.get(o, np.nan) for o in outputs], dtype=np.float32)
        prepared.append(Prepared(document, targets, inside))
    return prepared


def text_logits(network: Network, rows: Sequence[Prepared]) -> tuple[Tensor, Tensor]:
    """Each row's logits, and the highest logits among its sentences that are not evidence."""
    device = network.body.device
    batch = collate([window for row in rows for window in row.document.windows])
    ids, mask, pool = (torch.from_numpy(a).to(device) for a in (batch.ids, batch.mask, batch.pool))
    flat = network(ids, mask, pool)[1][pool.sum(2) > 0]
    counts = torch.tensor([len(row.in_evidence) for row in rows], device=device)
    present = torch.arange(int(counts.max()), device=device) < counts[:, None]
    inside = torch.zeros_like(present)
    inside[present] = torch.tensor([x for row in rows for x in row.in_evidence], device=device)
    logits = flat.new_full((*present.shape, flat.shape[1]), _ABSENT)
    logits[present] = flat
    sources = network.architecture.sources
    anywhere = torch.tensor([s.anywhere for s in sources for _ in s.labels], device=device)
    highest = logits.masked_fill(~inside[..., None], _ABSENT).amax(1)
    mean = (logits * present[..., None]).sum(1) / counts[:, None]
    elsewhere = logits.masked_fill(inside[..., None] | ~anywhere, _ABSENT).amax(1)
    return torch.where(anywhere, highest, mean), elsewhere


def total_loss(network: Network, rows: Sequence[Prepared]) -> Tensor:
    """The sum over rows and sources, each source only where the row has its labels."""
    logits, elsewhere = text_logits(network, rows)
    targets = torch.from_numpy(np.stack([row.targets for row in rows])).to(logits.device)
    known, targets = ~targets.isnan(), targets.nan_to_num()
    total = logits.new_zeros(())
    for source, part in columns(network.architecture.sources):
        own, wanted = logits[:, part], targets[:, part]
        if source.formulation == "regression":
            losses = (own - wanted) ** 2
        elif source.formulation == "classification":
            losses = -wanted * own.log_softmax(1)
        else:
            losses = functional.binary_cross_entropy_with_logits(own, wanted, reduction="none")
            losses = losses + functional.softplus(elsewhere[:, part])
        total = total + source.weight * (losses * known[:, part]).sum()
    return total


def source_measure(source: Source, logits: Floats, targets: Floats) -> float | None:
    """Correlation for regression, else the mean AUC of the labels. None if it can't be told."""
    measures = []
    for scores, wanted in zip(source.signals(logits).T, targets.T, strict=True):
        known = ~np.isnan(wanted)
        scores, wanted = scores[known], wanted[known]
        if source.formulation == "regression":
            if len(set(wanted)) > 1 and len(set(scores)) > 1:
                measures.append(np.corrcoef(scores, wanted)[0, 1])
        elif len(set(wanted >= 0.5)) > 1:
            measures.append(roc_auc_score(wanted >= 0.5, scores))
    return float(np.mean(measures)) if measures else None
