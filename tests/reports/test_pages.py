import re

import matplotlib

from icodle.reports.charts import Chart, new_figure, styled
from icodle.reports.pages import Section, page
from icodle.reports.tables import Table

SCRIPT = '"><script>alert(1)</script>'


@styled
def bars(label):
    figure = new_figure()
    figure.subplots().bar([label], [1])
    return Chart(figure, label)


def test_page_escapes_all_text_and_loads_nothing():
    blocks = [SCRIPT, Table([SCRIPT], [[SCRIPT]], SCRIPT), bars(SCRIPT)]
    html = page(SCRIPT, [Section(SCRIPT, blocks)], SCRIPT)
    assert "<script" not in html
    assert set(re.findall(r'(?:src|href)="(data:|#|[^"]*)', html)) == {"data:", "#"}


def test_further_style_stands_unescaped_in_the_head():
    assert (
        'a > b { content: "x" }' in page("t", [], style='a > b { content: "x" }').split("<body")[0]
    )


def test_section_with_nothing_in_it_is_left_out():
    assert "Training" not in page("t", [Section("Training", [None])])


def test_dollars_in_a_label_stay_text():
    assert b">$5 to $\\nope_{<" in bars("$5 to $\\nope_{").image("svg")
    assert matplotlib.rcParams["text.parse_math"]
