"""The kinds of classifier that can learn a reason."""

from mlcore.classifiers.lr import TfidfLogistic
from mlcore.classifiers.protocol import Classifier
from mlcore.classifiers.quick import QuickHead

CLASSIFIERS: dict[str, type[Classifier]] = {"quick": QuickHead, "lr": TfidfLogistic}
"""By the name that versions store, cheapest to serve first."""
