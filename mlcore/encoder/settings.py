"""How an encoder is trained."""

from dataclasses import dataclass

WARM_UP = 0.05


@dataclass(frozen=True)
class Settings:
    rate: float = 2e-4
    head_rate: float = 1e-2
    weight_decay: float = 0.01
    decay_rate: bool = True
    """Warm the learning rate up, then let it fall to nothing by the last epoch."""
    max_gradient: float = 2.0
    batch_tokens: int = 2048
    # On a CPU, drawing the body's dropout masks takes a fifth of the time.
    body_dropout: float = 0.0
    head_dropout: float = 0.1
    freeze_words: bool = True
    """Leave the word embeddings alone. They are half of a small model's size."""
    rank: int = 0
    """Above 0, only adapters of this rank are trained, from `from_layer` up."""
    from_layer: int = 0
    max_epochs: int = 6
    patience: int = 3
    seed: int = 0

    def rate_share(self, progress: float) -> float:
        if not self.decay_rate:
            return 1.0
        return min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
