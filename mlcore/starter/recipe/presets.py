"""The forms of model that the recipe can build."""

from dataclasses import dataclass, replace

from mlcore.encoder.architecture import Architecture
from mlcore.encoder.settings import Settings
from mlcore.starter.recipe.sources import PAPER_SOURCES, SOURCES


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    settings: Settings
    separate: bool = False

    @property
    def encoders(self) -> dict[str, Architecture]:
        """By the name of each one's folder."""
        if not self.separate:
            return {"shared": self.architecture}
        return {s.name: replace(self.architecture, sources=(s,)) for s in self.architecture.sources}


_SHARED = Preset(
    Architecture(
        "sentence-transformers/all-MiniLM-L6-v2",
        SOURCES,
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ),
    Settings(),
)

PRESETS = {
    "shared": _SHARED,
    "separate": replace(_SHARED, separate=True),
    # The paper gives no widths for its head, nor its token budget.
    "paper": Preset(
        Architecture(
            "google-bert/bert-base-uncased", PAPER_SOURCES, pooling="cls", head_layers=(512, 256)
        ),
        Settings(
            rate=2e-5,
            head_rate=2e-5,
            weight_decay=0.0,
            decay_rate=False,
            body_dropout=0.1,
            head_dropout=0.5,
            freeze_words=False,
            max_epochs=20,
            patience=5,
        ),
        separate=True,
    ),
}
