"""Trains `lstm`. Only training imports this, and with it torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from mlcore.assessment import Floats
from mlcore.classifiers.drawing import draw_rows
from mlcore.classifiers.lstm import LAYERS, Pieces
from mlcore.classifiers.protocol import Setup
from mlcore.classifiers.shelf import Tensors
from mlcore.encoder.hardware import best_device
from mlcore.evaluation.metrics import Doubles, Flags, Rows

UNITS = 64
DROPOUT = 0.3
RATE = 3e-3
BATCH = 32
EPOCHS = 6
FEWEST_STEPS = 60
MOST_STEPS = 1_500


class LstmNetwork(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(DROPOUT)
        self.lstm = nn.LSTM(dimensions, UNITS, LAYERS, batch_first=True)
        self.hidden = nn.Linear(UNITS, UNITS)
        self.last = nn.Linear(UNITS, 1)

    def forward(self, table: Tensor, pieces: Pieces) -> Tensor:
        rows, present, owners = (
            torch.from_numpy(array).to(table.device)
            for array in (pieces.rows, pieces.present, pieces.owners)
        )
        # One mask for all of a piece's words, since drawing one for each would double the time.
        kept = self.dropout(table.new_ones(len(rows), 1, table.shape[1]))
        highest = self.lstm(table[rows] * kept)[0].masked_fill(~present[..., None], -1).amax(1)
        pooled = highest.new_full((int(owners[-1]) + 1, UNITS), -1)
        pooled = pooled.scatter_reduce(0, owners[:, None].expand_as(highest), highest, "amax")
        logits: Tensor = self.last(self.hidden(self.dropout(pooled)).relu())
        return logits[:, 0]


def train_lstm(
    vectors: Floats, texts: Sequence[Rows], positive: Flags, weights: Doubles, setup: Setup
) -> Tensors:
    torch.manual_seed(setup.seed)
    device = best_device()
    table, network = torch.from_numpy(vectors).to(device), LstmNetwork(vectors.shape[1]).to(device)
    optimizer = torch.optim.AdamW(network.parameters(), RATE)
    steps = int(np.clip(EPOCHS * weights.sum() / BATCH, FEWEST_STEPS, MOST_STEPS))
    drawn = draw_rows(weights, steps * BATCH, np.random.default_rng(setup.seed))
    for step, batch in enumerate(drawn.reshape(steps, BATCH)):
        if step >= FEWEST_STEPS and setup.seconds_left < 0:
            break
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / steps)
        logits = network(table, Pieces.of([texts[row] for row in batch]))
        wanted = torch.from_numpy(positive[batch]).to(logits)
        torch.autograd.backward(nn.functional.binary_cross_entropy_with_logits(logits, wanted))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return {name: value.cpu().numpy() for name, value in network.state_dict().items()}
