"""The SavedModel must read a text exactly as Python does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_models import TEXTS

from icodle.inference.reader import bundled_reader

PIECES = [
    *TEXTS,
    "i want to die",
    "dieee",
    "𝗸𝗶𝗹𝗹",
    "Ⓘ",
    "ᴅɪᴇ",
    "<p>",
    "</B>",
    "<br/>",
    "&#39;",
    "<3",
]
PIECES += ["15/03/2024, 21:15 - Ann Lee: ", "[9:05 PM] bo: ", "é" * 70, "x" * 150, "and so " * 70]
PIECES += [*' \n\r\t\0\x0c\x1c\x85\xa0\u200d\u2028\u2029.!?"😀', "\r\n", "\n\n", "Dr. ", "1. "]
UNTIDY = st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=["Cs", "Cn"]))


@pytest.fixture(scope="module")
def graph():
    import tensorflow as tf

    from icodle.export.graph_reader import GraphReader

    reader, signature = GraphReader(bundled_reader()), [tf.TensorSpec([None], tf.string)]
    function = tf.function(lambda texts: reader(texts), signature, autograph=False)
    return lambda texts: function(tf.constant(texts))


def assert_read_alike(graph, texts):
    (found, findings, clean), reading = graph(texts), bundled_reader().read(texts)
    assert clean.numpy() == reading.clean_sentences.data
    for ours, theirs in zip(found, reading.sentences, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_allclose(findings, reading.findings, atol=1e-3)


@given(texts=st.lists(UNTIDY.map("".join), min_size=1, max_size=4))
def test_untidy_texts_are_read_alike(graph, texts):
    assert_read_alike(graph, texts)


def test_a_text_of_many_windows_is_read_alike(graph):
    assert_read_alike(graph, [" ".join(TEXTS * 400).replace(".", "")])
