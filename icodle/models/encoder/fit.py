"""Fitting a network over an encoder."""

import math

from icodle.embeddings.backend import ON_TENSORFLOW
from icodle.embeddings.encoder import fetch_encoder, open_encoder
from icodle.models.encoder.scorer import EncoderScorer
from icodle.models.words.head import Head
from icodle.training import fitting
from icodle.training.fitted import Fitted, Task

_MAX_TOKENS = 4_096 if ON_TENSORFLOW else math.inf
"""In one step. RoBERTa-base's gradients take about 1 MB a token. Other backends fix the steps."""


def fit_over_encoder(task: Task) -> Fitted:
    fitting.start(task.seed)
    if task.model.fine_tunes_encoder:
        return _fine_tune_encoder(task)
    encoder = open_encoder(task.embedding.source)
    fitting.start(task.seed)
    scorer = EncoderScorer(encoder, Head.new(task.model, encoder.width, task.labels))
    return Fitted(scorer, fitting.fit_task(scorer.over_vectors, encoder.token_vectors, task), 1.0)


def _fine_tune_encoder(task: Task) -> Fitted:
    encoder = fetch_encoder(task.embedding.source, dtype=task.model.precision)
    if task.model.frozen_layers:
        trained = encoder.backbone.transformer_layers[task.model.frozen_layers :]
        for layer in encoder.backbone.layers:
            layer.trainable = layer in trained
    scorer = EncoderScorer(encoder, Head.new(task.model, encoder.width, task.labels))
    return Fitted(
        scorer, fitting.fit_task(scorer.network, encoder.encode, task, max_tokens=_MAX_TOKENS), 1.0
    )
