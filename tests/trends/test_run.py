import csv
import html
import re
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest
from markupsafe import escape

from icodle.data.dates import UNDATED
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError
from icodle.forms import FORMS
from icodle.inference.manifest import Manifest, Thresholds
from icodle.inference.model import Model
from icodle.reports.wording import SUPPORT_NOTICE
from icodle.trends.findings import find
from icodle.trends.groups import Grouping
from icodle.trends.metadata import Metadata, Request
from icodle.trends.run import write_trends
from icodle.trends.tally import Measure, Tally
from icodle.trends.words import Reservoirs

LOSER, SHOULD, FINE, RISK = "I am a loser.", "I should be better.", "We had soup.", "I want to die."
FOREIGN = "Сегодня шёл дождь."


class Keywords:
    """A scorer whose answers are known, so that the counts can be worked out by hand."""

    def logits(self, texts):
        def row(text):
            loser, should = "loser" in text, "should" in text
            signs = [loser or should or "die" in text, "die" in text, loser, should]
            return [*(9 if sign else -9 for sign in signs), text.isascii()]

        return np.array([row(text) for text in texts], np.float32)


def model(labels=("labeling", "should_statements"), **changes):
    fields = {"has_none": True, "unit": "sentence", "risk": "own"} | changes
    thresholds = Thresholds(familiarity=0.5)
    return Model(
        Manifest(name="keywords", kind="words", labels=labels, thresholds=thresholds, **fields),
        Keywords(),
    )


@pytest.fixture
def trends(tmp_path):
    def run(header, rows, judge=None, **options):
        write_csv(tmp_path / "posts.csv", header, rows)
        request = Request(source=tmp_path / "posts.csv", **options)
        write_trends(judge or model(), request, tmp_path / "out")
        return (tmp_path / "out/report.html").read_text(encoding="utf-8")

    return run


@pytest.fixture
def sheet(tmp_path):
    def read(name="prevalence.csv"):
        with (tmp_path / "out" / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return read


def cloud_words(page):
    return set(", ".join(re.findall(r'</b><img alt="([^"]*)"', page)).split(", "))


def readable(page):
    return re.sub(r'src="data:[^"]*"', "", page)


def test_risk_and_unread_posts_are_counted_apart(trends, sheet):
    texts = [f"{LOSER} {LOSER} {SHOULD}", FINE, FINE, RISK, FOREIGN, " "]
    page = trends(["user", "text"], [["bo", FOREIGN], *(["ann", text] for text in texts)])
    bo, ann = sheet()
    assert ann == {
        **{"user": "ann", "posts": "6", "read_posts": "4", "unreadable_posts": "1"},
        **{"empty_posts": "1", "risk_posts": "1", "any": "0.25", "labeling": "0.25"},
        **{"should_statements": "0.25", "marked_sentences": "0.5"},
    }
    assert (bo["unreadable_posts"], bo["any"]) == ("1", "")
    assert str(escape(SUPPORT_NOTICE)) in page


def test_writing_more_gives_a_person_no_more_weight(trends, sheet):
    def figures(repeats):
        rows = [
            [f"{group}{person}", group, LOSER if post < person + shift else FINE]
            for group, shift in [("control", 0), ("patient", 3)]
            for person in range(1, 6)
            for post in [*range(10)] * (repeats if person == 1 else 1)
        ]
        trends(["user", "group", "text"], rows, by=["group"])
        groups = sheet("prevalence-by-group.csv")
        (row,) = (r for r in groups if (r["group"], r["measure"]) == ("patient", "any"))
        return {key: float(row[key]) for key in ("share", "low", "difference", "g", "g_low", "p")}

    once = figures(1)
    assert (once["share"], once["difference"]) == (0.6, 0.3)
    assert figures(30) == once


def test_a_change_over_time_is_found_and_old_results_do_not_linger(trends, sheet, tmp_path):
    rows = [
        [f"2024-{month:02}-{day:02}", LOSER if (day % 5 > 0) == (month < 3) else FINE]
        for month in range(1, 5)
        for day in range(1, 29, 2)
    ]
    assert "Any form went from 79% to 21%" in trends(["date", "text"], rows)
    assert [(row["month"], row["any"][:4]) for row in sheet("prevalence-over-time.csv")] == [
        *(("2024-01", "0.78"), ("2024-02", "0.78"), ("2024-03", "0.21"), ("2024-04", "0.21"))
    ]
    trends(["date", "text"], rows, no_dates=True)
    assert not (tmp_path / "out/prevalence-over-time.csv").exists()


def test_a_cloud_holds_only_words_that_several_people_used(trends):
    rows = [[user, "Now Okonkwo knows that I am a hopeless loser."] for user in "abc"]
    rows += [[user, "I am a loser in zabrze."] for user in ["a", "b", ""] * 10]
    page = trends(["user", "text"], [*rows, *([user, FINE] for user in "abc")])
    assert {"hopeless", "loser"} <= cloud_words(page)
    assert not re.search("okonkwo|zabrze|soup|that I am", readable(page), re.I)


def test_a_diarys_cloud_holds_no_name_however_often_it_comes(trends):
    texts = ["Zofia and sarah think I am a stupid loser.", "I am a loser to Hope.", FINE]
    page = trends(["text"], [[text] for text in texts * 10])
    assert "stupid" in cloud_words(page) and "hope" not in cloud_words(page)
    assert not re.search("zofia|sarah", readable(page), re.I)


def test_a_files_title_is_not_quoted(tmp_path):
    (tmp_path / "diary").mkdir()
    (tmp_path / "diary/2024-01-05 Zofia left.md").write_text(RISK)
    write_trends(model(), Request(source=tmp_path / "diary"), tmp_path / "out")
    assert not any("Zofia" in path.read_text("utf-8") for path in (tmp_path / "out").iterdir())


def test_only_the_chosen_persons_entries_are_quoted_and_as_text(trends):
    rows = [["ann", f"<script>Hi</script> there. {LOSER}"], ["bo", "We had gazpacho."]]
    assert "Hi" not in readable(trends(["user", "text"], rows, person="ann")).split("<main>")[1]
    page = trends(["user", "text"], rows, person="ann", show_text=True)
    assert re.search(f"&lt;script&gt;Hi.*<mark[^>]*>{LOSER}", page)
    assert "gazpacho" not in page and "<script" not in page


def test_names_stay_text(trends, sheet):
    rows = [[user, "<script>$\\frac$", LOSER] for user in ("=1+1", "<script>", "c")]
    assert "<script" not in trends(["user", "group", "text"], rows, by=["group"])
    assert sheet()[0]["user"] == "'=1+1"


@pytest.mark.parametrize("unit", ["sentence", "document"])
def test_a_model_of_other_labels_gives_each_post_one(trends, sheet, unit):
    judge = model(("sad", "any"), has_none=False, unit=unit, risk="none")
    page = trends(["text"], [[f"{LOSER} {FINE}"], [SHOULD], [SHOULD], [SHOULD]], judge)
    assert [*sheet()[0].items()][-2:] == [("sad", "0.25"), ("any", "0.75")]
    assert "distortion" not in readable(page)


@pytest.mark.parametrize("text", [LOSER, FOREIGN])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_thinnest_data_gives_a_report_without_false_figures(trends, text):
    rows = [["a", "x", "2024-01-05", text], ["b", "y", "2024-01-06", FOREIGN], ["c", "", "", text]]
    page = readable(trends(["user", "group", "date", "text"], rows, by=["group"]))
    assert "could not be read" in page and not re.search(r"\bnan\b|★ [+-]", page)


def test_results_never_replace_their_source(tmp_path):
    write_csv(source := tmp_path / "prevalence.csv", ["text"], [[FINE]])
    with pytest.raises(IcodleError, match="another --out"):
        write_trends(model(), Request(source=source), tmp_path)


def test_the_command_works_with_the_bundled_model(cli, tmp_path):
    (tmp_path / "diary.csv").write_text("date,text\n01/02/2024,I'm a loser.\n03/02/2024,Hello.\n")
    refused = cli("trends", "diary.csv", cwd=tmp_path)
    assert refused.returncode == 2 and "--date-order" in refused.stderr
    done = cli("trends", "diary.csv", "--date-order", "day-first", cwd=tmp_path)
    assert re.search(r"Labeling +50\.0%", done.stdout), done.stderr
    assert "2024-02-01 to 2024-02-03" in (tmp_path / "results/trends-diary/report.html").read_text()


def test_a_model_of_whole_people_is_refused(trends):
    with pytest.raises(IcodleError, match="whole history"):
        trends(["text"], [[FINE]], model(unit="person"))


def test_a_diary_has_one_share_of_marked_sentences(trends, sheet):
    page = trends(["text"], [[LOSER], [" ".join([FINE] * 9)]] * 5)
    assert sheet()[0]["marked_sentences"] == "0.1"
    assert re.search(r"Marked sentences</td><td[^>]*>10\.0%", page)


def test_shuffled_arms_are_seldom_called_different():
    """Most people never show the rarer forms, as in real posts."""
    rng, people = np.random.default_rng(0), 200
    person = np.arange(people).repeat(rng.integers(1, 12, people))
    rates = rng.beta(0.3, 0.3 / np.geomspace(0.005, 0.3, 10), (people, 10))
    shown, read = rng.random((len(person), 10)) < rates[person], np.ones(len(person), bool)
    measures = [Measure(str(number), str(number), True) for number in range(10)]
    counted = Tally(measures, shown, read, read, read, ~read, ~read, Reservoirs(()), {})
    arms = [
        Grouping("arm", ["a", "b"], (rng.permutation(people) < size)[person])
        for size in (3, 10, 20) * 40
    ]
    undated = np.full(len(person), UNDATED)
    metadata = Metadata(
        Request(source=Path()), read, [*map(str, range(people))], person, undated, arms
    )
    comparisons = find(model(), metadata, counted).comparisons
    assert np.mean([any(c.is_significant(1, m) for m in range(10)) for c in comparisons]) <= 0.05


@pytest.mark.parametrize("show_text", [False, True])
def test_a_cut_list_of_entries_says_so_and_keeps_those_with_risk(trends, monkeypatch, show_text):
    for module in ("tally", "report"):
        monkeypatch.setattr(f"icodle.trends.{module}.MAX_QUOTED", 30)
    page = trends(["text"], [[RISK], *[[FINE]] * 39], show_text=show_text)
    entries = page.partition("<h2>Entries</h2>")[2]
    assert "the latest 30 of 40 entries, and every earlier one" in entries
    assert {*map(int, re.findall(r"Entry (\d+)", entries))} == {1, *range(11, 41)}


def test_the_report_counts_the_files_that_were_skipped(tmp_path):
    (tmp_path / "diary").mkdir()
    for name in ("a.md", "Zofia left.pdf"):
        (tmp_path / "diary" / name).write_text(FINE)
    write_trends(model(), Request(source=tmp_path / "diary"), tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Files of other types are left out: 1." in page and "Zofia" not in readable(page)


def test_every_chart_fits_a_phone_with_labels_that_can_be_read(trends):
    rows = [[f"p{i % 4}", i % 2, f"2024-{i % 12 + 1:02}-05", LOSER] for i in range(24)]
    page = trends(["user", "arm", "date", "text"], rows, by=["arm"])
    charts = [b64decode(each).decode() for each in re.findall(r'svg\+xml;base64,([^"]+)', page)]
    assert len(charts) == 5
    for chart in charts:
        scale = 350 / float(re.search(r'width="([\d.]+)pt"', chart)[1])
        assert scale * min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", chart))) > 7.5


def test_a_declared_name_beside_the_forms_is_reported_as_a_distortion(trends):
    page = trends(["text"], [[LOSER], [SHOULD], [SHOULD]], model(("labeling", "Mind reading")))
    assert "Mind reading" in page and FORMS["labeling"].definition in html.unescape(page)
