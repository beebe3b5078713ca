"""The forms of model that the recipe can build."""

from dataclasses import dataclass, replace

from mlcore.encoder.architecture import Architecture
from mlcore.encoder.settings import Settings
from mlcore.starter.recipe.sources import CONCERN, CONDUCT, KIND, PAPER_SOURCES, SOURCES
from mlcore.starter.second_look import Doubt, Plan


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    settings: Settings
    separate: bool = False
    second_look: Plan | None = None

    @property
    def encoders(self) -> dict[str, Architecture]:
        """By the name of each one's folder."""
        if not self.separate:
            return {"shared": self.architecture}
        return {s.name: replace(self.architecture, sources=(s,)) for s in self.architecture.sources}


LARGER = Preset(
    Architecture(
        "sentence-transformers/all-mpnet-base-v2",
        (CONCERN, KIND, CONDUCT),
        revision="e8c3b32edf5434bc2275fc9bab85f82640a19130",
    ),
    Settings(rate=5e-4, batch_tokens=1024, rank=16, from_layer=2, max_epochs=3),
)
"""The encoder that takes the second look."""

_SECOND_LOOK = Plan(
    "second-look",
    (Doubt("concern:crisis", -4.0, 3.0),),
    weight=0.65,
    passage_tokens=56,
    most_looks=3,
)

_SHARED = Preset(
    Architecture(
        "sentence-transformers/all-MiniLM-L6-v2",
        SOURCES,
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ),
    Settings(),
)

PRESETS = {
    "shared": replace(_SHARED, second_look=_SECOND_LOOK),
    "small": _SHARED,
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
