from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icodle.errors import IcodleError
from icodle.experiments.parsing import parse

PIECES = ["a", ": ", "\n", "  ", "- ", "? ", "[", "]", "{", "}", ",", '"', "&a ", "*a", "<<", "1"]
PIECES += ["!!bool ", "!!int ", "!!set ", "!!omap ", "!!timestamp ", "%YAML 1.9\n", "---\n"]


def test_no_break_spaces_from_a_web_page_are_spaces():
    assert parse("data:\n\xa0 train:\xa0a\xa0b", "a")[0] == {"data": {"train": "a\xa0b"}}


def test_a_windows_path_in_double_quotes_is_explained():
    with pytest.raises(IcodleError, match=r"line 1: .* Windows path"):
        parse(r'train: "C:\Users\ann\a.csv"', "a")


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_text_is_parsed_or_refused(text):
    with suppress(IcodleError):
        parse(text, "a")
