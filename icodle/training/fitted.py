"""What fitting any type of model takes and gives."""

from dataclasses import dataclass, field
from typing import Any

from icodle.data.dataset import Dataset
from icodle.embeddings.settings import EmbeddingSettings
from icodle.scoring import Scorer
from icodle.text.settings import TextSettings
from icodle.training.examples import Examples
from icodle.training.settings import TrainingSettings


@dataclass(frozen=True)
class Task:
    dataset: Dataset
    train: Examples
    dev: Examples
    model: Any
    """The settings of the model's own type."""
    text: TextSettings
    embedding: EmbeddingSettings
    training: TrainingSettings
    seed: int

    @property
    def labels(self) -> int:
        return len(self.dataset.labels.names)


@dataclass(frozen=True)
class Epoch:
    number: int
    loss: float
    dev_loss: float
    """After calibration."""
    seconds: float

    def __str__(self) -> str:
        losses = f"loss {self.loss:.4f}, dev loss {self.dev_loss:.4f}"
        return f"Epoch {self.number}: {losses}, {self.seconds:.1f} s"


@dataclass(frozen=True)
class Fitted:
    scorer: Scorer
    history: list[Epoch] = field(default_factory=list)
    coverage: float | None = None
    """The share of the training tokens that the embedding had a vector for."""
    details: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """Tables for the report, by title, such as a grid search's scores."""
    thresholds: dict[str, float] = field(default_factory=dict)
    """In place of those that dev data would give, unless the experiment sets `thresholds.flag`."""
