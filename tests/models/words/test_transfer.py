"""Fine-tuning and distillation."""

from dataclasses import replace

import numpy as np
import pytest
from small_models import RATES, ROWS, TEXTS, settings, write_files

import icodle
from icodle.data import corpus
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.forms import FORMS

DATA = settings()["data"]
TEACHER = {"model": {"type": "logistic", "c": 100}, "text": {"min_count": 1}}


def test_fine_tuning_starts_from_the_calibrated_base_and_keeps_its_other_forms(fit):
    still = {"epochs": 1, "learning_rate": 1e-9, "vector_learning_rate": 0}
    model = fit({"data": DATA, "start_from": "bundled", "training": still}).model
    assert model.labels == tuple(FORMS)
    base = icodle.load().predict(TEXTS)
    np.testing.assert_allclose(
        1 / (1 + np.exp(-model.logits(TEXTS)[:, 0])), base["score"], atol=0.05
    )


def test_fine_tuning_learns_new_labels_and_its_experiment_records_the_base(trained, tmp_path):
    base, folder = trained("lstm")
    training = {"epochs": 8, "batch_size": 4, **RATES}
    experiment = write_files(
        tmp_path, {"data": DATA, "start_from": str(folder), "training": training}
    )
    moods = ["calm" if label == "none" else "harsh" for _, label in ROWS]
    write_csv(tmp_path / "thoughts.csv", ["text", "label"], zip(TEXTS, moods, strict=True))
    model = icodle.train(experiment, tmp_path / "tuned")
    assert model.predict(TEXTS)["label"].tolist() == moods
    assert not model.marks_risk
    recorded = read_plan(tmp_path / "tuned" / "experiment.yaml").experiment
    assert recorded == read_plan(experiment).experiment
    assert (recorded.model, recorded.text) == (base.experiment.model, base.experiment.text)


def test_only_a_word_network_can_be_fine_tuned(fit, trained):
    with pytest.raises(IcodleError, match="needs a CNN or an LSTM"):
        fit({"data": DATA, "start_from": str(trained("logistic")[1])})


def test_a_student_learns_from_text_that_only_the_teacher_labelled(fit, tmp_path):
    texts = [item.text for item in corpus.items("train")[::20]]
    (tmp_path / "more.txt").write_text("\n".join(texts), encoding="utf-8")
    teacher = icodle.load().predict(texts)["score"] > 0.5
    distillation = {"teacher": "bundled", "unlabelled": "more.txt"}
    model = {"type": "logistic", "features": "tfidf", "c": 10}
    student = fit(settings(model=model, distillation=distillation)).model
    alone = fit(settings(model=model)).model
    assert student.labels == tuple(FORMS)
    taught, untaught = (((m.logits(texts)[:, 0] > 0) == teacher).mean() for m in (student, alone))
    assert taught > untaught + 0.1


def test_the_teacher_and_its_scores_are_cached_until_the_data_change(tmp_path, monkeypatch):
    monkeypatch.setenv("ICODLE_CACHE", str(tmp_path / "cache"))
    written = settings(distillation={"teacher": TEACHER, "augmented": 50})
    written["training"] = {"epochs": 1}
    experiment = read_plan(write_files(tmp_path, written)).experiment
    first = run(experiment)
    [teacher] = (tmp_path / "cache" / "teachers").iterdir()
    (teacher / "icodle.json").write_text("Loading this teacher would fail.")
    np.testing.assert_array_equal(run(experiment).model.logits(TEXTS), first.model.logits(TEXTS))

    fold = replace(first.dataset, train=first.dataset.train[1:])
    run(read_plan(tmp_path / "small.yaml", ["model={type: naive_bayes}"]).experiment, fold)
    assert len(list((tmp_path / "cache" / "teachers").iterdir())) == 2


def test_a_teacher_of_other_labels_is_refused(tmp_path):
    experiment = write_files(tmp_path, settings(distillation={"teacher": "bundled"}))
    (tmp_path / "thoughts.csv").write_text("text,label\nan apple,fruit\na saw,tool\n")
    with pytest.raises(IcodleError, match="teacher's labels"):
        icodle.train(experiment, tmp_path / "model")
