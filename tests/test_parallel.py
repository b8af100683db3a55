import subprocess
import sys
import threading

import joblib
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from svddlib import SVDD
from svddlib.calibration import held_out_scores
from svddlib.parallel import for_each, one_blas_thread
from tests.oracle import g

TWO_AT_ONCE = """
import threading
import cvxopt  # which loads a BLAS of one thread
from svddlib.parallel import for_each

meeting = threading.Barrier(2, timeout=30)
for_each(lambda n: n < 2 and meeting.wait(), range(12))
"""


@pytest.mark.skipif(joblib.cpu_count() < 2, reason="needs two cores")
def test_work_is_shared_between_cores_with_cvxopt_loaded(monkeypatch):
    for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS":
        monkeypatch.setenv(name, "2")
    subprocess.run([sys.executable, "-c", TWO_AT_ONCE], check=True)


def test_a_limit_on_threads_holds_even_after_earlier_work():
    for_each(abs, range(12))
    seen = set()
    with threadpool_limits(1):
        for_each(lambda _: seen.add(threading.active_count()), range(12))
    assert seen == {threading.active_count()}


def test_the_last_thread_to_leave_lifts_a_limit_that_another_one_set():
    def threads():
        return [pool["num_threads"] for pool in threadpool_info()]

    before, entered, leave = threads(), threading.Event(), threading.Event()

    def first_in_and_first_out():
        with one_blas_thread():
            entered.set()
            leave.wait(30)

    (thread := threading.Thread(target=first_in_and_first_out)).start()
    entered.wait(30)
    with one_blas_thread():
        leave.set()
        thread.join()
    assert threads() == before

    with joblib.parallel_config(backend="threading"):
        held_out_scores(SVDD(), g(600), n_jobs=2)
    assert threads() == before
