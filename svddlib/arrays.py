"""Names for the kinds of array that the library passes around."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]  # indices


def squared_norms(A: Array) -> Array:
    """‖a‖² for each row a."""
    return np.einsum("ij,ij->i", A, A)


def mesh(xs: Array, ys: Array) -> Array:
    """Every (x, y) as a row, with x changing fastest."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
