import json
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle import arrays
from icodle.inference import reader
from icodle.text.chunks import LONGEST_CHUNK, join
from icodle.text.sentences import GAP, LONGEST_SENTENCE, find_sentences, is_short


def split_sentences(text):
    return reader.split_sentences([text])[0]


def sentence_spans(text):
    spans = zip(*reader.bundled_reader().read([text]).spans(), strict=True)
    return [(start, end) for start, end in spans if end]


@pytest.mark.parametrize(
    "marked",
    [
        "i failed.|nobody cares",
        "Nobody likes me. |I can't. |I was ill. |It's not ok. |i said no. |so do i. |why",
        "why me?? |i hate this!! |ok",
        "Nobody likes me.\xa0|It hurts.",
        "I am sad 😢 |Nobody cares",
        "😀 I won. |😀 Then I lost.",
        "i failed\n|nobody cares\r\n|so tired",
        "I failed the test again today\n|Nobody ever wants to talk to me.",
        "Today:\n|- I failed\n|- I lost\n|• I cried.",
        "1. I failed\n|2. I lost",
        "# Monday\n|it rained.",
        "Dr. Lee came at 3 p.m. today",
        "I live at no. 5 with Mr. Lee.",
        "we had soup for lunch |i hate myself |my sister called in the afternoon",
        "I stayed up 'til two. |I slept. |It is my parents' anniversary.",
        "Slow start :( |We had soup. |The cat came home :)",
        "milk\n|so tired\n|I called the bank",
        "See example.com or notes.txt for more.",
    ],
)
def test_text_is_split_where_a_reader_would(marked):
    assert split_sentences(marked.replace("|", "")) == [s.strip() for s in marked.split("|")]


@pytest.mark.parametrize("width", [30, 40, 60, 72, 80])
def test_a_hard_wrapped_paragraph_is_one_sentence(width):
    text = textwrap.fill(
        "We walked " + "along the river and past the old mill " * 6 + "home.", width
    )
    assert split_sentences(text) == [text]


PIECES = [*"aI1 .!?…\"'(\n\r\t\0\x1c\x85\u2028\xa0\ud800😀。", "me. ", "Dr. ", "\n\n", "1. ", "The"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text())
def test_spans_are_in_order_and_drop_only_white_space(text):
    end = 0
    for start, stop in sentence_spans(text):
        assert end <= start < stop
        assert is_blank(text[end:start])
        assert text[start:stop] == text[start:stop].strip()
        end = stop
    assert is_blank(text[end:])


def is_blank(text):
    return all(each.isspace() or each < " " or each == "\x7f" for each in text)


@given(st.lists(st.lists(st.sampled_from([*PIECES, "i want to die "])).map("".join), min_size=1))
def test_a_text_is_read_the_same_beside_any_others(texts):
    read = reader.bundled_reader()
    assert reader.split_sentences(texts) == list(map(split_sentences, texts))
    alone = [read.findings([text]).risk[0] for text in texts]
    assert read.findings(texts).risk == pytest.approx(alone, abs=1e-3)


@pytest.mark.parametrize(
    ("text", "written", "clean"),
    [
        (
            "<p>I <b>won</b>.</p><P class='x'>😀 Fine",
            ["I <b>won</b>.", "😀 Fine"],
            ["I won.", "😀 Fine"],
        ),
        ("He said &quot;don&#39;t&quot;", None, ['He said "don\'t"']),
        ("𝐈 𝘢𝘮 ｓｏ ⓣⓘⓡⓔⓓ ᴛᴏᴅᴀʏ", None, ["I am so tired today"]),
        ("I <3 it if a<b and c>d", None, ["I <3 it if a<b and c>d"]),
        ("1/3/24, 9:15 pm - Ann Lee: hi\r\n[1/3/24, 21:16:05] bo: we ate", ["hi", "we ate"], None),
        ("1/3/24, 21:15 - so tired of it: all", ["so tired of it: all"], None),
    ],
)
def test_a_scorer_gets_the_words_that_a_reader_sees(text, written, clean):
    assert split_sentences(text) == (written or [text])
    assert list(reader.bundled_reader().read([text]).clean_sentences) == (clean or written)


@pytest.mark.parametrize("unit", ["word ", "1. 2. 3. ", "a"])
def test_a_megabyte_is_read_to_its_end(unit):
    text = unit * (2**20 // len(unit))
    assert sentence_spans(text)[-1][1] == len(text.rstrip())


def test_short_means_up_to_64_words():
    assert is_short("word " * 64) and not is_short("word " * 65)


def test_the_golden_rules(shared):
    lines = (shared / "formats/sentences/golden_rules.jsonl").read_text("utf-8").splitlines()
    passed = [
        [*map(str.split, split_sentences(case["text"]))] == [*map(str.split, case["sentences"])]
        for case in map(json.loads, lines)
    ]
    assert sum(passed) >= 42


def test_a_long_paragraph_is_split_as_a_short_one_is():
    sentences = ["Dr. Lee came at 3 p.m. today.", "I was late.", "Was it my fault?"] * 1_000
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("unit", ["so sad ", "“", "a"])
def test_no_sentence_is_longer_than_the_limit_and_none_is_lost(unit):
    pieces = split_sentences(unit * 25_000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE * (len(unit) if " " in unit else LONGEST_CHUNK)
    assert "".join(pieces).replace(" ", "") == unit.replace(" ", "") * 25_000


def test_a_leading_chunk_with_no_token_hides_no_sentence_end():
    data = join(["\ufeff\nok then"], GAP).encode()
    chunks, ids, _ = reader.tokenize(reader.bundled_reader().vocabulary, data)
    end_logits = np.array([1.0] + [-5.0] * (len(ids) - 1), np.float32)
    assert find_sentences(arrays, chunks, end_logits, 0).counts.tolist() == [2]
