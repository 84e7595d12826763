import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.embeddings.vectors import Vectors


def numbered(words):
    return Vectors(words, np.arange(1.0, len(words) + 1)[:, None])


def test_lookup_prefers_the_exact_spelling_and_then_the_most_frequent_casing():
    vectors = numbered(["US", "Monday", "MONDAY", "us", "us"])
    matrix, found = vectors.lookup(["us", "monday", "MONDAY", "Us", "friday"])
    assert matrix.dtype == np.float32
    assert matrix[:, 0].tolist() == [4, 2, 3, 1, 0]
    assert found.tolist() == [True, True, True, True, False]


def test_words_with_the_same_hash_are_told_apart():
    assert numbered(["plumless"]).rows(["buckeroo", "plumless"]).tolist() == [-1, 0]


@given(*[st.lists(st.text("aAéÉ", max_size=2))] * 2)
def test_lookup_agrees_with_a_plain_search(words, wanted):
    lowered = [word.lower() for word in words]
    expected = [
        words.index(w) if w in words else lowered.index(w.lower()) if w.lower() in lowered else -1
        for w in wanted
    ]
    assert (numbered(words).lookup(wanted)[0][:, 0] - 1).tolist() == expected


def test_nearest_words_go_by_angle_and_leave_out_the_word():
    matrix = np.array([[1, 0], [9, 9], [0.1, 0], [0, 0]])
    vectors = Vectors(["Sad", "long", "close", "zero"], matrix)
    assert vectors.nearest("sad", 2) == [("close", 1), ("long", pytest.approx(0.5**0.5))]
    assert vectors.nearest("unknown", 2) == []
