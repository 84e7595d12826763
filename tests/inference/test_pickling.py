import copy
import json
import pickle
import shutil
from multiprocessing import get_context

import numpy as np
import pytest
from small_models import TEXTS

import icodle


@pytest.mark.parametrize("kind", ["logistic", "two_stages", "transformer"])
def test_a_pickle_and_its_copy_score_alike_once_the_folder_is_gone(trained, tmp_path, kind):
    model = icodle.load(shutil.copytree(trained(kind)[1], tmp_path / "model"))
    expected, pickled = model.predict(TEXTS), pickle.dumps(model)
    shutil.rmtree(tmp_path / "model")
    outputs = copy.deepcopy(pickle.loads(pickled)).predict(TEXTS)
    for name in ("score", "probabilities"):
        np.testing.assert_allclose(outputs[name], expected[name], atol=1e-6)


def test_a_pool_of_processes_can_map_a_models_method():
    model = icodle.load()
    with get_context("spawn").Pool(1) as pool:
        assert pool.map(model.analyze, TEXTS[:2], 2) == list(map(model.analyze, TEXTS[:2]))


def test_an_analysis_with_a_numpy_id_is_plain_json():
    analyses = icodle.load().analyze_many(zip([np.int64(7), np.str_("a")], TEXTS, strict=False))
    assert [json.loads(json.dumps(each.to_dict()))["id"] for each in analyses] == [7, "a"]
