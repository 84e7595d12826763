"""BERT-style encoders under the other models, with the real MiniLM."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from small_models import ROWS, TEXTS, settings

import icodle
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan, write_experiment
from icodle.export.folder import add_saved_model, save_model

MINILM = "hf:sentence-transformers/all-MiniLM-L6-v2"
ODD = [
    "",
    "DON’T É 😀 日本",
    "a\x01b\0c",
    "I'd won 1000000 in the '90s.\n\n  <s>No</s>\u00a0ĴA ६ \t",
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


@pytest.fixture(scope="module")
def roberta():
    """Its tokenizer alone, as the weights are a large download."""
    keras_hub = pytest.importorskip("keras_hub")
    from icodle.embeddings.encoder import Encoder

    try:
        tokenizer = keras_hub.tokenizers.Tokenizer.from_preset("hf://FacebookAI/roberta-base")
    except Exception as error:
        pytest.skip(f"needs the hub, and tokenizers below 1.0: {error}")
    return Encoder(tokenizer, None)


def cached():
    return {p: p.stat().st_size for p in Path(os.environ["ICODLE_CACHE"], "encodings").iterdir()}


def test_pooled_vectors_follow_meaning(encoder):
    dog, puppy, tax = encoder.pooled(["I love my dog.", "My puppy is dear to me.", "Tax is due."])
    assert dog @ puppy > 2 * abs(dog @ tax)


def test_an_uncased_encoder_reads_a_word_with_an_accent(encoder):
    accented, plain = encoder.encode(["A naïve Café owner", "a naive cafe owner"])
    assert accented.tolist() == plain.tolist()


def test_any_space_parts_words(encoder):
    odd, plain = encoder.encode(["I\u00a0am\u2028so\u3000tired", "I am so tired"])
    assert odd.tolist() == plain.tolist()


def test_roberta_gets_the_tokens_that_it_was_trained_on(roberta):
    [ids] = roberta.encode(["I-'d go\n\nnow"])
    tokens = [roberta.tokenizer.id_to_token(each - 1) for each in ids.tolist()]
    assert tokens == ["<s>", "I", "-'", "d", "Ġgo", "Ċ", "Ċ", "now", "</s>"]


@pytest.mark.parametrize("name", ["encoder", "roberta"])
def test_a_saved_graph_gives_the_same_ids_and_chunks_as_python(name, request, tmp_path):
    import tensorflow as tf

    from icodle.export.piece_ids import PieceIds

    encoder = request.getfixturevalue(name)
    module = PieceIds(encoder)
    module.ids = tf.function(module.__call__, [tf.TensorSpec([None], tf.string)], autograph=False)
    tf.saved_model.save(module, str(tmp_path))
    loaded = tf.saved_model.load(str(tmp_path))

    @given(st.lists(st.text("aISdst'019 \n\r\t\0.-’…\u00a0\u2028६é😀"), min_size=1, max_size=5))
    @example(ODD)
    def agree(texts):
        assert loaded.ids(texts).to_list() == [each.tolist() for each in encoder.encode(texts)]

    agree()


def test_a_long_text_loses_no_token(encoder):
    assert encoder.encode([ODD[-1]]).lengths == [600 + 3 + 1]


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


def test_an_e5_encoder_reads_its_prefix_first_unless_it_was_stored_without(tiny_encoder, tmp_path):
    import tensorflow as tf

    from icodle.embeddings.encoder import Encoder, fetch_encoder
    from icodle.export.piece_ids import PieceIds

    copy = shutil.copytree(tiny_encoder.removeprefix("hf:"), tmp_path / "e5-tiny")
    plain, texts = fetch_encoder(tiny_encoder), ["the bus came", ""]
    fetch_encoder(f"hf:{copy}").save(tmp_path)
    loaded = Encoder.load(tmp_path)
    expected = [ids.tolist() for ids in plain.encode([f"query: {text}" for text in texts])]
    assert [ids.tolist() for ids in loaded.encode(texts)] == expected
    assert PieceIds(loaded)(tf.constant(texts)).to_list() == expected
    (tmp_path / "prefix.txt").unlink()
    assert Encoder.load(tmp_path).encode([""]).lengths == [2]


def test_without_tensorflow_text_only_the_saved_model_is_missing(
    trained, tmp_path, monkeypatch, capsys
):
    model = trained("transformer")[0].model
    monkeypatch.setitem(sys.modules, "tensorflow_text", None)
    save_model(model, tmp_path)
    assert "no SavedModel" in capsys.readouterr().err and not (tmp_path / "1").exists()
    assert icodle.load(tmp_path).labels == model.labels
    with pytest.raises(IcodleError, match="needs tensorflow-text"):
        add_saved_model(tmp_path)
