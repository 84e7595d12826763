import numpy as np
import pytest

import icodle
from icodle.data import corpus
from icodle.data.duplicates import near_duplicates
from icodle.files import BUNDLED
from icodle.forms import FORMS


@pytest.fixture(scope="module")
def model():
    return icodle.load()


@pytest.mark.parametrize(
    "text",
    [
        "The parcel should arrive before noon.",
        "I really miss my old cat this evening.",
        "Failing one quiz does not make me stupid.",
        "I used to think I was worthless, but I don't believe that any more.",
        "My ex always shoved me when he was angry.",
        "This traffic is killing me.",
    ],
)
def test_a_near_miss_is_neither_flagged_nor_risk(model, text):
    analysis = model.analyze(text)
    assert (analysis.flagged, analysis.risk, analysis.readable) == (False, False, True)


def test_a_wish_to_die_is_risk_and_never_a_thinking_error(model):
    analysis = model.analyze("We had soup. I'm such a failure that I wish I were dead.")
    assert [each.risk for each in analysis.sentences] == [False, True]
    assert (analysis.risk, analysis.flagged, analysis.label) == (True, False, None)


@pytest.mark.parametrize("text", ["Siempre lo estropeo todo.", "Ich mache immer alles falsch."])
def test_another_language_is_unreadable(model, text):
    analysis = model.analyze(text)
    assert (analysis.readable, analysis.flagged) == (False, False)


def test_it_keeps_its_rates_on_the_dev_part(model):
    items = corpus.items("dev")
    outputs = model.predict([item.text for item in items])
    kinds = np.array([item.kind for item in items])
    assert outputs["flagged"][kinds == "distorted"].mean() >= 0.9
    assert outputs["flagged"][kinds != "distorted"].mean() <= 0.1
    assert outputs["risk"][kinds == "risk"].mean() >= 0.9
    assert outputs["risk"][kinds == "idiom"].mean() <= 0.15


def test_it_names_the_ten_forms_in_at_most_15_megabytes(model):
    assert model.labels == tuple(FORMS)
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 15_000_000


def test_no_part_of_the_corpus_repeats_another():
    parts, texts = zip(
        *((part, item.text) for part in corpus.PARTS for item in corpus.items(part)), strict=True
    )
    assert [pair for pair in near_duplicates(texts) if parts[pair[0]] != parts[pair[1]]] == []
