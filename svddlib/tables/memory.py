"""Tables that a lab was given with no path, so that its printed code can find them again."""

from secrets import token_hex
from typing import Any
from weakref import WeakValueDictionary

_held: WeakValueDictionary[str, "Held"] = WeakValueDictionary()


class Held:
    """An upload or a DataFrame. `opened(key)` gives it back for as long as this object lives."""

    def __init__(self, data: Any, name: str) -> None:
        self.data, self.key = data, f"{name} #{token_hex(3)}"  # a name alone could be another's
        _held[self.key] = self


def opened(key: str) -> Any:
    """The upload or DataFrame that a table lab's printed code refers to."""
    if key not in _held:
        raise LookupError(
            f"{key!r} was opened in a table lab that is no longer running. In place of "
            "opened(…), give the path of the file, or your DataFrame."
        )
    return _held[key].data
