import math
from dataclasses import dataclass

import numpy as np
import pytest

from icodle.experiments.store import RunStore


@dataclass
class Result:
    scores: np.ndarray
    seconds: float


def test_a_stored_run_comes_back_with_its_arrays(tmp_path):
    RunStore(tmp_path / "runs", Result).put("a", Result(np.eye(2), math.pi))
    found = RunStore(tmp_path / "runs", Result).get("a")
    assert (found.scores.tolist(), found.seconds) == ([[1, 0], [0, 1]], math.pi)


@pytest.mark.parametrize("content", [None, b'{"scores": [1', b'{"other": 1}'])
def test_a_missing_or_damaged_run_is_not_found(tmp_path, content):
    if content:
        (tmp_path / "a.json").write_bytes(content)
    assert RunStore(tmp_path, Result).get("a") is None
