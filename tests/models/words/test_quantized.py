from dataclasses import replace

import numpy as np
import pytest
from small_models import TEXTS, settings

import icodle
from icodle.data import corpus
from icodle.errors import IcodleError
from icodle.experiments.plan import Plan
from icodle.files import BUNDLED

SENTENCES = [item.text for item in corpus.items("dev")]


@pytest.fixture(scope="module")
def bundled():
    from icodle.models.words.scorer import WordScorer

    return replace(WordScorer.load(BUNDLED), second=None)


def test_integers_and_floats_round_alike(bundled):
    texts = [*SENTENCES, "", " ".join(SENTENCES[:300])]
    np.testing.assert_allclose(icodle.load("fast").logits(texts), bundled.logits(texts), atol=1e-5)


def test_rounding_moves_the_logits_by_little(bundled):
    exact = replace(bundled, head=replace(bundled.head, scales=None))
    expected = exact.logits(SENTENCES)
    error = exact.quantized(SENTENCES[::2]).logits(SENTENCES) - expected
    assert 0 < error.std() < 0.05 * expected.std()


def test_fine_tuning_a_quantized_model_gives_one_in_floats(fit, trained):
    written = {"data": settings()["data"], "training": {"epochs": 1}}
    model = fit(written | {"start_from": str(trained("quantized")[1])}).model
    assert model.scorer.head.scales is None
    assert model.predict(TEXTS[:1])["label"] == ["labeling"]


@pytest.mark.parametrize(
    "section",
    [
        {"model": {"type": "lstm"}},
        {"model": {"levels": 1}},
        {"model": {"activation": "tanh"}},
        {"embedding": {"source": "hf:some/encoder"}},
    ],
)
def test_what_cannot_be_quantized_is_refused_before_training(section):
    with pytest.raises(IcodleError, match="quantize: needs a CNN"):
        _ = Plan({"data": {"train": "corpus"}, "quantize": True} | section).experiment
