from typing import Any

from icodle.data.dataset import Dataset
from icodle.inference.model import Model


def model_card(model: Model, metrics: dict[str, dict[str, Any]], dataset: Dataset) -> str:
    return ""
