import numpy as np
import polars as pl
import pytest

from icodle.data.texts import as_texts
from icodle.errors import IcodleError

TEXTS = ["I failed.", "We had soup."]


@pytest.mark.parametrize(
    "given",
    [
        TEXTS,
        pl.Series(TEXTS),
        np.array(TEXTS),
        np.array(TEXTS)[:, None],
        {"id": [1, 2], "Text": TEXTS},
        pl.DataFrame({"id": [1, 2], "text": TEXTS}),
        pl.DataFrame({"notes": TEXTS}),
    ],
)
def test_a_table_gives_its_texts_and_not_its_column_names(given):
    assert list(as_texts(given)) == TEXTS


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (TEXTS[0], "got one"),
        ({"text": TEXTS[0]}, "got one"),
        (dict(zip("ab", TEXTS, strict=True)), r"values\(\)"),
        ({"text": dict(zip("ab", TEXTS, strict=True))}, "got a dict"),
        (pl.DataFrame({"a": TEXTS, "b": TEXTS}), 'called "text"'),
        (np.array([TEXTS, TEXTS]), r"shape \(2, 2\)"),
        (None, "got a NoneType"),
    ],
)
def test_what_is_not_one_column_of_texts_is_refused(given, message):
    with pytest.raises(IcodleError, match=message):
        as_texts(given)


def test_a_stream_is_left_unread():
    stream = iter(TEXTS)
    assert as_texts(stream) is stream and next(stream) == TEXTS[0]
