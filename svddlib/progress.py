"""Progress bars that appear only once a job has turned out to be long."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

PATIENCE = 3.0  # seconds


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """The same items, with a bar that shows how far the loop has come."""
    return tqdm(items, description, total, leave=False, delay=PATIENCE)


@contextmanager
def progress_bar(description: str, **options: Any) -> Iterator[Callable[[], None]]:
    """A function to call after each step. It costs next to nothing until the bar is due.

    Every fit enters this, for 3 µs. `tqdm(delay=PATIENCE)` would take 36 µs, and would leave its
    monitor thread in any process that has fitted a model.
    """
    due, steps, bar = time.monotonic() + PATIENCE, 0, None
    with ExitStack() as stack:

        def tick() -> None:
            nonlocal steps, bar
            steps += 1
            if bar is not None:
                bar.update()
            elif time.monotonic() > due:
                bar = stack.enter_context(
                    tqdm(desc=description, initial=steps, leave=False, **options)
                )

        yield tick
