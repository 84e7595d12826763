"""Every `model.type`: its settings, and the function that fits it."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from icodle.baselines.holographic_settings import HolographicSettings
from icodle.baselines.settings import BASELINES
from icodle.imports import heavy_imports
from icodle.networks import ARCHITECTURES
from icodle.networks.history_settings import HistorySettings
from icodle.settings import ModelSettings

if TYPE_CHECKING:
    from icodle.training.fitted import Fitted, Task

# The functions are named, not imported, so that an experiment is checked without their libraries.
_FITTERS: dict[type[ModelSettings], str] = {
    **dict.fromkeys(ARCHITECTURES, "icodle.training.networks:fit_network"),
    **dict.fromkeys(BASELINES, "icodle.training.baselines:fit_baseline"),
    HolographicSettings: "icodle.training.holographic:fit_holographic",
    HistorySettings: "icodle.training.history:fit_history",
}
MODEL_TYPES = {settings.model_fields["type"].default: settings for settings in _FITTERS}
DEFAULT_TYPE = "cnn"


def fitter(settings: ModelSettings) -> "Callable[[Task], Fitted]":
    with heavy_imports():
        return resolve_name(_FITTERS[type(settings)])
