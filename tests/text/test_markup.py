import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.text.markup import plain_text


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("See [**this** page](https://a.org/b_(c)) now", "See this page now"),
        ("At https://a.org/?q=1 or WWW.b.org today", "At or today"),
        (
            "# Title\n> quoted\n* one\n- two\n---\n~~gone~~ `x` _so_",
            "Title quoted one two gone x so",
        ),
        ('<p class="a">One<br/>two</p>', "One two"),
        ("this &amp;amp; that&amp;#x200B; &lt;3", "this & that <3"),
        ("I canâ€™t sleep", "I can't sleep"),
    ],
)
def test_markup_goes_and_words_stay(post, expected):
    assert plain_text(post) == expected


@pytest.mark.parametrize("post", ["a<b and c>d", "f*ck my_life", "-5 today [sigh] (really)"])
def test_what_only_looks_like_markup_stays(post):
    assert plain_text(post) == post


@given(st.lists(st.from_regex(r"[a-z]{1,8}", fullmatch=True), max_size=8))
def test_marked_words_read_as_plain_ones(words):
    marked = "\n".join(f"> **[{word}](http://a.org)**" for word in words)
    assert plain_text(marked) == " ".join(words)
