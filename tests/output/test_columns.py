from icodle.output.columns import aligned


def test_columns_are_as_wide_as_their_widest_cell_and_a_row_may_be_short():
    rows = [["label", "rows", "kept"], ["a", "12,000", "no"], ["total", "7"]]
    assert aligned(rows, left=(0, 2)) == [
        "label    rows  kept",
        "a      12,000  no",
        "total       7",
    ]
