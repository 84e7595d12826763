import re

import pytest

from icodle.forms import FORMS
from icodle.web.examples import similar

PAINFUL = re.compile(r"hit me|assault|abus|died|death|funeral|miscarr|grie[fv]")


@pytest.mark.parametrize("label", FORMS)
def test_every_form_has_an_answered_example(label):
    example = similar("😀", label)
    assert example.labels[0] == label
    assert example.response


def test_the_example_is_about_the_same_thing():
    assert "exam" in similar("I know I'll fail the exam.", "jumping_to_conclusions").text


@pytest.mark.parametrize(
    "text",
    [
        "I was embarrassed because I went to that party.",
        "He wouldn't sulk if I didn't wind him up.",
        "My phone died, and I'm guilty for not knocking that day.",
        "The mix-up happened because I kept working.",
        "I feel guilty for laughing, so it's a betrayal.",
        "I cried today, so I've made no progress at all.",
        "It hit me that the wedding was just as she wanted, but for the misprint.",
    ],
)
def test_no_example_is_the_first_to_bring_up_a_painful_topic(text):
    for label in FORMS:
        example = similar(text, label)
        assert not (example and PAINFUL.search(f"{example.text} {example.response}"))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I was assaulted because I went to the party.", "assault"),
        ("He wouldn't hit me if I didn't wind him up so much.", "hit"),
        ("The miscarriage happened because of me.", "miscarr"),
    ],
)
def test_a_topic_that_the_person_raised_may_be_answered(text, word):
    assert word in similar(text, "personalization").text


def test_someone_who_is_being_hurt_gets_no_everyday_example():
    assert similar("It's my fault that they threaten me.", "personalization") is None
    assert similar("It's my fault.", "personalization", "He hits me. It's my fault.") is None


def test_a_grieving_person_is_not_answered_with_a_dead_plant():
    example = similar("Mum died. Anything I look after goes the same way.", "overgeneralization")
    assert not (example and "fern" in example.text)
