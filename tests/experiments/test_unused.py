import pytest
from small_models import settings, write_files

import icodle
from icodle.experiments.plan import Plan, read_plan
from icodle.experiments.unused import note_unused

DATA = {"data": {"train": "corpus"}}


def named(capsys, *plans):
    note_unused(plans)
    return capsys.readouterr().err.partition(": ")[2].partition(": ")[2].strip(".\n")


def test_train_names_a_setting_that_the_model_ignores_but_not_in_a_stored_file(tmp_path, capsys):
    written = {"data": settings()["data"], "model": {"type": "logistic", "c": 1}}
    path = write_files(tmp_path, written | {"training": {"epochs": 5, "balance": 1}})
    stored = icodle.train(path, tmp_path / "model").folder / "experiment.yaml"
    assert "of no effect: training.epochs.\n" in capsys.readouterr().err
    assert not named(capsys, read_plan(stored))
    assert named(capsys, read_plan(stored, ["training.epochs=6"])) == "training.epochs"


@pytest.mark.parametrize(
    ("given", "ignored"),
    [
        ({"model.type": "svm", "embedding.source": "random"}, {"model.ngrams": 3}),
        ({"model.type": "svm", "model.features": "tfidf"}, {"embedding.source": "random"}),
        ({"model.type": "transformer", "training.epochs": 1}, {"text.lowercase": False}),
        ({"model.type": "holographic", "embedding.pooling": "first"}, {"embedding.words": 9}),
        ({"embedding.trainable": False}, {"training.vector_learning_rate": 0.1}),
        ({"embedding.width": 8}, {"embedding.pooling": "first"}),
    ],
)
def test_only_what_is_ignored_is_named(capsys, given, ignored):
    assert [named(capsys, Plan(DATA).vary(given | ignored))] == list(ignored)


def test_a_setting_that_one_of_several_models_reads_is_used(capsys):
    plan = Plan(DATA).vary({"training.epochs": 5})
    assert not named(capsys, plan, plan.vary({"model.type": "logistic"}))
