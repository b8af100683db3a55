"""A quicker eˣ for Gaussian sums. A first reading can skip this: it is about speed.

Without AVX-512, numpy computes `exp` one value at a time, but it adds and multiplies several at
once. So we split x into a multiple of STEP and a small remainder r, look the first factor up, and
take the second from its series:

    eˣ = e^(−n·STEP) · (1 + r + r²/2 + r³/6)
"""

import numpy as np
from numpy.lib.introspect import opt_func_info

from .arrays import Array

STEP = 2.0**-11  # |r| ≤ STEP/2, so the next term of the series is below the rounding of 1
LOWEST = -40  # a kernel value below e⁻⁴⁰ is lost beside K(x, x) = 1
SIXTHS = np.append(np.exp(-np.arange(0, -LOWEST, STEP)) / 6, 0)
ROUNDER = np.float64(2**52 * STEP)  # the floats from here up are STEP apart


def exp_by_table(x: Array) -> Array:
    """eˣ for finite x ≤ 0, to within 1e-15. It overwrites x."""
    rounded, series = np.empty((2, *x.shape))  # every step works in place, to stay in the cache
    np.subtract(ROUNDER, x, out=rounded)  # ROUNDER + n·STEP
    r = np.add(x, np.subtract(rounded, ROUNDER, out=series), out=x)  # x + n·STEP
    # 6 + 6r + 3r² + r³, by Horner's rule
    np.add(r, 3, out=series)
    for _ in range(2):
        series *= r
        series += 6
    n = rounded.view(np.int64)
    n -= ROUNDER.view(np.int64)  # as integers, neighbouring floats differ by 1
    return np.multiply(series, SIXTHS.take(n, mode="clip", out=x), out=x)


def exp_by_numpy(x: Array) -> Array:
    """The same. numpy's `exp` is slow where it underflows, so it is spared those values."""
    return np.exp(np.maximum(x, LOWEST, out=x), out=x)


_instructions = opt_func_info("^exp$", "float64").get("exp", {}).get("dd", {}).get("current", "")
exp = exp_by_numpy if _instructions.startswith(("AVX512", "X86_V4")) else exp_by_table
