"""An experiment: every setting of one run, and what `compare` and `tune` may vary."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Union

from pydantic import Field, ValidationInfo, field_validator

from icodle.data.settings import DataSettings
from icodle.embeddings.settings import EmbeddingSettings
from icodle.experiments.search_settings import SearchSettings
from icodle.models.registry import Family, family_for, model_types
from icodle.settings import OneOrMore, Settings, Source
from icodle.text.settings import TextSettings
from icodle.training.settings import (
    DistillationSettings,
    ReaderSettings,
    SecondStageSettings,
    ThresholdSettings,
    TrainingSettings,
)

if TYPE_CHECKING:
    AnyModel = Any
else:
    AnyModel = Annotated[Union[*model_types().values()], Field(discriminator="type")]


class Experiment(Settings):
    name: Annotated[str, Field(pattern=r"^[^/\\.][^/\\]*$")] = "model"
    """By default the file's name."""
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 1
    data: DataSettings
    text: TextSettings = TextSettings()
    embedding: EmbeddingSettings = EmbeddingSettings()
    model: AnyModel
    training: TrainingSettings = TrainingSettings()
    thresholds: ThresholdSettings = ThresholdSettings()
    start_from: Source | None = None
    """`bundled` or a model folder to fine-tune, with its text rules, vectors and architecture."""
    distillation: DistillationSettings | None = None
    quantize: bool = False
    """After training, round a CNN to 8 bits, which predicts faster on a CPU."""
    risk: Literal["bundled", "learn"] = "bundled"
    """A model of the ten forms gets the bundled risk detector, or learns from a `risk` column."""
    second_stage: SecondStageSettings | None = None
    """A small transformer over the same words, which checks the sentences that are in doubt."""
    reader: ReaderSettings | None = None
    """Train a new network to find sentences and risk, in place of the bundled one."""
    compare: dict[str, Annotated[OneOrMore[Any], Field(min_length=1)]] = Field(default_factory=dict)
    """Dotted keys and their values, which `icodle compare` runs in all combinations."""
    against: OneOrMore[Source] = Field((), exclude=True)
    """Rows of `icodle compare` that are not trained: models, or tables of id and label."""
    tune: dict[str, Any] = Field(default_factory=dict)
    """Dotted keys and their values, which `icodle tune` searches in this order."""
    search: SearchSettings = Field(SearchSettings(), exclude=True)
    """How `icodle tune` searches, and scores its trials."""

    @field_validator("quantize")
    @classmethod
    def _can_be_quantized(cls, quantize: bool, info: ValidationInfo) -> bool:
        model, embedding = info.data.get("model"), info.data.get("embedding")
        if not (quantize and model and embedding):
            return quantize
        if not model.can_be_quantized or embedding.contextual:
            raise ValueError("needs a CNN over word vectors, with relu and no levels. Remove it")
        return True

    @field_validator("second_stage", "reader")
    @classmethod
    def _has_words(cls, section: Any, info: ValidationInfo) -> Any:
        model, embedding = info.data.get("model"), info.data.get("embedding")
        if not (section and model and embedding):
            return section
        if not family_for(model, embedding.contextual).has_stages:
            raise ValueError("needs a CNN or an LSTM over word vectors. Remove it")
        if info.field_name == "reader" and info.data.get("risk") != "learn":
            raise ValueError("needs risk: learn. Add that, or remove it")
        return section

    @property
    def family(self) -> Family:
        return family_for(self.model, self.embedding.contextual)

    @property
    def reads_sentence_vectors(self) -> bool:
        return self.embedding.of_sentences and self.model.reads_embedding

    @property
    def search_folds(self) -> int | None:
        return self.search.folds or self.data.folds
