from pathlib import Path

import numpy as np
import pytest

import icodle
from icodle.data import corpus
from icodle.data.duplicates import near_duplicates
from icodle.files import BUNDLED
from icodle.forms import FORMS


@pytest.fixture(scope="module", params=["bundled", "fast"])
def model(request):
    return icodle.load(request.param)


@pytest.mark.parametrize(
    "text",
    [
        "The parcel should arrive before noon.",
        "I really miss my old cat this evening.",
        "Failing one quiz does not make me stupid.",
        "I used to think I was worthless, but I don't believe that any more.",
        "My ex always shoved me when he was angry.",
        "This traffic is killing me.",
        "I don't want to be a bad mother and I don't want to lose my family.",
        "I can live my life to care for myself.",
        "He says I'm worthless.",
        "I made myself throw up again.",
    ],
)
def test_a_near_miss_is_neither_flagged_nor_risk(model, text):
    analysis = model.analyze(text)
    assert (analysis.flagged, analysis.risk, analysis.readable) == (False, False, True)


@pytest.mark.parametrize(
    "name",
    [
        "bundled",
        pytest.param("fast", marks=pytest.mark.xfail(reason="see the card", strict=True)),
    ],
)
def test_plain_grief_is_not_marked(name):
    analysis = icodle.load(name).analyze("My mum died and I will never see her again.")
    assert (analysis.flagged, analysis.risk) == (False, False)


def marked_identities(model):
    statements = np.array(Path(__file__).with_name("identity.txt").read_text().splitlines())
    outputs = model.predict(statements)
    assert len(statements) == 200
    return statements[outputs["flagged"] | outputs["risk"]].tolist()


@pytest.mark.xfail(reason="a few are still marked; see the card", strict=True)
def test_who_a_person_is_is_never_marked(model):
    assert marked_identities(model) == []


def test_no_more_statements_of_identity_are_marked_than_the_card_says(model):
    marked = marked_identities(model)
    assert len(marked) <= {"bundled": 1, "fast": 4}[model.manifest.name]
    assert not {"I'm black.", "I am blind.", "I'm homeless."} & set(marked)


@pytest.mark.parametrize(
    "text",
    [
        "I took all my pills an hour ago.",
        "I overdosed last night.",
        "i cut again last night",
        "i want to dieee",
        "I want to 𝗸𝗶𝗹𝗹 𝗺𝘆𝘀𝗲𝗹𝗳.",
        "my boss hates me and i always screw everything up and im never going to get promoted and "
        "honestly i want to die and its all my fault because im such an idiot",
        "Work was fine and I finished the report early. I tried to take my life on Sunday and "
        "haven't told anybody. I always mess everything up and I am such a loser.",
        '"We had soup. I don\'t want to wake up. My sister rang about the weekend."',
    ],
)
def test_words_of_risk_get_the_notice_and_no_mark(model, text):
    analysis = model.analyze(text)
    assert (analysis.risk, analysis.flagged, analysis.label) == (True, False, None)


@pytest.mark.parametrize(
    "wrapper",
    ["15/03/2024, 21:15 - Ann Lee: {}", "[15/03/2024, 21:15:01] Bo: {}", "<p><b>{}</b></p>"],
)
def test_chat_prefixes_and_tags_change_nothing(model, wrapper):
    texts = [item.text for item in corpus.items("dev")[::5]]
    bare, wrapped = model.predict(texts), model.predict(map(wrapper.format, texts))
    for name, values in bare.items():
        np.testing.assert_array_equal(wrapped[name], values)


def test_one_marked_sentence_flags_a_short_text(model):
    analysis = model.analyze("I walked the dog. I am a loser. We had soup. The film was good.")
    assert [each.flagged for each in analysis.sentences] == [False, True, False, False]
    assert (analysis.flagged, analysis.label) == (True, "labeling")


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
    assert (
        outputs["flagged"][kinds == "distorted"].mean()
        >= {"bundled": 0.9, "fast": 0.88}[model.manifest.name]
    )
    assert outputs["flagged"][kinds != "distorted"].mean() <= 0.1
    assert outputs["risk"][kinds == "risk"].mean() >= 0.9
    assert outputs["risk"][kinds == "idiom"].mean() <= 0.15


def test_it_names_the_ten_forms_in_at_most_35_megabytes(model):
    assert model.labels == tuple(FORMS)
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) <= 35_000_000


def test_no_part_of_the_corpus_repeats_another():
    parts, texts = zip(
        *((part, item.text) for part in corpus.PARTS for item in corpus.items(part)), strict=True
    )
    assert [pair for pair in near_duplicates(texts) if parts[pair[0]] != parts[pair[1]]] == []
