import numpy as np
import pytest

from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.models.holographic.lexical import Lexical, bind, measure
from icodle.models.holographic.settings import HolographicSettings

LISTS = HolographicSettings().word_lists()
POSTS = ["I'm always so SAD.", "The bus came", "No one helps me, and I worry", "Nothing", "Hm, my"]


def test_features_are_shares_of_the_words_and_their_count():
    expected = [[1 / 5, 1 / 5, 1 / 5, 5], [0, 0, 0, 3], [2 / 7, 1 / 7, 1 / 7, 7], [0, 0, 0, 0]]
    np.testing.assert_allclose(measure([*POSTS[:3], ""], LISTS), expected)


def test_entries_match_whole_words_in_any_spelling():
    lists = {"a": ("Can’t", "sad"), "b": ("*", "(")}
    assert measure(["cannot saddle up"], lists).tolist() == [[1 / 4, 0, 4]]


def test_binding_is_circular_convolution():
    role, filler = np.random.default_rng(0).normal(size=(2, 7))
    direct = [sum(role[k] * filler[(j - k) % 7] for k in range(7)) for j in range(7)]
    np.testing.assert_allclose(bind(role, filler), direct)


def test_the_holographic_vector_holds_the_four_features_and_no_more():
    plain = Lexical.fit(POSTS, LISTS, None).transform(POSTS)
    bound = Lexical.fit(POSTS, LISTS, 256).transform(POSTS)
    assert (plain.shape[1], bound.shape[1], np.linalg.matrix_rank(bound)) == (4, 256, 4)
    np.testing.assert_allclose(bound @ np.linalg.lstsq(bound, plain)[0], plain, atol=1e-9)


def test_a_word_list_is_replaced_by_a_file_beside_the_experiment(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text("data: {train: corpus}\nmodel: {type: holographic, absolutist: own.txt}")
    with pytest.raises(IcodleError, match=r"line 2: model.absolutist: .*'own.txt'"):
        read_plan(path)
    (tmp_path / "own.txt").write_text("sure*\r\n\r\nno way, período\r\n", encoding="utf-16")
    lists = read_plan(path).experiment.model.word_lists()
    assert lists == LISTS | {"absolutist": ("sure*", "no way", "período")}
