"""icodle.json: all that turns a scorer's logits into verdicts, and where the model came from."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

FILE = "icodle.json"
SECOND_STAGE = "second"
"""The folder of the files that the first stage does without."""
FORMAT_VERSION = 2
_FORMAT_1_NETWORK = "be32641b772f8f8d88de883639077c4bcbb20e2c89e5570b63b8673813af8d90"
_FORMAT_1_RISK = 0.15
"""The hash and the threshold of the model that was bundled then."""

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
    """For the risk that the model has learnt itself."""
    detector: Probability | None = None
    """For the risk that the reader finds. By default, the reader's own."""
    label: Probability = 0.0
    """Where the likeliest label is below this, the model is unsure which applies."""
    familiarity: Probability = 0.0
    """Where the model knows a smaller share of the words, it cannot read the text."""


class FirstStage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """For a model of two stages, when the first is used alone."""

    calibration: Calibration
    thresholds: Thresholds


class ColumnNames(msgspec.Struct, frozen=True):
    """What the `data:` section called the training columns, its words for "none" and new names."""

    text: str | None = None
    labels: tuple[str, ...] = ()
    group: str | None = None
    none: tuple[str, ...] = ()
    rename: dict[str, str | None] = {}


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    kind: str
    labels: tuple[str, ...]
    has_none: bool
    unit: Literal["sentence", "document", "person"]
    risk: Literal["none", "own", "detector"] = "none"
    """Whether the model marks risk: by itself, or by the reader alone."""
    calibration: Calibration = Calibration()
    thresholds: Thresholds = Thresholds()
    first_stage: FirstStage | None = None
    text: dict[str, Any] = {}
    columns: ColumnNames = ColumnNames()
    data: dict[str, str] = {}
    versions: dict[str, str] = {}
    files: dict[str, str] = {}
    """The SHA-256 of each file that the scorer is loaded from."""


def upgraded(manifest: Manifest) -> Manifest:
    """Format 1 carried a copy of that release's bundled model to mark risk. The reader does now."""
    is_copy = manifest.files.get("network.onnx") == _FORMAT_1_NETWORK
    if manifest.format_version > 1 or not (is_copy or manifest.risk == "detector"):
        return manifest
    chosen = manifest.thresholds.risk
    return replace(
        manifest,
        risk="detector",
        calibration=replace(manifest.calibration, risk=Platt()),
        thresholds=replace(
            manifest.thresholds, detector=None if chosen == _FORMAT_1_RISK else chosen
        ),
        files={name: hash for name, hash in manifest.files.items() if not name.startswith("risk/")},
    )
