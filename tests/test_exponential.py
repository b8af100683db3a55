import math

import numpy as np
import pytest

from svddlib.exponential import LOWEST, STEP, exp_by_numpy, exp_by_table

pytestmark = pytest.mark.parametrize("exp", [exp_by_table, exp_by_numpy])


def test_it_agrees_with_the_standard_library_to_the_last_digit_or_so(exp):
    random = np.random.default_rng(0)
    halfway = -STEP * (random.integers(0, 80_000, 1000) + 0.5)  # where the series is worst
    x = np.concatenate([random.uniform(LOWEST + 1, 0, 9000), halfway, -np.logspace(-20, 0, 99)])
    np.testing.assert_allclose(exp(x.copy()), [math.exp(value) for value in x], rtol=1e-15)


def test_a_row_with_itself_gives_one_even_after_rounding(exp):
    assert exp(np.array([0.0, -0.0])).tolist() == [1, 1]
    assert exp(np.array([1e-13]))[0] == pytest.approx(1 + 1e-13, rel=1e-15, abs=0)


def test_far_values_vanish_beside_one(exp):
    values = exp(-np.geomspace(-LOWEST, 1e300, 3000).reshape(-1, 3))
    assert values.shape == (1000, 3) and np.all(values >= 0) and np.all(1 - values == 1)
