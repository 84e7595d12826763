import re
from datetime import date, datetime, timedelta

import numpy as np
import openpyxl
import pytest

from icodle.data.rows import read_rows
from icodle.data.settings import Columns
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError
from icodle.trends.metadata import Request, read_metadata
from icodle.trends.periods import periods


@pytest.fixture
def metadata(tmp_path):
    def read(header, rows, **options):
        write_csv(tmp_path / "posts.csv", ["text", *header], [["Hello.", *row] for row in rows])
        return read_metadata(Request(source=tmp_path / "posts.csv", **options))

    return read


def days(metadata):
    return [str(date.fromordinal(day)) if day else None for day in metadata.day]


def journal(folder, files, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return read_metadata(Request(source=folder, **options))


def test_dates_come_from_the_names_of_files_and_folders(tmp_path):
    names = ["13.01.2024.txt", "2024-01-05 row with Sam.md", "2024/02/07.md", "2024/March/9.md"]
    names += ["a_20240301.txt", "b 02.04.2024.md", "entry 12345.md", ".trash/2020-01-01.md"]
    assert sorted(days(journal(tmp_path, dict.fromkeys(names, "Hello."))), key=str) == [
        *("2024-01-05", "2024-01-13", "2024-02-07", "2024-03-01", "2024-03-09", "2024-04-02"),
        None,
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lines_that_give_a_date_start_entries(tmp_path, end):
    text = (
        "# Diary\n\n## 2024-01-05: rain\nOne.\nDue on 2024-06-01.\n\nSunday, 7 January 2024\nTwo."
    )
    files = {"a.md": text, "b.md": "---\ntitle: Snow\ndate: 2024-02-01\n---\nThree."}
    read = journal(tmp_path, {name: each.replace("\n", end) for name, each in files.items()})
    assert days(read) == ["2024-01-05", "2024-01-07", "2024-02-01"]
    first = "Diary\n\nrain\n\nOne.\nDue on 2024-06-01."
    assert [*read.texts()] == [first, "Two.", "Snow\n\nThree."]


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "2024-03-08\rOne.\r2024-03-09\rTwo."},
        {"a.txt": "2024-03-08: One.\n9 March 2024 - Two."},
        {"a.md": "  ## 2024-03-08\nOne.\n**2024-03-09**\nTwo."},
        {"2024/03 March/08.md": "One.", "2024/03 March/09.md": "Two.", "~$2024-03-09.txt": "Lock"},
        {
            "a.md": "--- \nDate: 2024-03-08\n\nlast seen: 2024-05-05\ntags:\n  - a\n--- \nOne.",
            "b.md": "+++\ndate = 2024-03-09\n+++\nTwo.",
        },
    ],
)
def test_a_journal_reads_the_same_however_it_is_laid_out(tmp_path, files):
    read = journal(tmp_path, files)
    assert (days(read), [*read.texts()]) == (["2024-03-08", "2024-03-09"], ["One.", "Two."])


@pytest.mark.parametrize(
    "text", ["2024-06-01: the dentist", "---\nto do:\n" + "   - shop\n" * 45 + "That is all."]
)
def test_a_list_in_a_dated_entry_stays_in_it(tmp_path, text):
    read = journal(tmp_path, {"2024-03-08.txt": text})
    assert (days(read), [*read.texts()]) == (["2024-03-08"], [text])


@pytest.mark.parametrize(
    "start",
    [
        "# 25 June 2024 - I want to kill myself",
        "# Tuesday, 2024-06-25 21:15: I want to kill myself",
        "---\ntitle: 25 June 2024 - I want to kill myself\n---",
        '---\ntitle: "I want to kill myself"\n---\n# 2024-06-25 | I want to kill myself',
        "---\ntitle: >\n  I want to\n  kill myself\ntags: [a]\n---",
    ],
)
def test_the_words_of_a_title_are_read(tmp_path, start):
    read = journal(tmp_path, {"2024-06-25.md": f"{start}\nWe had soup."})
    assert days(read) == ["2024-06-25"]
    assert [*read.texts()] == ["I want to kill myself\n\nWe had soup."]


def test_a_heading_with_nothing_under_it_is_read(tmp_path):
    read = journal(tmp_path, {"a.md": "# 2024-06-25 I give up\n# 2024-06-26\n# 2024-06-27\nSoup."})
    assert (days(read), [*read.texts()]) == (["2024-06-25", "2024-06-27"], ["I give up", "Soup."])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2024-06-24.md", "One.\n## Letter about the accident on 14 February 2015\nTwo."),
        ("2024-06-24.md", "One.\n## 14 February 2015: the accident\nTwo."),
        ("2024-06-24.md", "One.\n## Plans for 26 June 2024\nTwo."),
        ("2024-06-24.md", "One.\nTwo.\n\n24 June 2024\n"),
        ("note.md", "One.\nTwo.\n\n24 June 2024\n"),
    ],
)
def test_a_date_that_is_cited_or_signs_off_starts_no_entry(tmp_path, name, text):
    read = journal(tmp_path, {name: text})
    assert days(read) == ["2024-06-24"]
    shown = re.sub("\n## (.*)\n", r"\n\n\1\n\n", text)
    assert [*read.texts()] == [shown.removesuffix("\n\n24 June 2024\n")]


@pytest.mark.parametrize("heading", ["## {} March 2020", "## Entry for {} March 2020"])
def test_an_export_that_is_named_for_its_day_is_still_split(tmp_path, heading):
    text = "".join(f"{heading.format(day)}\nHello.\n" for day in (1, 2, 3))
    read = journal(tmp_path, {"export 2024-06-24.md": text})
    assert days(read) == ["2020-03-01", "2020-03-02", "2020-03-03"]


@pytest.mark.parametrize("spelling", ["1200.5", "1200,5", "1,200.5", "1.200,5", "1\xa0200,5"])
def test_a_number_is_the_same_however_it_is_grouped(metadata, spelling):
    (incomes,) = metadata(["income"], [[spelling], ["45,000"], ["9"]], by=["income"]).groupings
    assert incomes.names == ["9", "1200.5", "45000"]


def test_beside_decimal_commas_a_point_groups_thousands(metadata):
    (incomes,) = metadata(["income"], [["31,5"], ["1.200"]], by=["income"]).groupings
    assert incomes.names == ["31.5", "1200"]


def test_folders_can_name_the_writers(tmp_path):
    files = {"ann/2024-01-05.md": "One.", "bo/2024-01-05.md": "Two."}
    assert journal(tmp_path, files, user="folder").people == ["ann", "bo"]


def test_a_workbook_gives_its_dates(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Date", "Text"), (date(2024, 2, 1), "a"), (datetime(2024, 2, 3, 23), "b")]:
        book.active.append(row)
    book.save(tmp_path / "diary.xlsx")
    assert days(read_metadata(Request(source=tmp_path / "diary.xlsx"))) == [
        "2024-02-01",
        "2024-02-03",
    ]


def test_other_peoples_dates_settle_one_persons(metadata):
    read = metadata(["user", "date"], [["ann", "01/02/2024"], ["bo", "13/02/2024"]], person="Ann")
    assert days(read) == ["2024-02-01"]


def test_a_group_is_not_taken_for_a_writer(metadata):
    rows = [["patient", "a"], ["patient", "b"], ["Control", "c"], ["control ", "d"]]
    read = metadata(["group", "author"], [*rows, ["patient", "e"]], by=["group"])
    (grouping,) = read.groupings
    assert len(read.people) == 5
    assert grouping.names == ["Control", "patient"] and grouping.reference == 0


def test_bands_hold_equal_numbers_of_people_not_posts(metadata):
    rows = (
        [[age, age] for age in range(20, 60)] + [[20, 20]] * 100 + [["x", "NA"], ["y", "private"]]
    )
    (bands,) = metadata(["user", "age"], rows, by=["age"]).groupings
    assert bands.names == ["20 to 29", "30 to 39", "40 to 49", "50 to 59", "private"]
    assert bands.of_post[[9, 10, -2]].tolist() == [0, 1, -1]
    (bands,) = metadata(["user", "age"], rows, by=["age=25,50"], against="50 to 59").groupings
    assert bands.names[:3] == ["20 to 24", "25 to 49", "50 to 59"] and bands.reference == 2


def test_a_few_numbers_stay_apart_and_many_words_are_pooled(metadata):
    rows = [[number % 3 * 5, f"town {number}"] for number in range(30)]
    grades, towns = metadata(["grade", "town"], rows, by=["grade", "town"]).groupings
    assert grades.names == ["0", "5", "10"]
    assert towns.names[11:] == ["(19 others)"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": ["agee"]}, 'Did you mean "age"'),
        ({"by": ["Text"]}, "the text itself"),
        ({"by": ["age=young"]}, "age=18,25,40"),
        ({"by": ["age"], "against": "old"}, "no group is called"),
        ({"person": "cy"}, "nobody is called"),
        ({"show_text": True}, "--person NAME"),
        ({"min_posts": 2}, "Lower --min-posts"),
    ],
)
def test_a_mistaken_option_gets_its_fix(metadata, options, message):
    with pytest.raises(IcodleError, match=message):
        metadata(["user", "age"], [["ann", 20], ["bo", 30]], **options)


@pytest.mark.parametrize(
    ("count", "step", "length"),
    [(4, 1, "day"), (70, 1, "week"), (100, 3, "month"), (2000, 1, "quarter"), (2, 900, "year")],
)
def test_periods_suit_the_span_and_the_number_of_posts(count, step, length):
    start = date(2024, 1, 2)
    found = periods(np.array([(start + timedelta(n * step)).toordinal() for n in range(count)]))
    assert found.title == length
    assert found.of_post[[0, -1]].tolist() == [0, len(found.names) - 1]


def test_a_name_typed_two_ways_is_one_writer_and_a_row_of_totals_is_none(tmp_path):
    rows = [["Zo\u00eb", "One."], ["zoe\u0308 ", "Two."], ["Total", ""]]
    write_csv(tmp_path / "posts.csv", ["user", "text"], rows)
    assert read_metadata(Request(source=tmp_path / "posts.csv")).people == ["Zo\u00eb"]


def test_trends_and_training_agree_on_who_is_one_writer(tmp_path):
    rows = [[name, "Hello."] for name in ("Ann L.", "ann l", "7", "7.0", "70")]
    write_csv(path := tmp_path / "posts.csv", ["client", "text"], rows)
    assert read_metadata(Request(source=path)).people == ["Ann L.", "7", "70"]
    assert {row.group for row in read_rows(path, Columns())} == {"ann l", "7", "70"}
