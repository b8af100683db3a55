"""Names for the kinds of array that the library passes around."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]  # indices


def squared_norms(A: Array) -> Array:
    """‖a‖² for each row a."""
    return np.einsum("ij,ij->i", A, A)
