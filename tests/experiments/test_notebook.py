"""A study from DataFrames, whose every measure is recomputed from predictions.csv."""

import random
import shutil
import subprocess
import tempfile

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import icodle
from icodle.errors import IcodleError

LOGISTIC = {"type": "logistic", "c": [1]}
ODD = "rain & 50%_#1"


@pytest.fixture(scope="module")
def frame():
    rng, rows = random.Random(0), []
    for row in range(150):
        labels = rng.choice([[ODD], ["Sunny"], ["fog"], ["fog", ODD], ["none"], ["none"]])
        cue = labels[-1] if rng.random() < 0.8 else "fog"
        words = " ".join(f"word{rng.randrange(40)}" for _ in range(5))
        rows.append({"text": f"{cue} {words}", "labels": labels, "author": row // 2})
    return pd.DataFrame(rows, index=range(1000, 1150))


@pytest.fixture(scope="module")
def model(frame, tmp_path_factory):
    data = {"train": frame, "rename": {"Sunny": "sun"}}
    return icodle.train({"data": data, "model": LOGISTIC}, tmp_path_factory.mktemp("m") / "old")


@pytest.fixture(scope="module")
def study(frame, model, tmp_path_factory):
    rng, out = random.Random(1), tmp_path_factory.mktemp("study")
    given = [each if rng.random() < 0.6 else ["Sunny"] for each in frame["labels"]]
    score = [(each != ["none"]) * 0.4 + rng.randrange(6) / 10 for each in given]
    llm = pd.DataFrame({"id": frame.index, "label": given, "score": score})
    llm.attrs["name"] = "llm"
    experiment = {
        "data": {"train": frame, "rename": {"Sunny": "sun"}, "folds": 2, "dev_share": 0.2},
        "model": LOGISTIC,
        "embedding": {"source": "random"},
        "against": [model, llm],
        "compare": {"embedding.width": [2, 3], "seed": range(2)},
    }
    results = icodle.compare(experiment, out).set_index("name")
    return out, results, pd.read_csv(out / "predictions.csv")


def recomputed(rows):
    """Every measure of one run, with scikit-learn."""
    labels, answers = (rows[name].str.split(";") for name in ("label", "predicted"))
    main, first = labels.str[0], answers.str[0]
    truth = first.where([a in b for a, b in zip(first, labels, strict=True)], main)
    names = sorted(set(labels.explode()) - {"none"})
    marks = [[[name in each for name in names] for each in side] for side in (labels, answers)]
    classes = sorted(set(truth))
    each_f1 = metrics.f1_score(truth, first, labels=classes, average=None)
    found = {
        "accuracy": metrics.accuracy_score(truth, first),
        "macro_f1": each_f1.mean(),
        "roc_auc": metrics.roc_auc_score(main != "none", rows["score"]),
        "pr_auc": metrics.average_precision_score(main != "none", rows["score"]),
        "mcc": metrics.matthews_corrcoef(truth, first),
        "kappa": metrics.cohen_kappa_score(truth, first),
        "calibration_error": np.nan,
        "main_accuracy": metrics.accuracy_score(main, first),
        "main_macro_f1": metrics.f1_score(main, first, labels=main.unique(), average="macro"),
        "multilabel_micro_f1": metrics.f1_score(*marks, average="micro"),
        "multilabel_macro_f1": metrics.f1_score(*marks, average="macro"),
        **{f"f1_{name}": f1 for name, f1 in zip(classes, each_f1, strict=True)},
    }
    probabilities = rows.filter(regex="^p_")
    if probabilities.notna().all(axis=None):
        top, likeliest = probabilities.max(axis=1), probabilities.idxmax(axis=1).str[2:]
        gaps = top - [a in b for a, b in zip(likeliest, labels, strict=True)]
        bins = (top * 10).astype(int).clip(upper=9)
        found["calibration_error"] = gaps.groupby(bins).sum().abs().sum() / len(rows)
    return found


def test_every_measure_of_a_comparison_is_recomputed_from_its_predictions(study):
    _, results, predictions = study
    assert set(predictions["row"]) == set(results.index)
    measures = {name.removesuffix("_low") for name in results if name.endswith("_low")} - {"gap"}
    for name, rows in predictions.groupby("row"):
        runs = {
            split: pd.DataFrame(
                recomputed(run) for _, run in own.groupby(["seed", "fold"], dropna=False)
            )
            for split, own in rows.groupby("split")
        }
        expected = runs["test"].mean().to_dict()
        assert expected.keys() == measures
        expected["dev_macro_f1"] = runs["dev"]["macro_f1"].mean() if "dev" in runs else np.nan
        test = rows[rows["split"] == "test"].drop_duplicates("id")
        for why in ("risk", "unsure", "unreadable"):
            expected[f"{why}_rows"] = test[why].sum(min_count=1)
        assert results.loc[name, list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)


def test_every_measure_of_evaluate_is_recomputed_from_its_predictions(frame, model, tmp_path):
    measured = icodle.evaluate(frame, model, tmp_path)["test"]
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert list(rows["id"]) == list(frame.index)
    for key, value in recomputed(rows).items():
        assert measured[key] == pytest.approx(value)
        assert measured[f"{key}_low"] <= value <= measured[f"{key}_high"]
    assert measured["main_accuracy"] < measured["accuracy"]
    assert model.manifest.thresholds.flag in [each["threshold"] for each in measured["thresholds"]]
    for each in measured["thresholds"]:
        pair = rows["label"] != "none", rows["score"] >= np.float32(each["threshold"])
        expected = metrics.precision_score(*pair, zero_division=np.nan), metrics.recall_score(*pair)
        assert (each["precision"], each["recall"]) == pytest.approx(expected, nan_ok=True)


def test_rows_that_are_not_trained_are_tested_against_the_winner_and_never_win(study):
    out, results, _ = study
    (best,) = results.index[results["best"] == 1]
    for name in ("old", "llm"):
        row = results.loc[name]
        assert name != best and 0 < row["p_value"] <= 1
        assert row["gap"] == pytest.approx(row["macro_f1"] - results.loc[best, "macro_f1"])
    assert "For old: 126 test rows were among its train" in (out / "results.md").read_text()


def test_embeddings_are_tested_against_each_other_although_a_baseline_wins(study):
    out, results, _ = study
    assert results.loc["TF-IDF baseline", "best"] == 1
    ((_, pair),) = pd.read_csv(out / "pairs.csv").iterrows()
    assert {pair["name"], pair["against"]} == {"width=2", "width=3"}
    first, second = results.loc[[pair["name"], pair["against"]], "macro_f1"]
    assert pair["gap"] == pytest.approx(first - second)
    assert "Embeddings against each other" in (out / "results.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_results_tex_compiles(study, tmp_path):
    shutil.copy(study[0] / "results.tex", tmp_path)
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "a.tex").write_text(preamble + r"\begin{document}\input{results}\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log


def test_a_dataframes_text_and_passing_path_are_kept_nowhere(frame, study, model):
    for path in (*study[0].rglob("*.*"), *model.folder.iterdir()):
        assert frame["text"].iloc[0].encode() not in path.read_bytes()
        assert b"icodle-frames" not in path.read_bytes()


def test_a_written_experiment_runs_again_with_its_dataframe(frame, model, tmp_path):
    again = icodle.train(model.folder / "experiment.yaml", tmp_path, changes={"data.train": frame})
    np.testing.assert_array_equal(*(each.predict(frame)["score"] for each in (again, model)))


def test_a_mistake_in_a_dict_of_columns_names_its_row_and_leaves_no_file(
    model, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(IcodleError, match=r'^dataframe, row 2: unknown label "hail"'):
        icodle.evaluate(model, {"text": ["a", "b"], "label": ["sun", "hail"]}, tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_predictions_make_a_dataframe_and_keep_their_arrays(frame, model):
    outputs = model.predict(frame)
    table = pd.DataFrame(outputs, index=frame.index)
    assert list(table["label"]) == list(outputs["label"])
    assert table["flagged"].dtype == bool
    columns = [f"p_{name}" for name in outputs["labels"]]
    np.testing.assert_array_equal(table[columns], outputs["probabilities"])
    assert pd.DataFrame(model.predict([])).empty
