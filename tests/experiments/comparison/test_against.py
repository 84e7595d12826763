import pytest

import icodle
from icodle.errors import IcodleError
from icodle.experiments.comparison.against import fixed_outcomes
from icodle.experiments.comparison.combinations import combinations
from icodle.experiments.plan import Plan, checked_plan


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("against")
    lines = [f"{label} w{i} v{i * 7} u{i * 3},{label}" for i in range(20) for label in "abc"]
    (folder / "rows.csv").write_text("\n".join(["text,label", *lines]))
    icodle.train(
        {"data": {"train": folder / "rows.csv"}, "model": {"type": "majority"}}, folder / "old"
    )
    return folder


def rows_of(folder, **written):
    return combinations(checked_plan(Plan({"data": {"train": "rows.csv"}} | written, folder)))


def test_a_starting_model_gets_a_row_once(folder):
    for against in ([], ["bundled"]):
        rows = rows_of(folder, start_from="bundled", against=against)
        assert [(row.name, row.fixed) for row in rows[:2]] == [
            ("cnn", None),
            ("bundled", "bundled"),
        ]
        assert len(rows) == 4


def test_a_model_and_an_embedding_of_one_name_are_told_apart(folder):
    rows = rows_of(folder, against="bundled", compare={"embedding.source": ["random", "bundled"]})
    assert [row.name for row in rows[1:3]] == ["bundled", "bundled (as it is)"]


@pytest.mark.parametrize(("split_seed", "has_met"), [(0, False), (1, True)])
def test_a_model_has_met_the_test_rows_only_if_its_split_was_another(folder, split_seed, has_met):
    rows = rows_of(folder, against="old", data={"train": "rows.csv", "split_seed": split_seed})
    (outcome,) = fixed_outcomes(rows[1])
    assert any("among its train or dev rows" in each for each in outcome.caveats) == has_met


def test_a_label_that_keep_leaves_out_is_a_wrong_answer(folder):
    (folder / "c.csv").write_text("id,label\n" + "".join(f"rows.csv:{i},c\n" for i in range(62)))
    rows = rows_of(folder, against="c.csv", data={"train": "rows.csv", "keep": ["a", "b"]})
    (outcome,) = fixed_outcomes(rows[1])
    assert not outcome.test.is_right(outcome.test.predicted).any()


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ({"against": "gone.csv"}, 'against: ".*gone.csv" is no file'),
        ({"against": "bundeld"}, '"bundeld" is no file, model folder, bundled or fast'),
        ({"against": "fast"}, "against: fast has none of the data's labels"),
        ({"against": {"id": [1], "label": ["a"]}}, "^dataframe: this lacks 9 of the 9 test ids"),
        ({"compare": {"against": ["bundled"]}}, "goes at the top level"),
    ],
)
def test_a_mistake_is_named_before_any_run(folder, tmp_path, written, message):
    with pytest.raises(IcodleError, match=message):
        icodle.compare({"data": {"train": folder / "rows.csv"}} | written, tmp_path)
    assert not list(tmp_path.iterdir())
