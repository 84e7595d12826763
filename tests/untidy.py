"""Untidy texts, and what the SavedModel's `sentences` must give for any."""

import numpy as np
from hypothesis import strategies as st
from small_models import TEXTS

PIECES = [*TEXTS, "i want to die", "dieee", "𝗸𝗶𝗹𝗹", "Ⓘ", "ᴅɪᴇ", "👩‍👩‍👧", "👍🏽", "İΣ", "<3"]
PIECES += ["<p>", "</B>", "<br/>", '<a href="é">', "&#39;", "&amp;", "&am<b>p;", "&nbsp;"]
PIECES += ["15/03/2024, 21:15 - Ann Lee: ", "\n[9:05 PM] Zoë: ", "é" * 70, "x" * 150]
PIECES += [*' \n\r\t\0\x01\x0c\x1c\x85\xa0\u200d\u2028\u2029\ufeff.!?"😀', "\r\n", "\n\n"]
PIECES += ["Dr. ", "1. ", "and so " * 70]
_PIECE = st.sampled_from(PIECES) | st.characters(exclude_categories=["Cs", "Cn"])
UNTIDY_TEXTS = st.lists(st.lists(_PIECE).map("".join), min_size=1, max_size=4)
_PADDING = {"start": 0, "end": 0, "score": 0, "flagged": False, "label": "", "risk": False}


def assert_sentences_are_analyzes(outputs, model, texts):
    each = [analysis.sentences for analysis in model.analyze_many(texts)]
    counts = list(map(len, each))
    assert outputs.keys() == {"count", *_PADDING}
    assert np.array(outputs["count"]).tolist() == counts
    for name, padding in _PADDING.items():
        expected = [
            [getattr(sentence, name) or padding for sentence in sentences]
            + [padding] * (max(counts) - len(sentences))
            for sentences in each
        ]
        found = np.array(outputs[name])
        if name == "score":
            np.testing.assert_allclose(found, expected, atol=1e-4)
        else:
            assert found.astype(type(padding)).tolist() == expected, name


def sentences_of(saved_model, texts):
    import tensorflow as tf

    return saved_model.signatures["sentences"](text=tf.constant(texts))
