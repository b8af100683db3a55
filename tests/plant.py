"""Generated rows such as an engineer has: in mixed units, correlated, or in time order."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter


def normal_rows(N, seed):
    """Five columns, of which flow and pressure have a correlation of 0.995."""
    z = np.random.default_rng(seed).normal(size=(5, N))
    return pd.DataFrame(
        {
            "temperature": 65 + 3 * z[0],
            "flow": 10 + 2 * z[1],
            "pressure": 200 + 10 * z[1] + z[2],
            "pH": 7 + 0.2 * z[3],
            "mass": 5000 + 40 * z[4],
        }
    )


def drifting_rows(N, d, random, phi=0.9):
    """AR(1): each row is φ times the last, plus noise."""
    return lfilter([1], [1, -phi], random.normal(size=(N + 100, d)), axis=0)[100:]
