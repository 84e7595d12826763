import json
import re
from base64 import b64decode

import pytest
from typer.testing import CliRunner

from icodle.cli import app
from icodle.errors import IcodleError

WORDS = {"<b>$rain$": "wet grey cloud", "sun": "warm bright sky", "none": "plain old day"}


def icodle(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def readable(path):
    html = path.read_text(encoding="utf-8")
    return html + "".join(b64decode(svg).decode() for svg in re.findall(r'base64,([^"]+)', html))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weather")
    lines = ["id,text,label,split", "blank,wet day,,train"]
    for part, rows in {"train": 8, "dev": 3, "test": 3}.items():
        for label, text in WORDS.items():
            lines += [f"{part}{i}{text[:3]},{text} {part}{i},{label},{part}" for i in range(rows)]
    lines += [f"row-{p},wet grey cloud Zebedee Zebedee Zebedee,sun,{p}" for p in ("train", "test")]
    (folder / "rows.csv").write_text("\n".join(lines))
    (folder / "weather.yaml").write_text("data: {train: rows.csv}\nmodel: {type: logistic}")
    return folder, icodle("train", folder / "weather.yaml", "--out", folder / "model")


def test_train_prints_its_results_and_then_the_folder(trained):
    folder, printed = trained
    assert re.search(r"test +10 +0\.900", printed)
    assert printed.splitlines()[-1] == str(folder / "model")


def test_report_cites_mistakes_by_id_and_counts_blank_labels(trained):
    report = readable(trained[0] / "model" / "report.html")
    assert "row-test" in report
    assert "blank label: 1." in report
    assert "Grid search" in report
    assert "<b>" not in report


@pytest.mark.parametrize("name", ["report.html", "README.md"])
def test_model_folder_quotes_no_text_rare_word_or_path(trained, name):
    content = readable(trained[0] / "model" / name).lower()
    assert "sun" in content
    assert not re.search(f"zebedee|wet grey|{re.escape(str(trained[0]).lower())}", content)


def test_card_says_what_the_model_does_not_do(trained):
    card = (trained[0] / "model" / "README.md").read_text(encoding="utf-8")
    assert "no diagnosis" in card
    assert "does not mark words of suicide" in card


def test_evaluate_takes_the_test_part_and_quotes_text_only_on_request(trained, tmp_path):
    folder = trained[0]
    command = ["evaluate", folder / "rows.csv", "--model", folder / "model", "--out", tmp_path]
    assert "0.900" in icodle(*command)
    own, new = (json.loads((f / "metrics.json").read_text()) for f in (folder / "model", tmp_path))
    assert new["test"]["classes"] == own["test"]["classes"]
    assert "Zebedee" not in readable(tmp_path / "report.html")
    icodle(*command, "--show-text")
    assert "Zebedee" in readable(tmp_path / "report.html")


def test_evaluate_reads_named_columns_with_a_class_absent(trained, tmp_path):
    (tmp_path / "new.csv").write_text("Sky,Kind\nwarm bright sky,SUN\nplain old day,dull\n")
    command = ["evaluate", tmp_path / "new.csv", "--model", trained[0] / "model"]
    command += ["--column", "Sky", "--labels", "Kind", "--out", tmp_path / "out"]
    with pytest.raises(IcodleError, match=r'row 3: unknown label "dull".*--none'):
        icodle(*command)
    assert re.search(r"test +2 +1\.000", icodle(*command, "--none", "dull"))


@pytest.mark.parametrize("out", ["model", "model/inside"])
def test_evaluate_leaves_a_model_folder_alone(trained, out):
    folder = trained[0]
    command = ["evaluate", folder / "rows.csv", "--model", folder / "model", "--show-text"]
    with pytest.raises(IcodleError, match="another --out"):
        icodle(*command, "--out", folder / out)


@pytest.mark.parametrize("name", ["report.html", "README.md"])
def test_report_and_card_name_the_type_the_data_and_its_leaks(trained, name):
    content = readable(trained[0] / "model" / name)
    assert "of type logistic, trained on rows.csv" in content
    caveat = "1 test row shares the same or nearly the same text with train, so scores on test"
    assert content.index(caveat) < content.index("0.900")


@pytest.fixture(scope="module")
def thoughts(tmp_path_factory):
    """A model whose test rows were drawn from its one file, where some rows have two labels."""
    folder = tmp_path_factory.mktemp("thoughts")
    rows = [f"{text} n{i} m{i},{label}" for i in range(20) for label, text in WORDS.items()]
    rows += [f"warm bright sky o{i} p{i},<b>$rain$;sun" for i in range(10)]
    (folder / "rows.csv").write_text("\n".join(["text,label", *rows]))
    (folder / "e.yaml").write_text("data: {train: rows.csv}\nmodel: {type: naive_bayes}")
    icodle("train", folder / "e.yaml", "--out", folder / "model")
    return folder


def test_a_class_has_one_size(thoughts):
    card = (thoughts / "model" / "README.md").read_text(encoding="utf-8")
    in_data, in_results = re.findall(r"^\| sun \|.* (\d+) \|$", card, re.M)
    assert in_data == in_results


@pytest.mark.parametrize(
    ("name", "added", "expected"),
    [
        ("copy.csv", "", "was trained on copy.csv, so these results flatter"),
        ("rows.csv", "\nnew sky,sun", "another file called rows.csv"),
        ("new.csv", "\nnew sky,sun", None),
    ],
)
def test_evaluate_says_beside_the_figures_that_it_knows_the_file(
    thoughts, tmp_path, name, added, expected
):
    (tmp_path / name).write_text((thoughts / "rows.csv").read_text() + added)
    icodle("evaluate", tmp_path / name, "--model", thoughts / "model", "--out", tmp_path / "out")
    caveats = re.findall('"caveat">(.*flatter.*)', readable(tmp_path / "out/report.html"))
    assert [expected in each for each in caveats] == [True] * bool(expected)
