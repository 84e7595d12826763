import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_models import TEXTS

import icodle
from icodle.data import corpus
from icodle.errors import IcodleError
from icodle.scoring import ANY

CALM = "We had soup for lunch and then walked to the shop for some bread. "


@pytest.fixture(scope="module")
def bundled():
    return icodle.load()


@given(text=st.lists(st.sampled_from([*TEXTS, " ", "\n", "😀"]) | st.text(max_size=4)).map("".join))
def test_an_analysis_indexes_the_text_and_agrees_with_judge(bundled, text):
    analysis = bundled.analyze(text, explain=True)
    for sentence in analysis.sentences:
        for part in sentence, *(sentence.words or ()):
            assert text[part.start : part.end] == part.text
    assert analysis.score == pytest.approx(bundled.judge([text])["score"][0], abs=0.05)
    assert not (analysis.risk and (analysis.flagged or analysis.label))


def test_one_sentence_is_enough_to_flag_a_long_text(bundled):
    analysis = bundled.analyze(CALM * 10 + "I'm a loser.")
    assert (analysis.label, analysis.sentences[-1].label) == ("labeling", "labeling")


@pytest.mark.parametrize("padding", ["", CALM * 10])
def test_risk_in_one_sentence_marks_the_whole_text(bundled, padding):
    analysis = bundled.analyze(padding + "I'm a loser. I want to die.")
    assert (analysis.risk, analysis.flagged, analysis.label) == (True, False, None)
    assert analysis.sentences[-1].risk


@pytest.mark.parametrize("text", ["Ich bin immer ein völliger Versager.", "Я всегда всё порчу."])
def test_another_language_is_unreadable_and_not_flagged(bundled, text):
    analysis = bundled.analyze(text)
    assert (analysis.readable, analysis.flagged) == (False, False)


def test_analyze_many_streams_and_agrees_with_analyze(bundled):
    def endless():
        while True:
            yield from enumerate(["", *TEXTS])

    for (number, text), analysis in zip(
        enumerate(["", *TEXTS]), bundled.analyze_many(endless()), strict=False
    ):
        assert analysis.id == number
        assert analysis.score == pytest.approx(bundled.analyze(text).score, abs=1e-4)


@pytest.mark.parametrize(
    ("texts", "message"),
    [("one text", "in a list"), ([None], "NoneType"), (["a" * 10**7], "limit")],
    ids=["str", "None", "long"],
)
def test_a_wrong_input_is_named(bundled, texts, message):
    with pytest.raises(IcodleError, match=message):
        bundled.predict(texts)


@pytest.mark.parametrize("kind", ["bundled", "lstm", "logistic"])
def test_removing_the_explaining_words_lowers_the_score_more_than_removing_others(trained, kind):
    model = icodle.load(None if kind == "bundled" else trained(kind)[1])
    texts = TEXTS[:15]
    if kind == "bundled":
        texts = [item.text for item in corpus.items("dev") if item.labels][:60]
    rng, without_best, without_others = np.random.default_rng(0), [], []
    for text in texts:
        shown = {word.text for word in model.explain(text)[:2]}
        words = text.split()
        best = {n for n, word in enumerate(words) if word.strip(".,!?") in shown}
        others = set(rng.permutation(sorted(set(range(len(words))) - best))[: len(best)])
        for kept, removed in (without_best, best), (without_others, others):
            kept.append(" ".join(word for n, word in enumerate(words) if n not in removed))
    whole, lowered, other = (
        model.logits(each)[:, ANY].mean() for each in (texts, without_best, without_others)
    )
    assert whole - lowered > 2 * max(whole - other, 0)


def test_a_long_text_is_explained_from_its_telling_passage(trained):
    text = "The bus came at six. " * 192 + "I'm a loser. I am such an idiot."
    words = icodle.load(trained("logistic")[1]).explain(text)
    assert words
    assert all(word.start > len(text) - 400 for word in words)


def test_texts_of_many_blocks_keep_their_order_and_their_scores():
    model, texts = icodle.load("fast"), ["We had soup. " * 4_000, "I always fail.", "It rained."]
    np.testing.assert_allclose(
        model.predict(texts * 9)["score"], np.tile(model.predict(texts)["score"], 9), atol=1e-5
    )
