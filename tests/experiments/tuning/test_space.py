from pathlib import Path

import pytest

from icodle.errors import IcodleError
from icodle.experiments.plan import Plan, read_plan
from icodle.experiments.search_settings import Range
from icodle.experiments.tuning.space import read_space, values_of
from icodle.models.registry import model_types


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("training.batchsize: [1, 2]", 'line 3: training.batchsize: unknown key. Did you mean "'),
        ("training.optimizer: [adam, adma]", "line 3: training.optimizer: .*got 'adma'"),
        ("training.epochs: []", "line 3: tune.training.epochs: list from 1"),
        ("training: {epochs: [1, 2]}", "line 3: tune.training: expected a dotted key"),
        ("model.dropout: {min: 0, max: 0.5, log: true}", "above 0 with log"),
        ("model.dropout: {min: 0, max: 1.5}", "model.dropout: input should be less than 1"),
        ("search.seeds: [1, 2]", "no setting of a model"),
        ("training.epochs: [1, 2]\nsearch: {method: hyperband}", "Hyperband sets the epochs"),
    ],
)
def test_a_mistake_is_named_before_any_trial(tmp_path, line, message):
    (tmp_path / "a.yaml").write_text(f"data: {{train: corpus}}\ntune:\n  {line}\n")
    with pytest.raises(IcodleError, match=message):
        read_space(read_plan(tmp_path / "a.yaml"))


@pytest.mark.parametrize("kind", model_types())
def test_the_default_search_starts_from_the_experiment_as_written(kind):
    plan = Plan({"data": {"train": "corpus"}, "model": {"type": kind}})
    space = read_space(plan)
    assert space
    assert all(len(values) > 1 for values in space.values())
    assert plan.vary({key: each[0] for key, each in space.items()}).experiment == plan.experiment


def test_ranges_give_even_steps_with_both_ends():
    assert values_of(Range(min=1e-4, max=1e-2, log=True, steps=3)) == [1e-4, 1e-3, 1e-2]
    assert values_of(Range(min=1, max=3)) == [1, 2, 3]
    assert values_of(Range(min=0.12345, max=0.12349, steps=2)) == [0.12345, 0.12349]


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_the_published_searches_are_in_the_papers_order(kind):
    plan = read_plan(Path(__file__).parents[3] / "experiments" / f"tune-{kind}.yaml")
    names = [key.partition(".")[2] for key in read_space(plan)]
    assert names == ["epochs", "batch_size", "activation", "optimizer"]
