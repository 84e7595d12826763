"""Each file in experiments/ runs in a fresh clone, or says at once what it needs."""

import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import icodle
from icodle.cli import app
from icodle.embeddings.published import PUBLISHED
from icodle.errors import IcodleError
from icodle.experiments.comparison.combinations import combinations
from icodle.experiments.inputs import each_source
from icodle.experiments.plan import read_plan

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
NAMES = sorted(path.name for path in EXPERIMENTS.glob("*.yaml"))
BUILT_IN = {"bundled", "corpus", "random", "templates"}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """Without the data and vectors that this checkout may have."""
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(EXPERIMENTS, tmp_path / "experiments")


def needs(plan):
    rows = [row.first for row in combinations(plan) if not row.reference]
    return {source for each in (plan, *rows) for source in each_source(each.experiment)} - BUILT_IN


@pytest.mark.parametrize("name", ["cnn.yaml", "lstm.yaml", "embeddings.yaml"])
def test_the_main_experiments_need_no_file_or_download(clone, name):
    assert not needs(read_plan(clone / name))


@pytest.mark.parametrize("name", NAMES)
def test_an_experiment_names_its_downloads_or_stops_and_says_how_to_get_its_files(clone, name):
    plan = read_plan(clone / name)
    files = {source for source in needs(plan) if Path(source).is_absolute()}
    if not files:
        assert all(source in PUBLISHED or source.startswith("hf:") for source in needs(plan))
        assert not needs(plan) or "download" in plan.comment
        return
    for command in ("train", "compare", "tune"):
        error = CliRunner().invoke(app, [command, str(clone / name)]).exception
        assert isinstance(error, IcodleError)
        assert str(error).partition(": no such")[0] in files
        assert re.search(r"\w+\.py|icodle embeddings train", str(error))
    for script in re.findall(r"python (\S+\.py)", plan.comment):
        assert (EXPERIMENTS.parent / script).is_file()


def test_a_misspelt_file_is_still_offered_its_neighbour(write):
    write("thoughts.csv", "text,label\n")
    with pytest.raises(IcodleError, match=r'(?s)Did you mean "thoughts.csv".*# Ask the lab.$'):
        icodle.train(write("a.yaml", "# Ask the lab.\ndata: {train: thougts.csv}\n# Not this."))


def test_a_score_on_the_corpus_is_not_given_as_accuracy_on_peoples_writing(clone, capfd):
    changes = ["model={type: majority}", "data.limit=100"]
    folder = icodle.train(clone / "cnn.yaml", changes=changes).folder
    pages = [(folder / name).read_text(encoding="utf-8") for name in ("README.md", "report.html")]
    for shown in [capfd.readouterr().err, *pages]:
        assert "no measure of accuracy on people" in " ".join(shown.split())
