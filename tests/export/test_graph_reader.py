"""The SavedModel must read a text exactly as Python does."""

import numpy as np
import pytest
from hypothesis import given
from small_models import TEXTS
from untidy import UNTIDY_TEXTS

from icodle.inference.reader import bundled_reader


@pytest.fixture(scope="module")
def graph():
    import tensorflow as tf

    from icodle.export.graph_reader import GraphReader

    reader = GraphReader(bundled_reader())
    return lambda texts: reader.read(tf.constant(texts))


def assert_read_alike(graph, texts):
    found, reading = graph(texts), bundled_reader().read(texts)
    assert found.clean.numpy() == reading.clean_sentences.data
    for ours, theirs in zip(found.sentences, reading.sentences, strict=True):
        np.testing.assert_array_equal(ours, theirs)
    np.testing.assert_allclose(found.findings, reading.findings, atol=1e-3)
    np.testing.assert_array_equal(found.spans, reading.spans())
    assert found.ids.to_list() == [row.tolist() for row in reading.clean_sentences.ids]


@given(texts=UNTIDY_TEXTS)
def test_untidy_texts_are_read_alike(graph, texts):
    assert_read_alike(graph, texts)


def test_a_text_of_many_windows_is_read_alike(graph):
    assert_read_alike(graph, [" ".join(TEXTS * 400).replace(".", "")])


@pytest.mark.parametrize("broken", [b"\xff", b"\xe2\x80", b"\xc0\xaf", b"\x80\x80"])
def test_a_text_that_is_not_utf8_does_not_move_the_offsets_of_the_next(graph, broken):
    starts, ends = graph([b"We ate. " + broken, b"<b>I won.</b>"]).spans
    assert (starts[-1], ends[-1]) == (3, 9)
