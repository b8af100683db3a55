import io

import numpy as np
import pytest

from svddlib import OCSVM, SVDD, datasets, plots

X = datasets.banana()


@pytest.mark.parametrize("model", [SVDD(sigma=0.3), OCSVM(nu=0.3), SVDD(kernel="poly")])
def test_grid_scores_are_the_models_scores(model):
    xs, ys = np.linspace(-3, 2, 7), np.linspace(-1, 4, 5)
    expected = [model.fit(X).anomaly_score([[x, y] for x in xs]) for y in ys]
    np.testing.assert_allclose(model.grid_scores(xs, ys), expected, atol=1e-12)


def test_the_drawn_boundary_is_where_the_score_is_zero():
    model = SVDD(nu=0.2).fit(X)
    fig = plots.boundary(model, X)
    curve = fig.axes[0].lines[0].get_xydata()
    assert np.abs(model.anomaly_score(curve[~np.isnan(curve[:, 0])])).max() < 1e-3
    fig.savefig(file := io.BytesIO(), format="svg")
    assert b"<image" in file.getvalue()
