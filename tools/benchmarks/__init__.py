"""Each part yields rows of a table."""

from collections.abc import Iterator

# The work, our seconds, the peer, its seconds, and the speed-up that we aim at.
Rows = Iterator[tuple[str, float, str, float | None, float | None]]
