"""Folders that released versions wrote, which must go on working. Never write them again."""

import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner
from untidy import PIECES, assert_sentences_are_analyzes, sentences_of

import icodle
from icodle.cli import app
from icodle.experiments.plan import read_plan

HOME = Path(__file__).with_name("format_1")
RECORDED = json.loads((HOME / "scores.json").read_bytes())
NETWORKS = ["cnn", "lstm", "quantized"]


def assert_as_recorded(outputs, kind):
    assert np.array(outputs["label"]).astype(str).tolist() == RECORDED[kind]["label"]
    for name in ("score", "probabilities"):
        np.testing.assert_allclose(outputs[name], RECORDED[kind][name], atol=1e-4)


@pytest.mark.parametrize("kind", [*NETWORKS, "logistic"])
def test_it_loads_and_gives_its_recorded_scores(kind):
    model = icodle.load(HOME / kind)
    assert model.manifest.format_version == 1
    assert_as_recorded(model.predict(RECORDED["texts"]), kind)


@pytest.mark.parametrize("kind", [*NETWORKS, "logistic"])
def test_its_experiment_still_reads(kind):
    experiment = read_plan(HOME / kind / "experiment.yaml").experiment
    assert experiment.model.type == kind.replace("quantized", "cnn")
    assert Path(experiment.data.train[0]).samefile(HOME / "weather.csv")


@pytest.mark.parametrize("kind", NETWORKS)
def test_it_exports_a_saved_model_with_the_same_scores(kind, tmp_path):
    import tensorflow as tf

    command = ["export", "--model", str(HOME / kind), "--out", str(tmp_path / "copy")]
    assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0
    saved = tf.saved_model.load(str(tmp_path / "copy" / "1"))
    outputs = saved.signatures["serving_default"](text=tf.constant(RECORDED["texts"]))
    assert_as_recorded(outputs, kind)
    texts = [" ".join(RECORDED["texts"]), "".join(PIECES), ""]
    assert_sentences_are_analyzes(sentences_of(saved, texts), icodle.load(HOME / kind), texts)
