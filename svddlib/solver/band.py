"""Solve linear equations in a narrow Gaussian's Gram matrix, a band once the rows are sorted.

Rows that are far apart in one column have K = 0 to every digit. The Cholesky factor has zeros in
the same places, so only the band is kept, as *panels*: a few columns each, from the diagonal down.
LAPACK's own band is as wide everywhere as at its widest, which here is several times the work.
"""

from functools import partial

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from ..arrays import Array
from ..kernels import Gaussian
from ..parallel import for_each

WIDTH = 128  # columns in a panel: wider ones hold more zeros, and narrower ones multiply slowly
KEPT = 2**24  # up to this many kernel values are computed only once: they take 128 MB


class Band:
    """K itself, with 1 on its diagonal. Vectors go in and come out in the order of X's rows.

    Shorter floats make the band narrower too, since they lose the small entries sooner.
    """

    def __init__(self, X: Array, kernel: Gaussian, dtype: type[np.floating] = np.float64) -> None:
        self.dtype = dtype
        self.negligible = np.log(np.finfo(self.dtype).eps)  # a log K that is lost beside K = 1
        widest = X.std(axis=0).argmax()
        self.order = np.argsort(X[:, widest])
        self.X, self.kernel = X[self.order], kernel
        line, reach = self.X[:, widest], np.sqrt(-self.negligible / kernel.gamma)
        self.starts = np.arange(0, len(X), WIDTH)
        lasts = np.minimum(self.starts + WIDTH, len(X)) - 1
        self.ends = np.searchsorted(line, line[lasts] + reach, side="right")
        heights = (self.ends - self.starts).astype(float)
        self.values = WIDTH * heights.sum()
        self.operations = WIDTH * heights @ heights  # of one factorisation
        self.panels = [np.empty(0)] * len(self.starts)
        self._kept: dict[int, Array] = {}
        self._potrf = get_lapack_funcs("potrf", dtype=self.dtype)
        self._trsm, self._trsv = get_blas_funcs(("trsm", "trsv"), dtype=self.dtype)

    def factorise(self, diagonal: Array) -> bool:
        """Find L with LLᵀ = K + diag(`diagonal`), and say whether rounding allowed it."""
        for_each(partial(self._fill, diagonal[self.order]), range(len(self.panels)))
        for n, panel in enumerate(self.panels):
            top, below = panel[:WIDTH], panel[WIDTH:]
            top[:], failed = self._potrf(top, lower=1)
            if failed:
                return False
            if len(below):
                below[:] = self._trsm(1.0, top, below.T, lower=1, overwrite_b=1).T
            reached = np.searchsorted(self.starts, self.ends[n])
            for_each(partial(self._eliminate, n), range(n + 1, reached))
        return True

    def solve(self, b: Array) -> Array:
        """The x with LLᵀx = b, by substituting forwards and then backwards."""
        x = b[self.order].astype(self.dtype)
        steps = [
            (panel[:WIDTH].T, panel[WIDTH:], x[start : start + WIDTH], x[start + WIDTH : end])
            for panel, start, end in zip(self.panels, self.starts, self.ends, strict=True)
        ]
        for upper, below, here, later in steps:
            here[:] = self._trsv(upper, here, trans=1)
            later -= below @ here
        for upper, below, here, later in reversed(steps):
            here[:] = self._trsv(upper, here - later @ below)
        unsorted = np.empty_like(b)
        unsorted[self.order] = x
        return unsorted

    def _fill(self, diagonal: Array, n: int) -> None:
        start, end = self.starts[n], self.ends[n]
        if (K := self._kept.get(n)) is None:
            logarithm = self.kernel.logarithm(self.X[start:end], self.X[start : start + WIDTH])
            floor = 1.5 * self.negligible  # products of tinier numbers underflow, which is slow
            K = np.exp(np.maximum(logarithm, floor).astype(self.dtype))
            if self.values <= KEPT:
                self._kept[n] = K
        self.panels[n] = panel = K.copy()
        panel[:WIDTH] += np.diag(diagonal[start : start + WIDTH])

    def _eliminate(self, done: int, later: int) -> None:
        """Take a finished panel's share of LLᵀ out of a later panel."""
        rows = self.panels[done][(later - done) * WIDTH :]
        top = rows[:WIDTH]
        self.panels[later][: len(rows), : len(top)] -= rows @ top.T
