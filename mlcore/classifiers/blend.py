"""Several classifiers as one: a weighted mix, a vote, or the paper's "flag if any model flags"."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from mlcore.classifiers.bert import FineTuned, TunedEncoder
from mlcore.classifiers.learners import LEARNERS
from mlcore.classifiers.posts import Posts
from mlcore.classifiers.protocol import Classifier
from mlcore.classifiers.shelf import Entry, Shelf
from mlcore.evaluation.calibration import Calibration
from mlcore.evaluation.metrics import Doubles

RULES = ("blend", "vote", "any")


@dataclass(frozen=True)
class Part:
    """A member's place in a blend."""

    kind: str
    calibration: Calibration
    """Brings the members to one scale, on which a threshold means the same for each."""
    share: float = 1.0


def combine(rule: str, parts: Sequence[Part], log_odds: Sequence[Doubles]) -> Doubles:
    """The median passes any threshold just when most members do, and the maximum when any does."""
    scaled = [part.calibration.log_odds(own) for part, own in zip(parts, log_odds, strict=True)]
    if rule == "blend":
        return np.asarray(np.average(scaled, axis=0, weights=[part.share for part in parts]))
    return np.asarray(np.median(scaled, axis=0) if rule == "vote" else np.max(scaled, axis=0))


@dataclass(frozen=True, eq=False)
class Blend:
    rule: str
    parts: tuple[Part, ...]
    members: tuple[Classifier, ...]

    def log_odds(self, posts: Posts) -> Doubles:
        return combine(self.rule, self.parts, [member.log_odds(posts) for member in self.members])

    def save(self, shelf: Shelf) -> Entry:
        members = zip(self.parts, self.members, strict=True)
        return {
            "rule": self.rule,
            "members": [asdict(part) | {"classifier": own.save(shelf)} for part, own in members],
        }

    @classmethod
    def load(cls, entry: Entry, shelf: Shelf, *, reason: str) -> Self:
        stored = entry["members"]
        return cls(
            entry["rule"],
            tuple(Part(m["kind"], Calibration(**m["calibration"]), m["share"]) for m in stored),
            tuple(LEARNERS[m["kind"]].load(m["classifier"], shelf, reason=reason) for m in stored),
        )


CLASSIFIERS: dict[str, type[Classifier]] = {**LEARNERS, **dict.fromkeys(RULES, Blend)}
"""Every kind of head, by the name that versions store."""


def encoder_of(classifier: Classifier) -> TunedEncoder | None:
    """The fine-tuned encoder that serving it takes, if any."""
    members = classifier.members if isinstance(classifier, Blend) else (classifier,)
    return next((member.encoder for member in members if isinstance(member, FineTuned)), None)
