"""What every classifier offers. Calibration and thresholds are not its business."""

from typing import Any, Protocol, Self

from numpy.typing import NDArray

from mlcore.classifiers.posts import Posts
from mlcore.evaluation.metrics import Doubles, Flags

Tensors = dict[str, NDArray[Any]]


class Classifier(Protocol):
    @classmethod
    def fit(
        cls, posts: Posts, positive: Flags, weights: Doubles, *, reason: str, seed: int
    ) -> Self:
        """Learns one reason. The caller's weights already balance the classes."""

    def log_odds(self, posts: Posts) -> Doubles:
        """A score for each post, which does not depend on the other posts."""

    def tensors(self) -> Tensors:
        """All that it learned, as numbers alone: no string from a post may be stored."""

    @classmethod
    def from_tensors(cls, tensors: Tensors, *, reason: str) -> Self: ...
