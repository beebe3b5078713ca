"""What an admin can set about a retraining."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from mlcore.augment.recipe import Recipe

CHOICES = {
    "auto": "Automatic",
    "quick": "Quick head",
    "lr": "TF-IDF and logistic regression",
    "lstm": "LSTM",
    "bert": "Fine-tuned BERT",
    "blend": "Best mix of models",
    "vote": "Vote of the models",
    "any": "Flag if any model flags",
}
"""What a reason can be pinned to. All but `auto` are also the kinds of head."""

AUGMENTATION = {
    "auto": "Only where it is known to help",
    "off": "Off",
    "search": "Search for the best α and n",
    "fixed": "As set here",
}


@dataclass(frozen=True)
class Plan:
    pins: Mapping[str, str] = field(default_factory=dict)
    """One of `CHOICES` by slug. A reason that is left out is `auto`."""
    augmentation: str = "auto"
    recipe: Recipe = field(default_factory=Recipe)
    """Its steps count for `fixed`, and its synonyms also for `search`."""
    seconds: float = 600.0
    """The time budget. Quick heads and pinned models are trained even if it has run out."""
    quick_only: bool = False
    """Refresh quick heads, and leave the reasons that have or want another kind alone."""
    bert_model: str | None = None
    """A BERT-family model by name or folder, in place of the one that suits the hardware."""
    glove: Path | None = None
    """Word vectors for `lstm`, in Stanford's text format."""

    def __post_init__(self) -> None:
        if unknown := set(self.pins.values()) - CHOICES.keys():
            raise ValueError(f"There is no model called {', '.join(sorted(unknown))}.")
        if self.augmentation not in AUGMENTATION:
            raise ValueError(f"Augmentation must be one of {', '.join(AUGMENTATION)}.")

    def choice(self, slug: str) -> str:
        return self.pins.get(slug, "auto")

    def digest(self, slug: str) -> str:
        """Changes when the same labels could give the reason another model."""
        settings = replace(self, pins={}, seconds=float(self.seconds))
        return sha256(repr((self.choice(slug), settings)).encode()).hexdigest()[:16]
