from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.text import Text

from icodle.experiments.comparison.charts import MAX_ROWS, quality_against_speed


def entry(speed, quality):
    cost, estimates = (
        SimpleNamespace(texts_per_second=speed),
        {"macro_f1": SimpleNamespace(mean=quality)},
    )
    return SimpleNamespace(name="model", cost=cost, estimates=estimates)


@pytest.mark.parametrize("spread", [0, 0.03])
def test_numbers_do_not_overlap_however_alike_the_models_are(spread):
    crowd = np.random.default_rng(0).normal(1, spread, (MAX_ROWS - 1, 2)) * (20_000, 0.9)
    figure = quality_against_speed([*(entry(*each) for each in crowd), entry(100, 0.1)]).figure
    figure.draw_without_rendering()
    boxes = [Text.get_window_extent(number) for number in figure.axes[0].texts]
    assert len(boxes) == MAX_ROWS
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
