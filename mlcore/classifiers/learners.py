"""The classifiers that learn from labels."""

from mlcore.classifiers.bert import FineTuned
from mlcore.classifiers.lr import TfidfLogistic
from mlcore.classifiers.lstm import Lstm
from mlcore.classifiers.protocol import Learner
from mlcore.classifiers.quick import QuickHead

LEARNERS: dict[str, type[Learner]] = {
    "quick": QuickHead,
    "lr": TfidfLogistic,
    "lstm": Lstm,
    "bert": FineTuned,
}
"""By the name that versions store, cheapest to serve first."""
