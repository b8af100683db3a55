"""Use every core for large kernel sums, and keep BLAS's own threads out of the way."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from .progress import progress_bar

_lock = threading.Lock()
_limit = ExitStack()
_users = 0
_cores = 1
_cpu_count = cache(cpu_count)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """numpy and scipy each bring a pool of spinning threads, which only slow small products down.

    The limit holds for the whole process, so the last thread to leave is the one to lift it.
    """
    global _users, _cores
    with _lock:
        if _users == 0:
            # We take as many as BLAS was allowed, so OMP_NUM_THREADS and joblib's workers limit us
            # too. Go by the largest pool: cvxopt brings a BLAS that only ever has one thread.
            allowed = [pool.num_threads for pool in _blas().lib_controllers]
            _cores = min(_cpu_count(), max(allowed, default=_cpu_count()))
            # Entered with `with`, the limit would be this thread's, and no other could lift it.
            _limit.callback(_blas().limit(limits=1).restore_original_limits)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()


def for_each(work: Callable[[int], None], items: range) -> None:
    """Call `work` on each item: on all cores, if there are enough items to be worth it."""
    # The threads share one iterator. `pool.map` takes 4 to 7% longer, and joblib 20% or more.
    waiting = iter(items)

    def drain(tick: Callable[[], None] = lambda: None) -> None:
        for item in waiting:
            work(item)
            tick()

    with one_blas_thread():
        threads = min(_cores, len(items) // 3)
        if threads < 2 and len(items) < 100:
            return drain()
        share = len(items) // threads  # what this thread will do, give or take
        with ThreadPoolExecutor(threads) as pool, progress_bar("kernel", total=share) as tick:
            try:
                jobs = [pool.submit(drain) for _ in range(threads - 1)]
                drain(tick)
            finally:
                list(waiting)  # after an interrupt, leave the other threads nothing to start
        for job in jobs:
            job.result()
