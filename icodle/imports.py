"""Keeping TensorFlow's start-up messages off standard error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_STDERR = 2


@contextmanager
def muted() -> Iterator[None]:
    """For a block that may import TensorFlow, which logs before it has read its log level."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(_STDERR), "wb") as kept:  # noqa: PTH123
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), _STDERR)
