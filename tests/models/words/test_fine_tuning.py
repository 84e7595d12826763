"""A fine-tuned model stays like its base where the new rows say nothing."""

import numpy as np
import pytest
from small_models import ROWS, TEXTS, settings, write_files

import icodle
from icodle.data import corpus
from icodle.data.spreadsheets import write_csv
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.inference.manifest import Calibration
from icodle.training import rehearsal

DATA = settings()["data"]


@pytest.fixture(autouse=True)
def short_rehearsal(monkeypatch):
    monkeypatch.setattr(rehearsal, "REHEARSED", 600)


def test_rows_that_are_all_distorted_bring_no_marks_to_everyday_sentences(tmp_path):
    path = write_files(tmp_path, {"data": DATA, "start_from": "bundled", "training": {"epochs": 4}})
    # Plain sentences that are labelled as distorted pull the score of any text up.
    rows = [(text, "labeling" if label == "none" else label) for text, label in ROWS]
    write_csv(tmp_path / "thoughts.csv", ["text", "label"], rows)
    base, tuned = icodle.load(), run(read_plan(path).experiment).model
    everyday = [item.text for item in corpus.items("dev") if item.kind == "everyday"]
    before, after = (each.predict(everyday)["flagged"].mean() for each in (base, tuned))
    assert after <= before + 0.02
    assert tuned.manifest.calibration == Calibration()
    assert tuned.manifest.thresholds.flag == base.manifest.thresholds.flag


def test_enough_dev_rows_give_a_calibration_of_their_own(trained, fit, monkeypatch):
    monkeypatch.setattr(rehearsal, "MIN_DEV", 5)
    written = {"data": DATA, "start_from": str(trained("lstm")[1]), "training": {"epochs": 1}}
    assert fit(written).model.manifest.calibration != Calibration()


def test_both_stages_are_tuned_and_the_report_and_card_show_before_and_after(trained, tmp_path):
    from icodle.models.words.scorer import WordScorer

    folder = trained("two_stages")[1]
    training = {"epochs": 3, "batch_size": 64, "learning_rate": 0.03}
    path = write_files(tmp_path, {"data": DATA, "start_from": str(folder), "training": training})
    other = {"labeling": "overgeneralization", "overgeneralization": "labeling"}
    rows = [(text, other.get(label, label)) for text, label in ROWS] * 20
    write_csv(tmp_path / "thoughts.csv", ["text", "label"], rows)
    tuned = icodle.train(path, tmp_path / "tuned")

    stages = [WordScorer.load(each) for each in (folder, tuned.folder)]
    ids = stages[0].table.vocabulary.encode(TEXTS[:5]).padded(np.arange(5))
    old, new = (2 + tuned.labels.index(name) for name in other)
    before, after = (np.array(each.second.apply(ids)) for each in stages)
    scale = 1 / icodle.load(folder).manifest.calibration.temperature
    assert (after[:, new] - after[:, old]).mean() > scale * (before[:, new] - before[:, old]).mean()
    assert tuned.scorer.doubt
    for name in ("report.html", "README.md"):
        text = (tuned.folder / name).read_text(encoding="utf-8").replace("\\", "")
        assert "test (before fine-tuning)" in text and "% before fine-tuning, and marks" in text
    measured = icodle.evaluate(tmp_path / "thoughts.csv", tuned, tmp_path / "measured")
    before = measured["test (before fine-tuning)"]
    assert before["gap"] == pytest.approx(before["macro_f1"] - measured["test"]["macro_f1"])
    assert before["gap_low"] < before["gap"] < before["gap_high"]
