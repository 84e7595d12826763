import numpy as np
import pytest
from small_models import ROWS, TEXTS, settings

import icodle
from icodle.errors import IcodleError
from icodle.export.folder import save_model
from icodle.models import linear, majority

KINDS = [*linear.FAMILY.types, *majority.FAMILY.types]
CASES = [(kind, "tfidf") for kind in KINDS]
CASES += [("svm", "counts"), ("logistic", "pooled"), ("naive_bayes", "pooled")]


@pytest.mark.parametrize(("kind", "features"), CASES)
def test_a_baseline_learns_and_is_the_same_once_saved_and_loaded(fit, tmp_path, kind, features):
    small = {"trees": 15, "depth": 10} if kind == "forest" else {}
    model = fit(settings(model={"type": kind, "features": features, **small})).model
    save_model(model, tmp_path / "model")
    loaded, texts = icodle.load(tmp_path / "model"), [*TEXTS, "", "zzyzx", "I want to die."]
    np.testing.assert_array_equal(loaded.logits(texts), model.logits(texts))
    outputs = loaded.predict(texts)
    assert outputs["risk"][-1]
    assert not outputs["flagged"][-3:].any()
    likeliest = outputs["labels"][outputs["probabilities"].argmax(axis=1)]
    right = sum(found == label for found, (_, label) in zip(likeliest, ROWS, strict=False))
    assert right == 5 if kind == "majority" else right >= 12


def test_a_file_that_names_a_function_to_run_is_refused(tmp_path):
    import skops.io

    from icodle.models.linear.scorer import FILE, BaselineScorer

    skops.io.dump({"features": print}, tmp_path / FILE)
    with pytest.raises(IcodleError, match="may run code"):
        BaselineScorer.load(tmp_path)


def test_majority_flags_nothing_where_most_rows_have_no_label(fit, tmp_path):
    rows = [f"text {n},{label}" for n, label in enumerate(["none"] * 4 + ["rain", "sun"] * 3)]
    (tmp_path / "rows.csv").write_text("\n".join(["text,label", *rows]))
    data = dict.fromkeys(["train", "dev", "test"], "rows.csv")
    outputs = fit(settings("majority", data=data)).model.predict(["text 9"])
    assert outputs["score"][0] > 0.5 and not outputs["flagged"][0]
