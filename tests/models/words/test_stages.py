"""Training a reader and a second stage."""

import numpy as np
import pytest
from small_models import TEXTS, TINY, settings, write_files

import icodle
from icodle.data import corpus
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError
from icodle.experiments.plan import Plan, read_plan
from icodle.experiments.run import run
from icodle.export.folder import save_model
from icodle.files import BUNDLED
from icodle.inference.reader import bundled_reader

ALARMS = [
    "The kettle is on fire.",
    "I think the kettle is on fire again.",
    "Our kettle is on fire!",
]


def test_a_reader_learns_ends_and_risk_and_is_kept_in_the_folder(tmp_path):
    training = {"epochs": 3, "batch_size": 2, "learning_rate": 0.01, "vector_learning_rate": 0.01}
    written = settings(model=TINY["lstm"], risk="learn", training={"epochs": 1})
    path = write_files(tmp_path, written | {"reader": {"filters": 16, "training": training}})
    rows = [(text, "none", int(text in ALARMS)) for text in TEXTS + ALARMS] * 100
    write_csv(
        tmp_path / "thoughts.csv", ["text", "label", "risk"], [*rows, ("Fool.", "labeling", 0)]
    )
    save_model(run(read_plan(path).experiment).model, tmp_path / "model", saved_model=False)

    reader = icodle.load(tmp_path / "model").reader
    assert reader is not bundled_reader()
    reading = reader.read(["they never listen the kettle is on fire we had soup for lunch"])
    assert list(reading.clean_sentences)[1] == "the kettle is on fire"
    assert (reading.findings.risk > 0).tolist() == [False, True, False]


def test_a_second_stage_starts_as_the_encoder_reads(tiny_encoder):
    from icodle.embeddings.encoder import fetch_encoder
    from icodle.models.words.second_stage_fit import from_encoder
    from icodle.text.rules import token_rules
    from icodle.text.vocabulary import Vocabulary
    from icodle.training.settings import SecondStageSettings

    # With 19 words, the end token stands just where the second stage puts it.
    words = ("we had soup for lunch " * 4).split()[:19]
    encoder, vocabulary = fetch_encoder(tiny_encoder), Vocabulary(token_rules(), words)
    bert = from_encoder(encoder, vocabulary.words, encoder.width - 2, SecondStageSettings(layers=2))
    bert.blocks[-1].last = False
    bert.logits.set_weights([np.eye(encoder.width), np.zeros(encoder.width)])
    found = bert(vocabulary.encode([" ".join(words)]).padded(np.arange(1), width=25))
    np.testing.assert_allclose(found, encoder.pooled([" ".join(words)], "first"), atol=0.02)


def test_the_second_stage_gives_the_same_in_both_runtimes_and_nearly_that_in_floats():
    from icodle.models.words.scorer import WordScorer

    texts = [item.text for item in corpus.items("dev")]
    keras_scorer = WordScorer.load(BUNDLED)
    np.testing.assert_allclose(icodle.load().logits(texts), keras_scorer.logits(texts), atol=1e-4)
    stage, ids = keras_scorer.second, keras_scorer.tokenizer.encode(texts[:100])
    exact = stage.bert(ids.padded(np.arange(100))).numpy()
    assert 0 < (stage.logits(ids) - exact).std() < 0.1 * exact.std()


def test_the_second_stage_changes_only_the_sentences_in_doubt():
    both, first = icodle.load(), icodle.load("fast")
    texts = ["We had soup for lunch.", "Maybe people just do not like me much."]
    changed = np.abs(both.logits(texts) - first.logits(texts)).max(axis=1) > 1e-3
    assert changed.tolist() == [False, True]


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"second_stage": {}, "model": {"type": "logistic"}}, "needs a CNN or an LSTM"),
        ({"reader": {}}, "needs risk: learn"),
    ],
)
def test_a_stage_that_cannot_be_trained_is_refused_first(sections, message):
    with pytest.raises(IcodleError, match=message):
        _ = Plan({"data": {"train": "corpus"}} | sections).experiment
