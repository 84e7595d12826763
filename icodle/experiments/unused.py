"""Naming the settings that were given, but that the chosen model never reads."""

from collections.abc import Iterator, Sequence

from icodle import progress
from icodle.embeddings.settings import EmbeddingSettings
from icodle.experiments.plan import Plan
from icodle.experiments.schema import Experiment
from icodle.inference import manifest
from icodle.models import words
from icodle.training.settings import TrainingSettings

_RULES = ("text.lowercase", "text.expand_contractions", "text.keep_punctuation")
_TERMS = ("model.ngrams", "model.max_features", "model.stop_words")


def note_unused(plans: Sequence[Plan]) -> None:
    """Of several runs, a setting is unused if none of them reads it."""
    ignored = set.intersection(*(set(_ignored(plan.experiment)) for plan in plans))
    if unused := sorted(key for key in ignored if any(_is_given(plan, key) for plan in plans)):
        progress.note(f"Warning: unused by this model, so of no effect: {', '.join(unused)}.")


def _is_given(plan: Plan, key: str) -> bool:
    """The files that icodle writes hold every setting, whether or not anyone chose it."""
    stored = key in plan.lines and plan.place.endswith("experiment.yaml")
    if plan.value(key) is None or (stored and (plan.folder / manifest.FILE).exists()):
        return False
    name, field = key.split(".")
    section = getattr(plan.experiment, name)
    default = plan.experiment.model.defaults.get(key, type(section).model_fields[field].default)
    return getattr(section, field) != default


def _ignored(experiment: Experiment) -> Iterator[str]:
    model, embedding = experiment.model, experiment.embedding
    is_baseline, counts_terms = not model.has_epochs, not model.reads_embedding
    pools = is_baseline and model.reads_embedding
    # Altered copies swap words for their neighbours in a word table, whatever the model.
    augments = bool(experiment.distillation and experiment.distillation.augmented)

    if is_baseline:
        yield from (f"training.{key}" for key in TrainingSettings.model_fields if key != "balance")
    if is_baseline or embedding.contextual:
        yield "embedding.trainable"
    if embedding.contextual or not embedding.trainable:
        yield "training.vector_learning_rate"
    if experiment.family is not words.FAMILY:
        yield "training.adversarial"
    if pools:
        yield from _TERMS
    if not (pools and embedding.contextual):
        yield "embedding.pooling"
    if not embedding.source.startswith("hf:"):
        yield "embedding.static"
    if embedding.source in ("random", "corpus"):
        yield "embedding.words"
    if counts_terms and not augments:
        yield from (f"embedding.{key}" for key in EmbeddingSettings.model_fields)
    elif (embedding.contextual or embedding.of_sentences) and not augments:
        yield from ("embedding.width", "embedding.words", *_RULES)
    if experiment.risk != "learn":
        yield "thresholds.detector"
