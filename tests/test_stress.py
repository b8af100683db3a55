import gc
import sys
import threading

import numpy as np
import pytest

from svddlib import SVDD, blocks, labs, solver
from tests.oracle import g


@pytest.mark.parametrize(
    ("shape", "method", "message"),
    [
        ((10**9, 2), "auto", "the limit is 1,000,000"),
        ((5001, 2), "cvxopt", 'the limit is 5,000.*solver="auto"'),
        ((10, 10**8), "auto", "20,000 columns"),
        ((10**6, 10**4), "auto", "200,000,000 values"),
    ],
)
def test_too_much_data_is_refused_before_it_is_copied(shape, method, message):
    with pytest.raises(ValueError, match=message):
        SVDD(solver=method).fit(np.broadcast_to(np.int8(0), shape))


@pytest.mark.parametrize(("module", "name"), [(solver, "improve"), (blocks, "squared_norms")])
def test_an_interrupted_fit_leaves_the_earlier_model(module, name, monkeypatch):
    model = SVDD().fit(g(50))
    before, calls, original = dict(vars(model)), iter(range(6)), getattr(module, name)

    def interrupted(*args, **options):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return original(*args, **options)

    monkeypatch.setattr(module, name, interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.fit(g(20_000))
    np.testing.assert_equal(vars(model), before)
    assert not [thread for thread in threading.enumerate() if "Pool" in thread.name]


def test_slider_moves_leave_nothing_behind():
    lab = labs.explorer()

    def blocks_after(moves):
        for step in range(moves):
            lab.sliders["C"].value = 0.01 + step * 0.618 % 0.3
        gc.collect()
        # Python's own method cache keeps up to 4,096 names alive, and fills slowly.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        return sys.getallocatedblocks()

    warm = blocks_after(100)
    assert blocks_after(400) - warm < 400  # less than one object for each move
