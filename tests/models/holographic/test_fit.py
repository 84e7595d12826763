import html
import random

import numpy as np
import pytest

import icodle
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.export.folder import save_model

FILLER = ["tea", "bus", "rain", "book", "road", "lamp", "door", "song", "park", "coat"]


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """Each marking word has too few writers for the vocabulary, so only a word list finds it."""
    folder, rng = tmp_path_factory.mktemp("posts"), random.Random(0)
    lines = ["text,label,split", "too short,low,train", "[a b](http://a.org) c,fine,train"]
    for i in range(120):
        words = [*rng.choices(FILLER, k=11), ("worr", "walk")[i % 2] + chr(97 + i % 25) * (i // 25)]
        part = "train" if i < 80 else "dev" if i < 100 else "test"
        lines.append(f"{' '.join(words)}x,{('low', 'fine')[i % 2]},{part}")
    (folder / "posts.csv").write_text("\n".join(lines))
    (folder / "a.yaml").write_text(
        "data: {train: posts.csv}\nembedding: {source: random, width: 4}\n"
        "model: {type: holographic, c: 1}"
    )
    return folder / "a.yaml"


@pytest.mark.parametrize(("lexical", "learns"), [("bound", True), ("plain", True), ("none", False)])
def test_the_word_features_reach_the_classifier(experiment, lexical, learns):
    result = run(read_plan(experiment, [f"model.lexical={lexical}"]).experiment)
    test = result.dataset.test
    said = result.model.predict([row.text for row in test])["label"].tolist()
    assert (said == [row.labels[0] for row in test]) == learns


def test_a_saved_model_cleans_posts_and_scores_as_it_did(experiment, tmp_path):
    model = run(read_plan(experiment, ["model.distortions=true"]).experiment).model
    save_model(model, tmp_path / "model")
    posts = ["I'm a loser and I worry", "tea in the park"]
    marked = [f"<p>**{post}**</p> https://a.org/worry" for post in posts]
    np.testing.assert_allclose(icodle.load(tmp_path / "model").logits(marked), model.logits(posts))


def test_the_report_counts_short_posts_and_shows_features_by_class(experiment, tmp_path, cli):
    icodle.train(experiment, tmp_path / "model")
    report = html.unescape((tmp_path / "model" / "report.html").read_text(encoding="utf-8"))
    assert "left out, under 10 words" in report
    details = run(read_plan(experiment).experiment).fitted.details
    counts, by_class = details.values()
    assert list(counts[0].values()) == [82, 2]
    assert [row["negative emotion (% of words)"] for row in by_class] == ["0.0 ± 0.0", "8.1 ± 1.3"]
    shown = cli("analyze", "--model", tmp_path / "model", "--text", "I worry").stdout
    assert 'May be like the data labelled "low"' in shown
    assert "no diagnosis" in shown


def test_posts_that_are_all_too_short_get_a_message(experiment):
    with pytest.raises(IcodleError, match=r"Lower model\.min_words"):
        run(read_plan(experiment, ["model.min_words=50"]).experiment)
