"""A learner's own table: from the file as it was saved, to a ranked list of its rows."""

from .memory import opened
from .questions import Ambiguous
from .read import read_table

__all__ = ["Ambiguous", "opened", "read_table"]
