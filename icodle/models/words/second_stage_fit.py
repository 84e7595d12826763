"""Fitting a second stage, from the lowest layers of a published BERT or from an earlier one."""

import math
from dataclasses import replace

import keras
import numpy as np
from scipy.special import logit

from icodle.embeddings.encoder import Encoder, fetch_encoder
from icodle.errors import IcodleError
from icodle.inference.manifest import Platt
from icodle.models.words.bert import Bert, Shape
from icodle.models.words.scorer import WordScorer
from icodle.models.words.second_stage import SecondStage
from icodle.models.words.stages import MAX_TOKENS, Doubt
from icodle.scoring import ANY, RISK
from icodle.text.hashing import is_hashed
from icodle.text.vocabulary import PADDING, RESERVED, Vocabulary
from icodle.training import fitting
from icodle.training.calibration import calibrate
from icodle.training.fitted import Task
from icodle.training.settings import SecondStageSettings

_EASY_WEIGHT, _MARGIN = 0.12, 1.5
"""A text weighs this much if the first stage is right, and this many logits from being in doubt."""
_SAMPLE = 300
_USUAL_END = 20
"""Where BERT's end token would stand in a sentence of usual length."""


def doubt_of(first: WordScorer, task: Task, settings: SecondStageSettings) -> Doubt:
    """The settings' probabilities, as the first stage's raw logits."""
    calibration, _ = calibrate(first.logits(task.dev.texts), task.dev)

    def raw(probabilities: tuple[float, float], platt: Platt) -> tuple[float, float]:
        low, high = ((logit(probabilities) - platt.bias) / platt.scale).tolist()
        return low, high

    learns_risk = task.train.weights[:, RISK].any()
    risk = raw(settings.risk, calibration.risk) if learns_risk else (1e9, 1e9)
    return Doubt(raw(settings.score, calibration.score), risk, settings.weight)


def fit_second_stage(
    first: WordScorer, task: Task, settings: SecondStageSettings, doubt: Doubt
) -> SecondStage:
    vocabulary = first.table.vocabulary
    encoder = fetch_encoder(settings.source)
    fitting.start(task.seed)
    bert = from_encoder(encoder, vocabulary.spellings(task.train.texts), task.labels, settings)
    easy = _easy(first.logits(task.train.texts), task.train.targets, doubt)
    weights = task.train.weights * np.where(easy, _EASY_WEIGHT, 1)[:, None].astype(np.float32)
    task = replace(task, train=replace(task.train, weights=weights))
    return train_further(bert, doubt, vocabulary, replace(task, training=settings.training))


def _easy(logits: np.ndarray, targets: np.ndarray, doubt: Doubt) -> np.ndarray:
    """The texts whose like the second stage will seldom be given. Near misses are not such."""
    sure = logits[:, [ANY, RISK]] < np.array([doubt.score[0], doubt.risk[0]]) - _MARGIN
    harmless = (sure & (targets[:, [ANY, RISK]] < 0.1)).all(axis=1)
    return harmless | ((logits[:, RISK] > doubt.risk[1] + _MARGIN) & (targets[:, RISK] > 0.9))


def train_further(
    bert: Bert, doubt: Doubt, vocabulary: Vocabulary, task: Task, *, pretrained: bool = False
) -> SecondStage:
    fitting.fit_task(bert.over_ids(), vocabulary.encode, task, pretrained=pretrained)
    sample = vocabulary.encode(task.train.texts[:: 1 + len(task.train) // _SAMPLE])
    # Cut to a usual length, the sample has little padding, whose values do not matter.
    batch = sample.padded(np.arange(len(sample)))[:, : int(np.median(sample.lengths)) + 1]
    return SecondStage.quantizing(bert, batch, doubt)


def from_encoder(
    encoder: Encoder, words: list[str], labels: int, settings: SecondStageSettings
) -> Bert:
    source = encoder.backbone
    if type(source).__name__ != "BertBackbone" or settings.layers > source.num_layers:
        raise IcodleError(
            f"second_stage.source: {settings.source} is not a BERT with {settings.layers} layers "
            "or more. Name another, or lower second_stage.layers."
        )
    sizes = source.hidden_dim, source.num_heads, source.intermediate_dim
    bert = Bert(Shape(len(words), *sizes, settings.layers, 2 + labels), settings.precision)

    pieces = source.token_embedding.get_weights()[0]
    positions = source.position_embedding.get_weights()[0]
    positions = positions + source.segment_embedding.get_weights()[0][0]
    leading = [encoder.tokenizer.start_token_id, encoder.tokenizer.end_token_id]
    first = pieces[leading] + positions[[0, _USUAL_END]]
    bert.positions.assign(np.vstack([first, positions[1 : MAX_TOKENS + 1]]))
    bert.words.set_weights([_word_vectors(encoder, pieces, words)])
    bert.norm.set_weights(source.embeddings_layer_norm.get_weights())
    for block, layer in zip(bert.blocks, source.transformer_layers, strict=False):
        _copy(layer, block)
    return bert


def _word_vectors(encoder: Encoder, pieces: np.ndarray, words: list[str]) -> np.ndarray:
    """A word of several pieces starts as their sum, at the length of one."""
    unknown = [encoder.tokenizer.token_to_id("[UNK]")]
    spelt = encoder.tokenizer.tokenize(["" if is_hashed(w) else w for w in words[len(RESERVED) :]])
    spelt = [unknown] * len(RESERVED) + [list(ids) or unknown for ids in spelt]
    vectors = np.stack([pieces[ids].sum(axis=0) / math.sqrt(len(ids)) for ids in spelt])
    vectors[PADDING] = 0
    return vectors


def _copy(layer: keras.Layer, block: keras.Layer) -> None:
    """keras-hub's layer has attention, its norm, the last norm, and then the feed-forward part."""
    ours = [*block.dense[:4], *block.norms, *block.dense[4:]]
    variables = [variable for each in ours for variable in each.weights]
    for variable, weights in zip(variables, layer.get_weights(), strict=True):
        variable.assign(weights.reshape(variable.shape))
