import random

import numpy as np
import pytest

from icodle.embeddings.cbow import train_cbow


def test_words_of_one_topic_end_up_together():
    topics = [[f"{topic}{n}" for n in range(30)] for topic in "ab"]
    choose = random.Random(0).choices
    sentences = [choose(topic, k=8) for topic in topics * 200]
    vectors = train_cbow(sentences, width=8, seed=0, min_count=1)
    assert {word[0] for word, _ in vectors.nearest("a0", 20)} == {"a"}


def test_another_seed_gives_other_vectors():
    first, second = (train_cbow([["a", "b"]], width=4, seed=s, min_count=1) for s in (0, -1))
    assert not np.array_equal(first.matrix, second.matrix)


@pytest.mark.parametrize(
    ("sentences", "words"), [([], []), ([[]], []), ([["a"]], []), ([["a", "b", "a"]], ["a"])]
)
def test_tiny_input_gives_only_the_words_that_are_common_enough(sentences, words):
    vectors = train_cbow(sentences, width=4, seed=0, min_count=2)
    matrix, found = vectors.lookup(["a"])
    assert list(vectors.words) == words
    assert matrix.shape == (1, 4)
    assert found.tolist() == [bool(words)]
