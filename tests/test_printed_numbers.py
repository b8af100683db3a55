"""The comparison behind the test of the chapters' stored outputs."""

import pytest

from tests.notebooks.outputs import differences


@pytest.mark.parametrize(
    ("stored", "fresh"),
    [
        ("R = 0.349", "R = 0.350"),
        ("[-0.     0.25]", "[0. 0.25]"),
        ("gap = 4e-17", "gap = 0e+00"),
        ("0.30000000000000004", "0.3"),
        ("211 steps", "198 steps"),
    ],
)
def test_rounding_is_no_difference(stored, fresh):
    assert not differences(stored, fresh)


@pytest.mark.parametrize(
    ("stored", "fresh"),
    [
        ("R = 0.348", "R = 0.350"),
        ("R = 0.5", "R = 0.4375"),
        ("ρ = −0.25", "ρ = 0.25"),
        ("96 inside", "97 inside"),
        ("[1. 2.]", "[1. 3.]"),
        ("20,000 rows", "20,001 rows"),
        ("gap = 4e-11", "gap = 4e-06"),
        ("211 steps", "400 steps"),
        ("9 inside", "9 outside"),
        ("1 2", "1 2 3"),
    ],
)
def test_a_changed_result_is_found(stored, fresh):
    assert differences(stored, fresh)
