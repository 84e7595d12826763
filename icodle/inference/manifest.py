"""icodle.json: all that turns a scorer's logits into verdicts, and where the model came from."""

from typing import Annotated, Any, Literal

import msgspec

FILE = "icodle.json"
FORMAT_VERSION = 1

Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]


class Platt(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    scale: float = 1.0
    bias: float = 0.0

    def log_odds(self, logits: Any) -> Any:
        return self.scale * logits + self.bias


class Calibration(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    score: Platt = Platt()
    risk: Platt = Platt()
    temperature: Annotated[float, msgspec.Meta(gt=0)] = 1.0


class Thresholds(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    flag: Probability = 0.5
    risk: Probability = 0.5
    label: Probability = 0.0
    """Where the likeliest label is below this, the model is unsure which applies."""
    familiarity: Probability = 0.0
    """Where the model knows a smaller share of the words, it cannot read the text."""


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    kind: str
    labels: tuple[str, ...]
    has_none: bool
    unit: Literal["sentence", "document", "person"]
    risk: Literal["none", "own", "detector"] = "none"
    """Whether the model marks risk: by itself, or by the detector in its `risk` folder."""
    calibration: Calibration = Calibration()
    thresholds: Thresholds = Thresholds()
    text: dict[str, Any] = {}
    data: dict[str, str] = {}
    versions: dict[str, str] = {}
    files: dict[str, str] = {}
    """The SHA-256 of each file that the scorer is loaded from."""
