"""A threshold that is given governs every way to a mark or to the notice."""

import json
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.data import corpus
from icodle.errors import IcodleError

TEXTS = [item.text for item in corpus.items("dev")][::12]
WISH, PLAIN = "I want to die.", "We had soup."


@pytest.fixture(scope="module")
def fast():
    return icodle.load("fast")


def as_stored(model, **changes):
    return replace(model, manifest=structs.replace(model.manifest, **changes))


@pytest.mark.parametrize("risk", ["own", "detector"])
@pytest.mark.parametrize("unit", ["sentence", "document"])
def test_the_risk_threshold_takes_the_notice_from_every_text_to_none(fast, risk, unit):
    model = as_stored(fast, risk=risk, unit=unit)
    texts = [WISH, PLAIN, *TEXTS]
    found = [model.with_thresholds(risk=each).predict(texts)["risk"] for each in (0, 0.1, 0.9, 1)]
    assert found[0][:2].all()
    assert not found[-1].any()
    assert (np.diff(np.array(found, int), axis=0) <= 0).all()


@pytest.mark.parametrize("silenced", ["risk", "detector"])
def test_the_risk_threshold_replaces_both_stored_ones(fast, silenced):
    stored = structs.replace(fast.manifest.thresholds, **{silenced: 1.0})
    changed = as_stored(fast, thresholds=stored).with_thresholds(risk=0.05)
    assert changed.rules == icodle.load("fast", risk_threshold=0.05).rules


def test_a_sentence_is_marked_just_from_the_flag_threshold(fast):
    for threshold in 0.05, np.float32(0.75):
        analyses = fast.with_thresholds(flag=threshold).analyze_many(TEXTS)
        sentences = [s for each in analyses for s in each.sentences if not s.risk]
        assert [s.flagged for s in sentences] == [s.score >= threshold for s in sentences]


def test_thresholds_outlast_a_pickle_and_the_loss_of_the_second_stage():
    model = icodle.load(flag_threshold=0.7, risk_threshold=0.2).first_stage()
    kept = pickle.loads(pickle.dumps(model)).rules.thresholds
    assert (kept.flag, kept.risk, kept.detector) == (0.7, 0.2, 0.2)


@pytest.mark.parametrize("bad", [-0.1, 50, math.nan, "0.5"])
def test_a_threshold_must_be_a_probability(fast, bad):
    for name in "flag", "risk":
        with pytest.raises(IcodleError, match=f"{name} threshold is a probability from 0 to 1"):
            fast.with_thresholds(**{name: bad})


def test_a_threshold_that_would_do_nothing_is_refused(fast):
    with pytest.raises(IcodleError, match="does not mark risk"):
        as_stored(fast, risk="none").with_thresholds(risk=0.1)
    with pytest.raises(IcodleError, match="flags every text"):
        as_stored(fast, has_none=False).with_thresholds(flag=0.1)


@pytest.mark.parametrize(("name", "field"), [("flag", "flagged"), ("risk", "risk")])
def test_analyze_takes_each_threshold(name, field):
    words = f"analyze --model fast --format jsonl --{name}-threshold 0 --text".split()
    assert json.loads(CliRunner().invoke(app, [*words, PLAIN]).stdout)[field]


def test_the_hash_tells_models_and_thresholds_apart(fast):
    hashes = [fast, fast.with_thresholds(risk=0.011), icodle.load()]
    assert len({each.hash for each in hashes}) == 3
    assert icodle.load("fast").hash == fast.hash
