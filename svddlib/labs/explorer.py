"""The explorer: C, σ and ν, on the course's data or on your own."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import plots
from ..bandwidth import default_gamma
from ..datasets import TOY_SETS, two_clusters
from ..estimators import SVDD
from ..live import Lab, choice, class_counts, facts, nu_property, tuning
from ..live.tuning import LIVE_ROWS

KERNELS = {"Gaussian": "rbf", "linear": "linear", "polynomial": "poly"}


class Explorer(Lab):
    """An SVDD that follows sliders for C, σ and ν. `model` is the one now shown.

    X has two columns. Without it, a menu offers five data sets. Of more than 2,000 rows, a
    fixed random sample is used.
    """

    alt = (
        "Points in the plane, marked as inside, on or outside the boundary of an SVDD, over a "
        "heat map of its anomaly score."
    )
    main = "nu"
    model: SVDD | None

    def __init__(self, X: ArrayLike | None = None) -> None:
        self.X, self.names = plots.two_columns(two_clusters() if X is None else X)
        self.notes = []
        if len(self.X) < 2:
            raise ValueError("With one row, C and ν have nowhere to move. Give two rows or more.")
        if len(self.X) > LIVE_ROWS:
            self.notes = [
                f"To follow the sliders live, this uses a random {LIVE_ROWS:,} of your "
                f"{len(self.X):,} rows. SVDD(nu=…, sigma=…).fit(X) uses them all."
            ]
            self.X = np.random.default_rng(0).choice(self.X, LIVE_ROWS, replace=False)
        super().__init__(
            **tuning.sliders(len(self.X), nu=0.1, sigma=(2 * default_gamma(self.X)) ** -0.5),
            kernel=choice("kernel", KERNELS),
            **({"data": choice("data", list(TOY_SETS))} if X is None else {}),
        )

    def backdrop(self, fig: plots.Figure, ax: Axes) -> None:
        plots.model_plane(ax, self.X, self.names)
        plots.legend(fig)
        plots.score_bar(ax)

    def changed(self, name: str) -> None:
        tuning.link(self.sliders, name, len(self.X))
        if name == "kernel":
            self.sliders["sigma"].disabled = self["kernel"] != KERNELS["Gaussian"]
        elif name == "data":
            self.X = TOY_SETS[self["data"]]()
            self.rebuild()

    def draw(self, ax: Axes) -> list[str]:
        self.model = None
        sigma = self["sigma"] if not self.sliders["sigma"].disabled else None
        # Starting from the last frame's α would be quicker, but a picture would depend on the past.
        self.model = model = SVDD(C=self["C"], kernel=self["kernel"], sigma=sigma).fit(self.X)
        plots.region(ax, model)
        plots.points(ax, self.X, model.kkt_class_)
        width = {"rbf": {"γ": model.gamma_}, "poly": {"λ": model.gamma_, "degree": model.degree}}
        return [
            facts({"R²": model.radius2_} | width.get(self["kernel"], {})),
            class_counts(model.kkt_class_),
            nu_property(model),
            *self.notes,
        ]
