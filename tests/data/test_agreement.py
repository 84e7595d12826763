from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.data.agreement import agreement
from icodle.data.rows import Row

# The nominal example in Krippendorff's "Computing Krippendorff's Alpha-Reliability" (2011).
UNITS = "11.1 2232 3333 3333 2222 1234 4444 1121 2222 .555 ..11 ..3."


def alphas(output):
    table = output.partition("Krippendorff's alpha\n")[2].partition("\n\n")[0].splitlines()
    return dict(line.split() for line in table if len(line.split()) == 2)


def test_a_column_for_each_rater_gives_krippendorffs_published_alpha(write, data_command):
    rows = [f"text {n},{','.join(unit).replace('.', '')}" for n, unit in enumerate(UNITS.split())]
    path = write("a.csv", "\n".join(["text,A,B,C,D", *rows]))
    output = data_command("check", path, *(f"--votes={rater}" for rater in "ABCD"))
    assert "on the 11 rows" in output and "taken to be" not in output
    assert (alphas(output)["overall"], alphas(output)["5"]) == ("0.743", "1.000")


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=4), min_size=1, max_size=8))
def test_counts_of_votes_give_the_alpha_of_the_raters_own_columns(units):
    counted = agreement(Row("", "", None, Counter(unit)) for unit in units)
    rated = agreement(Row("", "", None, ratings=tuple((n,) for n in unit)) for unit in units)
    assert (counted.overall, counted.labels) == (rated.overall, rated.labels)


def test_raters_who_choose_the_same_several_labels_agree_fully(write, data_command):
    by_column = "text,x,y\none,a; b,b; a\ntwo,none,No distortion\nthree,a,a\n"
    by_count = "text,votes,raters\none,\"{'a': 2, 'b': 2}\",2\ntwo,{'none': 2},2\n"
    for text, options in [(by_column, ["--votes=x", "--votes=y"]), (by_count, [])]:
        found = alphas(data_command("check", write("a.csv", text), *options))
        assert found == dict.fromkeys(["a", "b", "none", "overall"], "1.000")


def test_agreement_is_on_the_renamed_labels(write, data_command):
    rows = [f"{n} {n * 7},{'a; b,b' if n % 2 else 'c,c'}" for n in range(40)]
    write("a.csv", "\n".join(["text,x,y", *rows]))
    path = write("a.yaml", "data: {train: a.csv, votes: [x, y], rename: {a: b}}")
    assert alphas(data_command("check", path))["overall"] == "1.000"


@pytest.mark.parametrize("votes", [{"a": 3}, {"a": 0.6, "b": 0.4}, {}])
def test_there_is_no_alpha_without_two_labels_and_whole_votes(votes):
    assert agreement([Row("", "", None, votes)] * 3).overall is None
