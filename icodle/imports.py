"""Importing late: TensorFlow quietly and sooner, and a missing package with its remedy."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from importlib import import_module
from typing import Any

from icodle.errors import IcodleError

_STDERR = 2


@contextmanager
def naming_missing_packages() -> Iterator[None]:
    """requirements-inference.txt leaves out most of them."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise IcodleError(
            f'This needs the module "{error.name}", which is not installed. For the full install '
            "of icodle, with TensorFlow, run this in its source folder: pip install ."
        ) from error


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


def resolve(reference: str) -> Any:
    """What "module:name" refers to."""
    module, name = reference.split(":")
    with nullcontext() if module in sys.modules else heavy_imports():
        return getattr(import_module(module), name)
