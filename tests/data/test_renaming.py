import json

import pytest
from small_models import ROWS
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.data.dataset import left_out, make_dataset
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError

FORMS = ["Labeling", "Mental filter", "Should statements", "No Distortion"]


def renamed(written, rename, **settings):
    rows = [each if isinstance(each, Row) else Row("", "", (each,)) for each in written]
    return make_dataset(rows, DataSettings(train="a.csv", rename=rename, **settings), parts=())


def labels_of(dataset):
    return ["+".join(row.labels) for row in dataset.train]


def test_a_taxonomy_is_mapped_onto_the_forms_whatever_the_letter_case():
    dataset = renamed(["NAME  calling", "Musts", "Fine"], {
        "Name calling": "Labelling", "musts": "should_statements", "Fine": "none"
    })  # fmt: skip
    assert labels_of(dataset) == ["labeling", "should_statements", ""]
    assert dataset.labels.classes == ("should_statements", "labeling", "none")


def test_a_row_that_loses_its_only_label_is_left_out_and_is_not_none():
    both, voted = Row("", "", ("Comparing", "a")), Row("", "", None, {"Comparing": 3, "none": 1})
    dataset = renamed(["Comparing", both, "b, Comparing", voted], {"Comparing": None})
    assert labels_of(dataset) == ["a", "b"] and not dataset.labels.has_none
    assert list(left_out(dataset)) == ["Rows left out for a dropped label: 2."]


def test_labels_are_renamed_once_so_two_may_swap():
    assert labels_of(renamed(["a", "b", "c"], {"a": "b", "b": "a"})) == ["b", "a", "c"]


def test_the_votes_of_merged_labels_add_up():
    row = Row("", "", None, {"a": 2, "b": 2, "c": 3, "d": 1})
    dataset = renamed([row], {"a": "ab", "b": "ab", "d": None})
    assert (dataset.train[0].labels, dataset.train[0].votes) == (("ab",), {"ab": 4, "c": 3})


def test_a_new_name_is_a_class_beside_the_forms():
    rename = {"Fortune telling": "Predicting", "MR": "Mind reading"}
    dataset = renamed([*FORMS, "Fortune-telling", "MR"], rename)
    assert labels_of(dataset)[-2:] == ["Predicting", "Mind reading"]
    assert len(dataset.labels.names) == 5 and dataset.labels.are_forms


def test_none_can_be_renamed_however_it_is_written():
    dataset = renamed(["a", "No Distortion", Row("", "", ())], {"none": "healthy"})
    assert labels_of(dataset) == ["a", "healthy", "healthy"]


def test_labels_that_yaml_reads_as_numbers_or_booleans_are_renamed():
    assert labels_of(renamed(["0", "TRUE"], {0: "low", True: "high"})) == ["low", "high"]


@pytest.mark.parametrize(
    ("rename", "classes", "message"),
    [
        (
            {"Mental fliter": "a"},
            [],
            'no row has the label "Mental fliter". Did you mean "Mental f',
        ),
        ({"Labeling": "labelng"}, [], '"Labeling" becomes "labelng".* Did you mean "labeling"'),
        ({"Labeling": "insult"}, [*FORMS[1:], "insults"], 'not in data.classes. Did you mean "ins'),
    ],
)
def test_an_unknown_name_is_refused_with_the_nearest(rename, classes, message):
    with pytest.raises(IcodleError, match=f"data.rename: .*{message}"):
        renamed(FORMS, rename, classes=classes)


def test_evaluate_renames_as_training_did_and_as_it_is_told(tmp_path):
    first = ROWS[0][1]
    for name, spelling in [("own.csv", "Ours"), ("other.csv", "Theirs")]:
        rows = [(text, label.replace(first, spelling)) for text, label in ROWS]
        write_csv(tmp_path / name, ["text", "label"], rows)
    data = dict.fromkeys(["train", "dev", "test"], "own.csv") | {"rename": {"ours": first}}
    (tmp_path / "a.yaml").write_text(json.dumps({"data": data, "model": {"type": "majority"}}))
    icodle.train(tmp_path / "a.yaml", tmp_path / "model")

    def evaluate(name, *options):
        words = [tmp_path / name, "--model", tmp_path / "model", "--out", tmp_path / "out"]
        CliRunner().invoke(app, ["evaluate", *map(str, words), *options], catch_exceptions=False)
        classes = json.loads((tmp_path / "out/metrics.json").read_bytes())["test"]["classes"]
        return sum(each["rows"] for each in classes.values())

    assert evaluate("own.csv") == evaluate("other.csv", "--rename", f"theirs={first}") == len(ROWS)
    assert evaluate("other.csv", "--rename", "Theirs=null") == sum(r[1] != first for r in ROWS)
    with pytest.raises(IcodleError, match=r'--rename: no row has the label "Thiers". Did you mean'):
        evaluate("other.csv", "--rename", f"Thiers={first}")


@pytest.mark.parametrize(("count", "warned"), [(1, False), (2, True)])
def test_a_renaming_that_loses_the_risk_notice_is_warned_of(capsys, count, warned):
    renamed(FORMS, dict(zip(FORMS[:count], "ab", strict=False)))
    assert ("will not mark words of suicide" in capsys.readouterr().err) == warned
