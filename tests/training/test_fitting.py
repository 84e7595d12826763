import os
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from small_models import TEXTS, settings, write_files

import icodle
from icodle.data.dataset import load_dataset
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.experiments.run import make_task
from icodle.training.calibration import calibrate
from icodle.training.settings import TrainingSettings
from icodle.training.tables import word_table

OPTIMIZERS = get_args(TrainingSettings.model_fields["optimizer"].annotation)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_step_changes_only_the_batchs_rows(name):
    import tensorflow as tf

    from icodle.models.words.layers import Lookup
    from icodle.training.optimizers import make_optimizer

    lookup = Lookup(np.ones((6, 2), np.float32), trainable=True)
    optimizer = make_optimizer(TrainingSettings(optimizer=name), 10)
    for ids, rows in ([1, 2, 2, 0], [1, 2]), ([4, 0], [4]):
        before = lookup.table.numpy()
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(lookup(tf.constant([ids])))
        optimizer.apply(tape.gradient(loss, [lookup.table]), [lookup.table])
        assert np.flatnonzero((lookup.table.numpy() != before).any(axis=1)).tolist() == rows


def test_like_length_batches_hold_every_row_once_with_little_padding():
    from icodle.training.fitting import like_length_batches

    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 100, 1003)
    batches = like_length_batches(lengths, 20, rng)
    assert sorted(np.concatenate(batches)) == list(range(1003))
    assert sum(len(rows) * lengths[rows].max() for rows in batches) < 1.3 * lengths.sum()


def test_the_same_seed_gives_the_same_model_in_another_process(trained, cli, tmp_path):
    hashed_otherwise = os.environ | {"PYTHONHASHSEED": "123"}
    experiment = write_files(tmp_path, settings("cnn"))
    done = cli("train", experiment, cwd=tmp_path, env=hashed_otherwise)
    assert done.returncode == 0, done.stderr
    assert "macro" in done.stdout
    assert "absl" not in done.stderr
    here, there = icodle.load(trained("cnn")[1]), icodle.load(tmp_path / "saved_models" / "small")
    np.testing.assert_array_equal(here.logits(TEXTS), there.logits(TEXTS))


def test_of_two_channels_one_stays_frozen(fit):
    embedding = {"source": "random", "width": 16, "trainable": "both"}
    result = fit(settings(embedding=embedding, training={"epochs": 1}))
    start = word_table(make_task(result.experiment, result.dataset))[0].matrix
    moved, frozen = np.hsplit(result.model.scorer.table.matrix, 2)
    np.testing.assert_array_equal(frozen, start)
    assert not np.array_equal(moved, start)


def test_training_stops_early_and_keeps_the_best_epoch(fit, tmp_path):
    (tmp_path / "wrong.csv").write_text(
        "text,label\n"
        + "".join(f'"{text}",none\n' for text in TEXTS[:10])
        + "".join(f'"{text}",labeling\n' for text in TEXTS[10:])
    )
    written = settings(training={"epochs": 30, "patience": 2, "learning_rate": 0.03})
    written["data"]["dev"] = "wrong.csv"
    result = fit(written)
    losses = [epoch.dev_loss for epoch in result.fitted.history]
    assert len(losses) == np.argmin(losses) + 3
    dev = make_task(result.experiment, result.dataset).dev
    assert calibrate(result.model.logits(dev.texts), dev)[1] == pytest.approx(min(losses), 1e-4)


def test_divergence_is_reported(fit):
    training = {"epochs": 1, "batch_size": 2, "optimizer": "sgd", "learning_rate": 1e30}
    with pytest.raises(IcodleError, match="diverged"):
        fit(settings(training=training))


@pytest.mark.parametrize(
    "model", [{"type": "transformer"}, {"type": "history", "encoder": "transformer"}]
)
def test_a_transformer_over_word_vectors_fails_its_run_and_not_the_file(tmp_path, model):
    written = settings(model=model)
    written["data"]["unit"] = "document"
    experiment = read_plan(write_files(tmp_path, written)).experiment
    with pytest.raises(IcodleError, match="needs an encoder"):
        make_task(experiment, load_dataset(experiment.data))


def test_adversarial_training_learns_from_vectors_that_are_moved_uphill():
    import keras

    from icodle.models.words.adversarial import WordNetwork
    from icodle.models.words.cnn import CnnSettings
    from icodle.models.words.head import Head
    from icodle.models.words.layers import Lookup
    from icodle.training.fitting import loss

    keras.utils.set_random_seed(0)
    lookup = Lookup(np.random.default_rng(0).normal(0, 0.25, (6, 8)), trainable=True)
    head = Head.new(CnnSettings(filters=4, dropout=0, spatial_dropout=0), 8, labels=2)
    packed = keras.ops.array([[1.0, 0, 0, 1, 1, 0, 1]])

    def loss_of(ids, adversarial):
        network, ids = WordNetwork(lookup, head, adversarial), keras.ops.array([ids])
        network.compile(loss=loss)
        return float(network.compute_loss(ids, packed, network(ids)))

    assert loss_of([3, 4], 0) < loss_of([3, 4], 0.1) < loss_of([3, 4], 0.3)
    assert loss_of([3, 4, 0, 0], 0.3) == pytest.approx(loss_of([3, 4], 0.3))


@pytest.mark.parametrize(
    ("kind", "training", "examples", "expected"),
    [
        ("cnn", {}, 10_000, (0.15, 0.003)),
        ("cnn", {}, 10_001, (None, None)),
        ("lstm", {}, 1_000, (None, None)),
        ("cnn", {}, 999, (None, None)),
        ("cnn", {"adversarial": 0}, 1_000, (0, None)),
        ("cnn", {"vector_learning_rate": 0}, 1_000, (0.15, 0)),
    ],
)
def test_by_default_only_a_cnn_on_small_data_is_trained_adversarially(
    tmp_path, kind, training, examples, expected
):
    from icodle.models.words.adversarial import with_adversarial_defaults

    experiment = read_plan(write_files(tmp_path, settings(kind, training=training))).experiment
    task = make_task(experiment, load_dataset(experiment.data))
    task = replace(task, train=replace(task.train, texts=[""] * examples))
    chosen = with_adversarial_defaults(task)
    assert (chosen.adversarial, chosen.vector_learning_rate) == expected
