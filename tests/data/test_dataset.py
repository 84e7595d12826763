from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.data.dataset import load_dataset, make_dataset, read_parts
from icodle.data.labels import main_class
from icodle.data.leaks import find_leaks
from icodle.data.rows import Row
from icodle.data.settings import DataSettings
from icodle.errors import IcodleError

LABELS = [("labeling",), ("blame", "labeling"), (), (), ()]


def rows(count, start=0, **fields):
    return [
        Row(str(n), " ".join(f"{letter}{n}" for letter in "abcdefghijkl"), LABELS[n % 5], **fields)
        for n in range(start, start + count)
    ]


def dataset(given, **settings):
    return make_dataset(given, DataSettings(train="rows", **settings))


def ids(*parts):
    return sorted(int(row.id) for part in parts for row in part)


def test_splits_are_stratified_and_follow_their_seed():
    made = dataset(rows(500))
    assert Counter(map(main_class, made.test)) == {
        "none": 45,
        "labeling": 15,
        "personalization": 15,
    }
    assert made.test == dataset(rows(500)).test != dataset(rows(500), split_seed=1).test


@given(st.integers(0, 99), st.integers(20, 60))
def test_groups_and_near_duplicates_stay_on_one_side(seed, groups):
    grouped = [replace(row, group=str(int(row.id) % groups)) for row in rows(100)]
    copies = [Row(str(100 + int(r.id)), f"{r.text.upper()} too!", ()) for r in grouped[:30]]
    made = dataset(grouped + copies, split_seed=seed)
    assert ids(*made.parts.values()) == list(range(130))
    side = {int(row.id): part for part, own in made.parts.items() for row in own}
    assert all(side[n] == side[n % groups] for n in range(100))
    assert all(side[n] == side[n + 100] for n in range(30))


def test_splitting_by_row_lets_templates_leak():
    leaks = {
        by: find_leaks(load_dataset(DataSettings(train="templates", split_by=by)).parts)
        for by in ("row", "group")
    }
    assert leaks["row"] and not leaks["group"]


def test_folds_partition_the_rows():
    folds = [dataset(rows(103), folds=5, fold=fold) for fold in range(5)]
    assert ids(*(fold.test for fold in folds)) == list(range(103))
    assert all(ids(*fold.parts.values()) == list(range(103)) for fold in folds)


@pytest.mark.parametrize("settings", [{}, {"folds": 3}, {"folds": 3, "fold": 2}])
@pytest.mark.parametrize("loose", [0, 50])
def test_fixed_dev_and_test_rows_are_never_trained_on(settings, loose):
    fixed = rows(20, part="dev") + rows(20, 20, part="test") + rows(50, 40, part="train")
    assert min(ids(dataset(fixed + rows(loose, 90), **settings).train)) >= 40


def test_rows_fixed_as_train_are_not_tested_on_beside_loose_rows():
    made = dataset(rows(100) + rows(100, 100, part="train"))
    assert max(ids(made.dev, made.test)) < 100


def test_keep_drops_other_rows_labels_and_votes():
    voted = rows(100, votes={"blame": 2, "labeling": 1})
    made = dataset(voted, keep=["Personalisation", "none"])
    kept = [row for part in made.parts.values() for row in part]
    assert made.labels.classes == ("personalization", "none")
    assert Counter(row.labels for row in kept) == {("personalization",): 20, (): 60}
    assert all(row.votes == {"personalization": 2} for row in kept)
    assert not dataset(voted, keep=["blame", "labeling"]).labels.has_none
    with pytest.raises(IcodleError, match='Did you mean "labeling"'):
        dataset(voted, keep=["labelin", "none"])


def test_limit_takes_a_stratified_sample_of_train_alone():
    whole, small = dataset(rows(500)), dataset(rows(500), limit=50)
    counts = Counter(map(main_class, small.train))
    assert counts == {"none": 30, "labeling": 10, "personalization": 10}
    assert (small.dev, small.test) == (whole.dev, whole.test)


@pytest.fixture
def experiment(write):
    lines = [f"r{r.id},{r.text},{main_class(r)},w{r.id}\n" for r in rows(60)]
    header = "id,text,label,author\n"
    write("train.csv", header + "".join(lines) + "blank,Hello,,\n")
    write("test.csv", f"{header}copy,{rows(1)[0].text}!,none,x\nmate,Hi,none,w1\n")
    return write("a.yaml", "data: {train: train.csv, test: test.csv}")


def test_loading_for_training_reports_leaks_and_blank_labels(experiment, capsys):
    load_dataset(
        DataSettings(**{p: str(experiment.with_name(f"{p}.csv")) for p in ("train", "test")})
    )
    said = capsys.readouterr().err
    assert all(part in said for part in ("blank label: 1", "copy and r0", "mate and r1"))


def test_check_cites_faults_by_id_and_shows_no_text(experiment, data_command):
    report = data_command("check", experiment)
    assert "conflicting labels: 1" in report and "blank label: 1" in report
    assert report.count("Leak: ") == 2
    assert "a0" not in report


def test_check_takes_a_file_too_small_or_bare_to_train_on(write, data_command):
    report = data_command("check", write("a.csv", "id,note\n7,Hi\n8,hi!\n"), "--column", "note")
    assert "duplicates: 1 (7 and 8)" in report and "name it with --labels" in report


@pytest.mark.parametrize(
    ("part", "span"),
    [("I am a fool. They all hate me now.", "They all hate me now"), ("We ate. Not in it.", None)],
)
def test_a_part_joined_from_several_places_gives_its_longest_sentence(write, part, span):
    text = "I am a fool. We ate. They all hate me now."
    path = write("a.csv", f"text,label,distorted part\n{text},labeling,{part}\n")
    (row,) = read_parts(DataSettings(train=str(path)))
    assert (row.span and text[slice(*row.span)]) == span
