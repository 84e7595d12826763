import io
import json
import random

import numpy as np
import pytest
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.cli.formats import write_text
from icodle.data.people import join_posts
from icodle.data.posts.post import given_text
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.models.history.fit import pseudo_targets
from icodle.models.history.post_samples import PostSamples
from icodle.text.sequences import Sequences

FILLER = ["tea", "bus", "rain", "book", "road", "lamp", "door", "song", "park", "coat"]
TELLING = "I am a loser"


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    """Half of the people have one telling post."""
    folder, rng = tmp_path_factory.mktemp("people"), random.Random(0)
    lines = ["user,text,label"]
    for person in range(80):
        posts = [f"We had a {' '.join(rng.sample(FILLER, 3))}" for _ in range(rng.randint(2, 5))]
        posts += [TELLING] * (person % 2)
        rng.shuffle(posts)
        lines += [f"name{person},{post},{('none', 'low')[person % 2]}" for post in posts]
    (folder / "people.csv").write_text("\n".join(lines))
    (folder / "a.yaml").write_text(
        "data: {train: people.csv}\nembedding: {source: random, width: 8}\n"
        "training: {epochs: 8, learning_rate: 0.02}\n"
        "model: {type: history, units: 8, sampled_tokens: 8, distortion_weight: 0,\n"
        "  encoder: {type: cnn, filter_widths: 1, filters: 8, dropout: 0}}"
    )
    return folder / "a.yaml"


@pytest.fixture(scope="module")
def model(experiment):
    return icodle.train(experiment, experiment.with_name("model"))


def test_one_telling_post_decides_wherever_it_stands(model):
    plain = ["We had a tea bus rain", "We had a door song park"]
    histories = [plain, [TELLING, *plain], [*plain, TELLING]]
    assert model.predict(map(join_posts, histories))["label"].tolist() == ["", "low", "low"]


def test_a_score_does_not_depend_on_the_other_histories(model):
    histories = ["", TELLING, join_posts(["tea"] * 40), join_posts(["bus " * 300, TELLING])]
    alone = np.vstack([model.logits([history]) for history in histories])
    np.testing.assert_allclose(model.logits(histories), alone, atol=1e-5)
    assert not model.analyze("").flagged


def test_all_of_2000_posts_are_read_and_weighed(model):
    posts = ["We had a tea bus rain"] * 1999 + [TELLING]
    history = join_posts(posts)
    analysis = model.analyze(history)
    assert [history[post.start : post.end] for post in analysis.sentences] == posts
    weights = [post["weight"] for post in analysis.to_dict()["sentences"]]
    assert sum(weights) == pytest.approx(1, abs=1e-2)
    assert weights[-1] != weights[-2] == weights[-3]
    out = io.StringIO()
    write_text(model, [given_text("ann", history)], out, explain=False)
    assert out.getvalue().splitlines()[1].startswith(f"  Post {np.argmax(weights) + 1:,} of 2,000,")
    assert "no diagnosis" in out.getvalue()


def test_analyze_and_evaluate_read_a_table_by_person(model, experiment, tmp_path):
    common = [str(experiment.with_name("people.csv")), "--model", str(model.folder)]
    lines = CliRunner().invoke(app, ["analyze", *common, "--format", "jsonl"]).stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == [f"name{i}" for i in range(80)]
    CliRunner().invoke(app, ["evaluate", *common, "--out", str(tmp_path / "out")])
    metrics = json.loads((tmp_path / "out" / "metrics.json").read_text())["test"]
    assert (metrics["rows"], metrics["accuracy"]) == (80, 1)


def test_the_distortion_head_adds_its_loss_and_can_be_left_out(experiment):
    def fitted(weight):
        changes = [f"model.distortion_weight={weight}", "training.epochs=1"]
        changes += ["model.encoder={type: lstm, units: 2, bidirectional: false}"]
        return run(read_plan(experiment, changes).experiment).fitted

    without, heavy = fitted(0), fitted(100)
    assert heavy.history[0].loss > 10 * without.history[0].loss
    assert (len(without.details), len(heavy.details)) == (0, 1)


def test_words_of_risk_get_no_pseudo_label():
    targets, counts = pseudo_targets(["I'm a loser.", "I want to die.", "?!"], 0.5)
    assert targets[:, -3:].tolist() == [[1, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert counts == {"labeling": 1, "(left out)": 2}


def test_a_training_step_takes_a_bounded_sample_in_order():
    ids = Sequences.of([np.arange(1, 21) + 100 * post for post in range(2001)])
    people = np.arange(2001.0)[:, None], np.array([0, 2000]), np.array([5, 1]), np.array([2000, 1])
    samples = PostSamples(*people, ids, 8, np.random.default_rng(0))
    batch = samples.padded(np.array([0, 1]))
    assert batch.shape == (2, 5, 10)
    assert batch[..., 8].tolist() == [[1] * 5, [1, 0, 0, 0, 0]]
    assert (np.diff(batch[0, :, 9]) > 0).all()
    assert (np.diff(batch[0, :, :8]) == 1).all()
    assert (batch[0, :, 0] // 100 == batch[0, :, 9]).all()
    assert (samples.padded(np.array([0, 1])) != batch).any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("model.encoder=rnn", "model.encoder: .*one of cnn, lstm, transformer"),
        ("model.encoder.filterz=3", "model.encoder: filterz"),
        ("model.encoder=transformer", "hf:OWNER/NAME"),
    ],
)
def test_a_mistake_in_the_encoder_is_named(experiment, change, message):
    with pytest.raises(IcodleError, match=message):
        run(read_plan(experiment, [change]).experiment)
