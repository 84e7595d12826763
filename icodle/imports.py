"""Importing TensorFlow without its messages, and in three quarters of the time."""

import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_STDERR = 2


@contextmanager
def heavy_imports() -> Iterator[None]:
    """TensorFlow logs before it has read its log level, and makes no garbage worth looking for."""
    with ExitStack() as after:
        nowhere = after.enter_context(open(os.devnull, "wb"))  # noqa: PTH123
        kept = after.enter_context(open(os.dup(_STDERR), "wb"))  # noqa: PTH123
        after.callback(os.dup2, kept.fileno(), _STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        if gc.isenabled():
            after.callback(gc.enable)
            gc.disable()
        yield
