from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.data.dates import DateColumn
from icodle.errors import IcodleError


def settled(spellings, order=None):
    column = DateColumn(order)
    for row, spelling in enumerate(spellings, 2):
        column.add(spelling, f"row {row}")
    return [str(date.fromordinal(day)) if day else None for day in column.ordinals()]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-03-05", "2024/3/5", "2024.03.05", "20240305", "20240305231500", "2024年3月5日"),
        *("2024-03-05T23:30:00-08:00", "2024-03-05 00:10:00.123456+0900", "2024-03-05T10:00Z"),
        *("5 March 2024", "March 5th, 2024", "Tuesday, the 5th of March 2024", "05-MAR-24"),
        *("Mar. 5, 2024 at 9:15 p.m. EST", "Tue, 05 Mar 2024 23:59:59 GMT", "5Mar2024"),
        *("Tue Mar 05 20:19:24 +0000 2024", "Tue Mar  5 20:19:24 PST 2024", "Mar 5 '24"),
        *("45356", "45356.75", "1709640000", "1709640000.5", "1709640000000", "1.70964E+18"),
    ],
)
def test_usual_spellings_give_the_day_as_written(spelling):
    assert settled([spelling]) == ["2024-03-05"]


@given(
    st.dates(date(1970, 1, 1), date(2068, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%Y %H:%M", "%b %d %Y", "%d %B %y"]),
)
def test_one_telling_date_settles_its_column(day, spelling):
    days = [day, date(2020, 1, 31)]
    assert settled([each.strftime(spelling) for each in days]) == [str(each) for each in days]


def test_an_ambiguous_column_names_the_row_and_the_option():
    column = ["2024-01-20", "03/03/2024", "01/02/2024"]
    with pytest.raises(IcodleError, match=r'row 4: "01/02/2024".*--date-order day-first'):
        settled(column)
    assert settled(column, "day-first")[2] == "2024-02-01"
    assert settled(column, "month-first")[2] == "2024-01-02"


def test_short_years_that_may_come_first_are_not_guessed():
    with pytest.raises(IcodleError, match="year-first"):
        settled(["24-03-15", "24-03-16"])
    assert settled(["24-03-15"], "year-first") == ["2024-03-15"]


def test_dates_that_a_spreadsheet_converted_by_halves_are_refused():
    # An American Excel turns 01/03/2024 into January 3, and leaves 13/03/2024 as text.
    column = ["2024-01-03", "2024-02-03", "2024-12-03", "13/03/2024", "14/03/2024"]
    with pytest.raises(IcodleError, match="swapped"):
        settled(column)
    assert settled([*column, "2024-03-20"])[0] == "2024-01-03"
    assert settled(column, "day-first")[0] == "2024-01-03"


def test_a_column_of_both_orders_names_a_row_of_each():
    with pytest.raises(IcodleError, match=r"row 3.*day-first.*row 2.*month-first"):
        settled(["31/01/2024", "01/31/2024"])


@pytest.mark.parametrize("spelling", ["yesterday", "2024-02-30", "31/31/2024", "7", "March 5"])
def test_what_is_no_date_is_refused(spelling):
    with pytest.raises(IcodleError, match=r"row 2.*--no-dates"):
        settled([spelling])


def test_blank_dates_and_whole_months_are_allowed():
    assert settled(["", "March 2024", "2024-04"]) == [None, "2024-03-01", "2024-04-01"]


@given(st.text("0123456789 -/.:,e+TMayz'٣²", max_size=24))
def test_any_cell_gives_a_day_or_a_message(spelling):
    try:
        assert len(settled([spelling])) == 1
    except IcodleError as error:
        assert "row 2" in str(error)
