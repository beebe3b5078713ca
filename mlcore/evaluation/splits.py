"""Cross-validation folds that keep a post's revisions and copies together."""

from collections.abc import Sequence

import numpy as np

from mlcore.evaluation.metrics import Flags, Rows


def count_groups(groups: Rows, among: Flags) -> int:
    """How many different posts there are: fifty copies of one are one piece of evidence."""
    return len(np.unique(groups[among]))


def assign_folds(positive: Flags, groups: Rows, *, folds: int, seed: int) -> Rows:
    """A fold number for each row. Positive groups are dealt out evenly, and so are the rest."""
    names, group_of = np.unique(groups, return_inverse=True)
    has_positive = np.bincount(group_of, weights=positive) > 0
    shuffled = np.random.default_rng(seed).permutation(len(names))
    dealt = shuffled[np.argsort(~has_positive[shuffled], kind="stable")]
    fold_of_group = np.empty(len(names), dtype=np.intp)
    fold_of_group[dealt] = np.arange(len(names)) % folds
    return fold_of_group[group_of]


def choose_validation(kinds: Sequence[Rows], *, seed: int) -> Rows:
    """A fifth of all groups, with about a fifth of each of these overlapping kinds of group."""
    names = np.unique(np.concatenate([np.zeros(0, dtype=np.intp), *kinds]))
    # The last key sorts first, so the rarest kind is dealt out exactly.
    keys = [~np.isin(names, kind) for kind in sorted(kinds, key=len, reverse=True)]
    shuffled = np.random.default_rng(seed).permutation(len(names))
    return names[np.lexsort([shuffled, *keys])[::5]]
