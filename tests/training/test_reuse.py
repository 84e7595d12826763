import gc
import weakref
from dataclasses import replace

import pytest
from small_models import settings, write_files

from icodle.data.dataset import load_dataset
from icodle.experiments.plan import read_plan
from icodle.experiments.run import make_task
from icodle.training.tables import word_table


@pytest.fixture
def plan(tmp_path):
    data = {"train": "thoughts.csv", "folds": 4, "dev_share": 0.25}
    return read_plan(write_files(tmp_path, settings(data=data)))


def prepared(plan, dataset=None):
    task = make_task(plan.experiment, dataset or load_dataset(plan.experiment.data))
    return task.dataset, task.train, word_table(task)[0]


def test_each_fold_is_prepared_once_for_all_trials(plan):
    first, second = (
        [prepared(plan.vary({"data.fold": fold, "model.filters": filters})) for fold in range(4)]
        for filters in (3, 4)
    )
    assert first == second  # These compare by identity.
    assert len(set(first)) == 4


def test_tables_do_not_pile_up_or_outlive_their_data(plan):
    dataset = replace(load_dataset(plan.experiment.data))
    plans = [plan.vary({"embedding.width": width}) for width in range(2, 8)]
    tables = [weakref.ref(prepared(each, dataset)[2]) for each in plans]
    assert [bool(table()) for table in tables] == [False] * 4 + [True] * 2
    del dataset
    gc.collect()
    assert not any(table() for table in tables)
