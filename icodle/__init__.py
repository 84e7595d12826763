"""Find cognitive distortions in text, and train the models that do."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from icodle.imports import naming_missing_packages
from icodle.version import __version__ as __version__

if TYPE_CHECKING:
    from icodle.errors import IcodleError
    from icodle.estimator import TextClassifier
    from icodle.experiments.notebook import compare, evaluate, train
    from icodle.inference.analysis import Analysis
    from icodle.inference.model import Model
    from icodle.models.loading import load

__all__ = [
    "Analysis",
    "IcodleError",
    "Model",
    "TextClassifier",
    "compare",
    "evaluate",
    "load",
    "train",
]

# Each name is imported on first use, so that inference never pays for what training needs.
_HOMES = {
    "Analysis": "inference.analysis",
    "IcodleError": "errors",
    "Model": "inference.model",
    "TextClassifier": "estimator",
    "compare": "experiments.notebook",
    "evaluate": "experiments.notebook",
    "load": "models.loading",
    "train": "experiments.notebook",
}

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# These libraries report to their makers unless told not to before they are imported. A worker
# imports icodle first too, and other child processes inherit the variables.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


@naming_missing_packages()
def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'icodle' has no attribute {name!r}")
    return getattr(import_module(f"icodle.{_HOMES[name]}"), name)
