"""Array conventions. Coordinates and classes come first, so that NumPy's inner loops run over long axes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

CACHED_VALUES = 2**16
"""How many values to work on at once: enough to hide Python's overhead, few enough to stay in cache."""


def fitting(values_each: float) -> int:
    """How many items of this size to work on at once."""
    return max(1, int(CACHED_VALUES / values_each))


def spans(total: int, step: int) -> Iterator[slice]:
    return (slice(start, min(start + step, total)) for start in range(0, total, step))
