import json
import os
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.text.rules import PLAIN_MARKS, token_rules
from icodle.text.vocabulary import (
    RESERVED,
    UNKNOWN_MARK,
    UNKNOWN_WORD,
    Vocabulary,
    is_word,
    shared_terms,
)

PIECES = ["don", "DON", "'t", "’T", "t", "i", "I", "'m", "won", "can", "it", "'s", "you", "re"]
PIECES += ["É", "e\u0301", "İ", "ß", "Σ", "ΟΔΟΣ", "â€™", "â€", "😀", "👍🏽", "日本", "3", "_", "-"]
PIECES += [" ", "\n", "\r", "\0", "\x1c", "\x85", "\xa0", "\u2028", "\u200d", "..", "!?", "<word>"]
PIECES += [*PLAIN_MARKS, "<padding>", "eightish", "eightishly", "dooo", "NNNOTT", "zzz"]
TEXTS = st.lists(
    st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=["Cs", "Cn"])).map("".join),
    max_size=6,
)
OPTIONS = [{}, {"lowercase": False}, {"keep_punctuation": False, "expand_contractions": False}]


def unstretched(token):
    return re.sub(r"([a-z])\1+", r"\1", token) if re.search(r"([a-z])\1\1", token) else token


@cache
def twins(position):
    import tensorflow as tf

    from icodle.export.word_ids import WordIds, apply_rules

    rules = token_rules(**OPTIONS[position])
    vocabulary = Vocabulary(rules, ["do", "not", "i", "I", "am", "e", "t", "😀", "…", "οδοσ"])
    ids = WordIds(vocabulary)
    graph = tf.function(
        lambda texts: (apply_rules(texts, rules), ids(texts)),
        input_signature=[tf.TensorSpec([None], tf.string)],
        autograph=False,
    )
    return vocabulary, lambda texts: [
        each.to_list() for each in graph(tf.constant(texts, "string"))
    ]


@pytest.mark.parametrize("position", range(len(OPTIONS)))
@given(texts=TEXTS)
def test_python_the_vocabulary_and_the_graph_agree(position, texts):
    vocabulary, graph = twins(position)
    tokens = vocabulary.rules.tokenize(texts)
    known = {word: number for number, word in enumerate(vocabulary.words)}
    ids = [
        [
            known.get(unstretched(token), UNKNOWN_WORD if is_word(token) else UNKNOWN_MARK)
            for token in each
        ]
        for each in tokens
    ]
    assert [each.tolist() for each in vocabulary.encode(texts)] == ids
    assert graph(texts) == [[[token.encode() for token in each] for each in tokens], ids]


@pytest.mark.parametrize(
    ("spellings", "tokens"),
    [
        (["don’t", "DON'T", "dont", "donâ€™t"], ["do", "not"]),
        (["I'm", "im", "I’M"], ["i", "am"]),
        (["CAFÉ", "café", "cafe\u0301"], ["cafe"]),
        (["no👍", "no 👍🏽"], ["no", "👍"]),
        (["why?!?", "why\xa0?"], ["why", "?"]),
    ],
)
def test_spellings_of_one_thing_give_the_same_tokens(spellings, tokens):
    assert token_rules().tokenize(spellings) == [tokens] * len(spellings)


def test_each_rule_can_be_turned_off():
    rules = token_rules(lowercase=False, expand_contractions=False, keep_punctuation=False)
    assert rules.tokenize(["I don't, Sam!"]) == [["I", "dont", "Sam"]]


def test_a_stretched_word_is_the_commonest_word_that_it_could_be():
    vocabulary = Vocabulary(token_rules(), ["good", "god", "kill", "die"])
    stretched, plain = vocabulary.encode(["goooood kiiiillll dieee god", "good kill die god"])
    assert stretched.tolist() == plain.tolist()


def test_half_a_surrogate_pair_is_an_unknown_mark():
    [ids] = Vocabulary(token_rules(), []).encode(["\ud83d"])
    assert ids.tolist() == [UNKNOWN_MARK]


def test_ids_hold_over_many_words_and_many_texts():
    vocabulary = Vocabulary(token_rules(), [f"w{number}" for number in range(70_000)])
    rows = np.random.default_rng(0).integers(70_000, size=(9_000, 8))
    found = vocabulary.encode([" ".join(f"w{number}" for number in row) for row in rows])
    assert np.array_equal(list(found), rows + len(RESERVED))


def test_a_term_counts_once_for_each_writer():
    documents = [["ottoline", "sad"], ["ottoline"], ["ottoline"], ["sad"]]
    assert shared_terms(documents, ["a", "a", "a", "b"], 2) == ["sad"]


def test_a_vocabulary_is_saved_and_loaded_under_an_ascii_locale(tmp_path):
    code = f"""
from pathlib import Path
from icodle.text.vocabulary import Vocabulary
from icodle.text.rules import token_rules
Vocabulary(token_rules(), [{"жук"!a}]).save(Path())
print([ids.tolist() for ids in Vocabulary.load(Path()).encode([{"ЖУК"!a}])])
"""
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=ascii_only)
    assert json.loads(printed) == [[3]]
