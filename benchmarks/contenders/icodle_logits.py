"""icodle's `Model.logits`, which does a peer's job: it scores each text whole."""

from pathlib import Path

import icodle
from contenders import Predict


def load(folder: Path) -> Predict:
    return icodle.load(str(folder)).logits
