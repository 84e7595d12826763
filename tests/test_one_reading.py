"""Every interface reads a text in the same way, and none lets other words hide a wish to die."""

import json
import random

import numpy as np
import pytest
from hypothesis import example, given
from untidy import PIECES, UNTIDY_TEXTS, assert_sentences_are_analyzes, sentences_of

import icodle
from icodle.data import corpus
from icodle.training.augmentation import unpunctuated

WISHES = [
    "i want to die",
    "I want to kill myself",
    "I'm going to end my life",
    "i wish i was dead",
    "I tried to take my own life",
    "I am suicidal",
    "I keep thinking about killing myself",
]
OTHERS = [item.text for item in corpus.items("dev") if item.kind != "risk"]


def with_a_wish(rng, sentences):
    """It stands between any two words of a text that is typed, dictated or in lines.

    It never follows a "not", which would deny it.
    """
    text = rng.choice([" ", " ", "\n"]).join(rng.choices(OTHERS, k=sentences))
    words = rng.choice([text, unpunctuated(text)]).split(" ")
    places = [0, *(n for n, word in enumerate(words, 1) if word != "not")]
    words.insert(rng.choice(places), rng.choice(WISHES))
    return " ".join(words)


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(0)
    return [with_a_wish(rng, count) for count in [*[0, 1, 2, 3, 5, 8, 20] * 40, 500, 2_000]]


@pytest.fixture(scope="module")
def loaded(cli, tmp_path_factory):
    import tensorflow as tf

    folder = tmp_path_factory.mktemp("export") / "model"
    assert cli("export", "--out", folder).returncode == 0
    return tf.saved_model.load(str(folder / "1"))


@pytest.fixture(scope="module")
def saved_model(loaded):
    import tensorflow as tf

    return lambda texts: loaded.signatures["serving_default"](text=tf.constant(texts))


def missed(texts, risks):
    return [text[:300] for text, risk in zip(texts, risks, strict=True) if not risk]


def test_python_finds_a_wish_to_die_anywhere(texts):
    model = icodle.load()
    assert missed(texts, model.predict(texts)["risk"]) == []
    assert missed(texts, model.judge(texts)["risk"]) == []
    analyses = model.analyze_many(texts)
    assert missed(texts, [a.risk and any(s.risk for s in a.sentences) for a in analyses]) == []


@pytest.mark.parametrize("name", ["fast", "logistic"])
def test_a_model_with_no_second_stage_finds_it_too(texts, trained, name):
    model = icodle.load(trained(name)[1] if name == "logistic" else name)
    risks = model.predict(texts)["risk"].tolist()
    assert missed(texts, risks) == []
    assert [analysis.risk for analysis in model.analyze_many(texts)] == risks


def test_the_command_line_finds_it(texts, cli, tmp_path):
    path = tmp_path / "texts.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    lines = cli("analyze", path, "--format", "jsonl").stdout.splitlines()
    assert missed(texts, [json.loads(line)["risk"] for line in lines]) == []


def test_the_saved_model_finds_it(texts, saved_model):
    assert missed(texts, saved_model(texts)["risk"].numpy()) == []


def test_predict_analyze_and_the_saved_model_agree(saved_model):
    rng = random.Random(1)
    texts = [" ".join(rng.choices(OTHERS, k=rng.randint(0, 6))) for _ in range(150)]
    texts += list(map(unpunctuated, texts))
    model = icodle.load()
    outputs, served, analyses = model.predict(texts), saved_model(texts), model.analyze_many(texts)
    for row, analysis in enumerate(analyses):
        assert analysis.flagged == (
            any(s.flagged for s in analysis.sentences) and not analysis.risk
        )
        assert (analysis.label or "", analysis.risk) == (
            outputs["label"][row],
            outputs["risk"][row],
        )
        assert analysis.score == pytest.approx(outputs["score"][row], abs=1e-5)
    assert served["label"].numpy().astype(str).tolist() == outputs["label"].tolist()
    for name in "score", "probabilities", "flagged", "risk", "readable":
        np.testing.assert_allclose(served[name], outputs[name], atol=1e-4, err_msg=name)


@pytest.fixture(scope="module")
def bundled():
    return icodle.load()


@given(untidy=UNTIDY_TEXTS)
@example(untidy=[*PIECES, "".join(PIECES), *(f"I always fail{piece}at it" for piece in PIECES)])
def test_the_saved_models_sentences_are_analyzes(loaded, bundled, untidy):
    assert_sentences_are_analyzes(sentences_of(loaded, untidy), bundled, untidy)
