"""What else a user waits for: the import, the command, each chapter, files and calibration."""

import io
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import pandas as pd
from sklearn.ensemble import IsolationForest

from svddlib import CalibratedDetector, rank_rows, read_table
from tools import course, driver
from tools.benchmarks import Rows
from tools.benchmarks.fits import data, seconds


def start_up() -> Rows:
    def importing(name: str) -> float:
        return seconds(subprocess.check_call, [sys.executable, "-c", f"import {name}"])

    yield "import svddlib", importing("svddlib"), "sklearn.svm", importing("sklearn.svm"), None
    with tempfile.TemporaryDirectory() as home, driver.chromium() as browser:
        start = time.perf_counter()
        with driver.course_server(Path(home)) as address:
            notebook = driver.Notebook(browser, address)
            yield "svdd-course to chapter 00, ready", time.perf_counter() - start, "", None, None
            notebook.close()


def chapters() -> Rows:
    for path in course.CHAPTERS:
        start = time.perf_counter()
        course.run(course.read(path))
        limit = 15 if path.name < "06" else 30
        yield f"Run All, {path.stem}", time.perf_counter() - start, "its limit", limit, 1


def tables() -> Rows:
    for N in 200, 100_000:
        X = data("clustered", N, 10)
        content = pd.DataFrame(X.round(4)).add_prefix("c").to_csv(index=False).encode()
        plain = seconds(lambda content: pd.read_csv(io.BytesIO(content)), content)
        yield f"read_table, {N:,} × 10", seconds(read_table, content), "pandas", plain, None
    for N in 200, 20_000:
        time_taken = seconds(CalibratedDetector().fit, data("clustered", N, 10))
        yield f"CalibratedDetector.fit, {N:,} × 10", time_taken, "", None, None


def ranking() -> Rows:
    for shape, N, d in [
        ("clustered", 300, 5),
        ("clustered", 10_000, 2),
        ("clustered", 10_000, 100),
        ("clustered", 100_000, 10),
        ("normal", 100_000, 10),
    ]:
        X = data(shape, N, d)
        forest = seconds(lambda X: IsolationForest().fit(X).score_samples(X), X)
        ours = seconds(rank_rows, table := pd.DataFrame(X))
        tracemalloc.start()
        rank_rows(table)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        work = f"rank_rows, {shape} {N:,} × {d} ({peak:.0f} MB at most)"
        yield work, ours, "isolation forest", forest, 0.5 * (N == 100_000)
