"""icodle's `Model.predict`."""

from pathlib import Path

import icodle
from contenders import Predict


def load(folder: Path) -> Predict:
    return icodle.load(str(folder)).predict
