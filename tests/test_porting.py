"""docs/porting.md says all that a port needs, and its files are today's."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from port import Port
from untidy import UNTIDY_TEXTS

import icodle
from icodle.files import BUNDLED, write_json

HOME = Path(__file__).parents[1] / "docs" / "porting"
REMAKE = runpy.run_path(str(HOME / "remake.py"))
STALE = "Run `python docs/porting/remake.py`."


def cases(folder):
    return list(map(json.loads, (folder / "expected.jsonl").read_text().splitlines()))


def assert_within(found, expected, path=""):
    """`expected` may have further keys."""
    if isinstance(found, dict):
        for key, value in found.items():
            assert_within(value, expected[key], f"{path}/{key}")
    elif isinstance(found, list):
        assert len(found) == len(expected), path
        for ours, theirs in zip(found, expected, strict=True):
            assert_within(ours, theirs, path)
    elif isinstance(found, float):
        assert found == pytest.approx(expected, abs=1e-3 if "logits" in path else 1e-4), path
    else:
        assert found == expected, path


def port(folder, **options):
    return Port(folder, BUNDLED / "reader", HOME / "cleaning.json", **options)


def test_the_files_are_those_of_todays_bundled_model(tmp_path):
    REMAKE["write"](icodle.load(), tmp_path)
    assert (tmp_path / "cleaning.json").read_text() == (HOME / "cleaning.json").read_text(), STALE
    assert_within(cases(tmp_path), cases(HOME), f"{STALE} ")


def test_a_port_gives_the_expected_results():
    whole, first_stage = port(BUNDLED), port(BUNDLED, first_stage=True)
    for case in cases(HOME):
        assert_within(whole(case["text"]), case, f"{case['text']!r} ")
        assert_within(first_stage(case["text"])["result"], case["first_stage_result"])


@pytest.mark.parametrize("kind", ["bundled", "of_hashed_words", "of_documents"])
def test_a_port_agrees_on_untidy_texts(kind, trained, tmp_path):
    folder = trained("cnn")[1] if kind == "of_hashed_words" else BUNDLED
    if kind == "of_documents":
        folder = shutil.copytree(Path(__file__).with_name("format_1") / "lstm", tmp_path / "model")
        write_json(folder / "icodle.json", icodle.load(folder).manifest)
    model, ported = icodle.load(folder), port(folder)
    assert model.scorer.vocabulary.has_hashes == (kind == "of_hashed_words")
    assert (model.manifest.unit == "document") == (kind == "of_documents")

    @given(UNTIDY_TEXTS.map(" ".join))
    def check(text):
        assert_within(ported(text)["result"], model.analyze(text).to_dict())

    check()
