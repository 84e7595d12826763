"""BERT-style encoders under the other models, with the real MiniLM."""

import os
from pathlib import Path

import numpy as np
import pytest
from small_models import ROWS, TEXTS, settings

import icodle
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan, write_experiment
from icodle.training.export import save_model

MINILM = "hf:sentence-transformers/all-MiniLM-L6-v2"
ODD = [
    "",
    "DON’T É 😀 日本",
    "a\x01b",
    "the bus " * 127,
    "the bus " * 127 + "came",
    "the bus " * 300,
]


@pytest.fixture(scope="module")
def encoder():
    from icodle.embeddings.encoder import open_encoder

    try:
        return open_encoder(MINILM)
    except IcodleError as error:
        pytest.skip(str(error))


def cached():
    return {p: p.stat().st_size for p in Path(os.environ["ICODLE_CACHE"], "encodings").iterdir()}


def test_pooled_vectors_follow_meaning(encoder):
    dog, puppy, tax = encoder.pooled(["I love my dog.", "My puppy is dear to me.", "Tax is due."])
    assert dog @ puppy > 2 * abs(dog @ tax)


def test_an_uncased_encoder_reads_a_word_with_an_accent(encoder):
    accented, plain = encoder.encode(["A naïve Café owner", "a naive cafe owner"])
    assert accented.tolist() == plain.tolist()


def test_the_graph_cuts_a_text_into_the_same_chunks_and_drops_nothing(encoder):
    import tensorflow as tf

    from icodle.training.graph import PieceIds

    ids = [each.tolist() for each in encoder.encode(ODD)]
    graph = tf.function(PieceIds(encoder.tokenizer), autograph=False)
    assert graph(tf.constant(ODD)).to_list() == ids
    assert len(ids[-1]) == 600 + 3 + 1


@pytest.mark.parametrize("kind", ["cnn", "logistic"])
def test_a_model_over_frozen_vectors_learns_and_loads(encoder, fit, tmp_path, kind):
    written = settings(kind, embedding={"source": MINILM})
    written["training"]["learning_rate"] = 0.003
    result = fit(written)
    save_model(result.model, tmp_path / "model", saved_model=False)
    texts = [*TEXTS, ODD[-1]]
    expected, before = result.model.predict(texts), cached()
    loaded = icodle.load(tmp_path / "model")
    outputs = loaded.predict(texts)
    np.testing.assert_allclose(outputs["probabilities"], expected["probabilities"], atol=1e-4)
    likeliest = outputs["labels"][outputs["probabilities"].argmax(axis=1)]
    assert list(likeliest[:15]) == [label for _, label in ROWS[:15]]
    loaded.predict(["A private text leaves nothing in the cache."])
    assert cached() == before
    write_experiment(result.experiment, tmp_path / "model" / "experiment.yaml")
    assert read_plan(tmp_path / "model" / "experiment.yaml").experiment == result.experiment


def test_a_static_table_needs_no_encoder_afterwards(tiny_encoder, fit):
    embedding = {"source": tiny_encoder, "static": True, "words": 10}
    model = fit(settings(embedding=embedding, training={"epochs": 1})).model
    assert model.manifest.kind == "words"
    assert model.scorer.table.matrix.shape[1] == 32
