"""The checks of chapter 02."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from ..arrays import Array, squared_norms
from ..estimators import SVDD
from .checking import call, exercise, expect


@exercise
def n_outside(answer: float) -> str:
    """How many of 200 different distances exceed the best R² at C = 0.03."""
    k = ceil(1 / 0.03)
    expect(
        answer,
        k - 1,
        {
            "That counts the point that fixes R². It lies on the circle, not outside.": k,
            "That is N·C. The slope is 1 − Cm: for which m does it change sign?": 200 * 0.03,
            "That is the number inside. Count from the farthest point.": 200 - k,
        },
        advice="The answer is a whole number: the largest m for which 1 − Cm is still positive.",
    )
    return "The count depends on C alone: not on N, nor on how far away the points are."


@exercise
def radius2(function: Callable[..., Any]) -> str:
    """`function(d2, C)` gives the best R² for a fixed centre."""
    random = np.random.default_rng(2)
    cases = [(12, "0.3"), (40, "0.07"), (7, "2.5"), (7, "1/4"), (7, "1"), (8, "1/8")]
    for N, price in [*cases, (60, "1/49"), (120, "1/93"), (49, "1/49")]:
        d2, count = random.uniform(0.1, 9, N), 1 / Fraction(price)  # 1/C, exactly
        far, k = np.sort(d2)[::-1], ceil(count)
        right, below = far[k - 1], far[min(k, N - 1)]
        if count != k:
            mistakes = {
                "That is one place too near. The k-th largest has index k − 1.": below,
                "That is one place too far. Round 1/C up, not down.": far[k - 2],
                "Take a midpoint only when 1/C is a whole number.": (right + below) / 2,
            }
        elif k == N:
            mistakes = {
                "At C = 1/N there is no next distance. Take the smallest d².": right / 2,
            }
        else:
            end = f"At C = {price} that is one end of the flat stretch. Take its midpoint."
            if 1 / float(1 / count) != k:
                end = f"In floats, 1/({price}) is not quite {k}. Allow for rounding."
            mistakes = {end: right, f"{end} (You gave the lower end.)": below}
            right = (right + below) / 2
        mistakes["You counted from the nearest point. Count from the farthest."] = far[-k]
        mistakes["That is the radius. Return its square, R²."] = np.sqrt(right)
        expect(
            call(_naming(function, N, price), d2, float(1 / count)),
            right,
            mistakes,
            what=f"your R² for {N} distances at C = {price}",
            advice="Sort d2 from the largest down, and count ⌈1/C⌉ places.",
        )
    return "One sort finds the best radius for any centre, with no search."


@exercise
def pulled_centre(function: Callable[..., Any]) -> str:
    """`function(D, C)` gives the best centre for many points at 0 and one at D."""
    for D, C in (10.0, 0.2), (3.0, 0.35), (40.0, 0.07):
        X = np.append(np.zeros(20), D)[:, None]
        expect(
            call(function, D, C),
            SVDD(kernel="linear", C=C).fit(X).center_[0],
            {
                "That is the hard circle's centre. Here the outlier may stay outside.": D / 2,
                "The outlier still pulls: its slack shrinks as b moves towards it.": 0,
                "The slack is (D − b)² − R². Did you leave out the R²?": C * D / (1 + C),
                "Check the signs: the centre moves towards the outlier.": -C * D,
                "That is R². The question asks for the centre, b.": (C * D) ** 2,
            },
            what=f"your centre for D = {D:g} and C = {C:g}",
            advice="Write the cost in terms of b alone, and set its derivative to 0.",
        )
    return "The hard centre goes half of the way to the outlier. The soft one goes the share C."


@exercise
def detector(function: Callable[..., Any]) -> str:
    """`function(X, C, X_new)` gives the anomaly score of each new row under the best circle."""
    random = np.random.default_rng(4)
    for N, C in (25, 0.3), (40, 0.13):
        X, new = random.exponential(size=(N, 2)), random.uniform(-1, 4, (6, 2))
        model = SVDD(kernel="linear", C=C).fit(X)
        d2, R2 = squared_norms(new - model.center_), model.radius2_
        mean_d2 = squared_norms(new - X.mean(axis=0))
        mean_R2 = np.sort(squared_norms(X - X.mean(axis=0)))[-ceil(1 / C)]
        mistakes: dict[str, Array] = {
            "Both bugs are there. Is b the best centre? Are the score's two terms alike?": (
                np.sqrt(mean_d2) - mean_R2
            ),
            "The score is mended. But the mean is not the best centre here.": mean_d2 - mean_R2,
            "The centre is mended. But the score takes R² from a distance that is not squared.": (
                np.sqrt(d2) - R2
            ),
            "d − R has the right sign, but the anomaly score is d² − R².": d2**0.5 - R2**0.5,
            "Use squares, d² − R², and look again at the centre.": mean_d2**0.5 - mean_R2**0.5,
            "The sign is reversed. The score is positive outside.": R2 - d2,
        }
        expect(
            call(function, X, C, new),
            d2 - R2,
            mistakes,
            what="your array of scores",
            tolerance=1e-3,  # the centre may come from a search
            advice="Find the best centre, then its best R², and return d² − R².",
        )
    return "Both bugs give scores that look plausible. Only a comparison shows them up."


def _naming(function: Callable[..., Any], N: int, price: str) -> Callable[..., Any]:
    """The same function, but an index out of range says which case caused it."""

    def named(d2: Array, C: float) -> Any:
        try:
            return function(d2, C)
        except IndexError:
            raise IndexError(
                f"with {N} distances and C = {price}, it ran off the end. At C = 1/N there is no "
                "next distance, and rounding can push 1/C just past N."
            ) from None

    return named if callable(function) else function
