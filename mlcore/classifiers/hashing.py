"""Features as counts in hashed buckets, so that a model needs no vocabulary from people's posts.

Saved weights depend on every detail here: a change calls for a new version format.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BUCKET_BITS = 17
BUCKETS = 1 << BUCKET_BITS

Hashes = NDArray[np.uint32]


def count_buckets(hashes_by_text: Iterable[Hashes]) -> "csr_array":
    """A row for each text, with how often its 32-bit hashes fell into each bucket."""
    from scipy.sparse import csr_array

    buckets, counts = [], []
    for hashes in hashes_by_text:
        hit, times = np.unique(hashes >> (32 - BUCKET_BITS), return_counts=True)
        buckets.append(hit.astype(np.int32))
        counts.append(times.astype(np.float32))
    starts = np.cumsum([0, *map(len, buckets)], dtype=np.int32)
    return csr_array(
        (np.concatenate(counts), np.concatenate(buckets), starts), shape=(len(buckets), BUCKETS)
    )


def with_unit_rows(matrix: "csr_array", values: NDArray[np.float32]) -> "csr_array":
    """The matrix with these values in place of its own, and each row scaled to length one."""
    from scipy.sparse import csr_array

    def holding(data: NDArray[np.float32]) -> csr_array:
        return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)

    lengths = np.sqrt(holding(values * values).sum(axis=1))
    return holding(values / np.repeat(lengths, np.diff(matrix.indptr)))
