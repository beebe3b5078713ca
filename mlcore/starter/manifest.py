"""The file that ties a starter's encoders, ensemble and thresholds together."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from mlcore.assessment import ModelUnavailable
from mlcore.disturbing import Ensemble
from mlcore.starter.second_look import Plan

MANIFEST = "starter.json"
FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    encoders: tuple[str, ...]
    """The names of their folders."""
    second_look: Plan | None
    thresholds: dict[str, float]
    ensemble: Ensemble
    reasons: dict[str, Ensemble]

    @property
    def folders(self) -> list[str]:
        return [*self.encoders, *([self.second_look.encoder] if self.second_look else [])]

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            data = json.loads((folder / MANIFEST).read_bytes())
            if data["format"] > FORMAT:
                raise ModelUnavailable(f"A newer Heed made the model in {folder}. Upgrade Heed.")
            return cls(
                tuple(data["encoders"]),
                data.get("second_look") and Plan.from_json(data["second_look"]),
                data["thresholds"],
                Ensemble.from_json(data["ensemble"]),
                {slug: Ensemble.from_json(own) for slug, own in data["reasons"].items()},
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelUnavailable(f"{folder} does not hold a starter model: {error}") from error

    def write(self, folder: Path) -> None:
        data = {
            "format": FORMAT,
            "encoders": self.encoders,
            "second_look": self.second_look and asdict(self.second_look),
            "thresholds": self.thresholds,
            "ensemble": self.ensemble.to_json(),
            "reasons": {slug: own.to_json() for slug, own in self.reasons.items()},
        }
        (folder / MANIFEST).write_text(json.dumps(data) + "\n")
