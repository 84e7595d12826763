import numpy as np
import pytest
from scipy.special import expit, softmax

from icodle.data.labels import LabelSet
from icodle.data.rows import Row
from icodle.scoring import ANY, RISK
from icodle.training.calibration import RISK_RECALL, calibrate, choose_thresholds
from icodle.training.examples import Examples, make_examples

LABELS = LabelSet(("a", "b"), has_none=True)


def drawn(rows):
    """True logits, and examples drawn from them."""
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (rows, 5))
    which = rng.multinomial(1, softmax(logits[:, 2:], axis=1))
    binary = rng.random((rows, 2)) < expit(logits[:, :2])
    weights = np.column_stack([np.ones((rows, 2)), binary[:, ANY]])
    examples = Examples([""] * rows, [], np.hstack([binary, which]), weights)
    return np.column_stack([logits, np.ones(rows)]), examples


def test_overconfidence_and_bias_are_undone():
    logits, dev = drawn(5000)
    calibration, loss = calibrate(4 * logits + 2, dev)
    assert calibration.score.scale == pytest.approx(0.25, abs=0.03)
    assert calibration.score.bias == pytest.approx(-0.5, abs=0.1)
    assert calibration.temperature == pytest.approx(4, abs=0.4)
    assert loss == pytest.approx(calibrate(logits, dev)[1], abs=0.01)


def test_a_few_separable_rows_do_not_give_certainty():
    _, dev = drawn(6)
    calibration, _ = calibrate(2 * dev.targets - 1, dev)
    assert 1 < calibration.score.scale < 4


def test_the_risk_threshold_lets_nearly_all_risk_through():
    logits, dev = drawn(5000)
    calibration, _ = calibrate(logits, dev)
    threshold = choose_thresholds(logits, dev, calibration).risk
    risks = expit(calibration.risk.scale * logits[:, RISK] + calibration.risk.bias)
    assert (risks[dev.targets[:, RISK] > 0] >= threshold).mean() == pytest.approx(RISK_RECALL, 0.01)


def test_a_long_row_trains_through_its_span_or_its_undistorted_sentences():
    text = "One two three four five six seven. " * 12
    rows = [Row("1", text, ("a",), span=(0, 7)), Row("2", text, ("b",)), Row("3", text, ())]
    examples = make_examples(rows, LABELS, "sentence")
    assert examples.texts == ["One two", *["One two three four five six seven."] * 12]
    assert examples.unused == 1
    assert make_examples(rows, LABELS, "document").texts == [text] * 3


def test_full_balance_makes_a_rare_class_weigh_like_a_common_one():
    rows = [Row(str(n), "text", ("a",) if n < 100 else ()) for n in range(1000)]
    weights = make_examples(rows, LABELS, "sentence").balanced(1).weights[:, ANY]
    assert weights[:100].sum() == pytest.approx(weights[100:].sum(), 0.02)
