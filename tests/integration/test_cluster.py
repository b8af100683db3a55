"""`n_jobs` follows `joblib.parallel_config` to a cluster: here, two Dask workers on loopback."""

import os

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from svddlib import SVDD, CalibratedDetector, datasets
from svddlib.calibration import held_out_scores

X = datasets.two_clusters()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as workers,
        Client(workers) as client,
    ):
        yield client


def test_the_folds_are_fitted_on_the_workers_and_score_as_they_do_here(cluster, tmp_path):
    def sign_in(rows):
        (tmp_path / str(os.getpid())).touch()
        return rows

    with joblib.parallel_config(backend="dask"):
        there = held_out_scores(make_pipeline(FunctionTransformer(sign_in), SVDD()), X, n_jobs=2)
    signed = {int(path.name) for path in tmp_path.iterdir()}
    assert signed and signed <= set(cluster.run(os.getpid).values())
    here = held_out_scores(make_pipeline(FunctionTransformer(), SVDD()), X)
    np.testing.assert_allclose(there, here, rtol=1e-9)


def test_the_default_detector_is_the_same_from_a_cluster(cluster):
    with joblib.parallel_config(backend="dask"):
        there = CalibratedDetector(n_jobs=2).fit(X)
    here = CalibratedDetector().fit(X)
    np.testing.assert_allclose(there.anomaly_score(2 * X), here.anomaly_score(2 * X), rtol=1e-9)
