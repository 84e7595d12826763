"""The architectures. Each is a file with its settings and an `encode`, and one line here.

Those files import Keras inside `encode`, so that an experiment is checked without it.
"""

from collections.abc import Callable
from typing import Any

from icodle.networks import cnn, lstm, transformer
from icodle.networks.settings import NetworkSettings

ARCHITECTURES: dict[type[NetworkSettings], Callable[..., Any]] = {
    cnn.CnnSettings: cnn.encode,
    lstm.LstmSettings: lstm.encode,
    transformer.TransformerSettings: transformer.encode,
}
NETWORK_TYPES = {settings.model_fields["type"].default: settings for settings in ARCHITECTURES}
