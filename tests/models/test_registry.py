import subprocess
import sys
from pathlib import Path

import pytest

from icodle import models
from icodle.experiments.plan import Plan
from icodle.models.registry import families

ROOT = Path(__file__).parents[2]


def test_every_folder_of_models_is_a_registered_family():
    folders = list(Path(models.__file__).parent.glob("*/__init__.py"))
    assert len(list(families())) == len(folders)


@pytest.mark.parametrize(
    ("model", "embedding", "kind"),
    [
        ("cnn", {}, "words"),
        ("lstm", {"source": "hf:a/b"}, "encoder"),
        ("lstm", {"source": "hf:a/b", "static": True}, "words"),
        ("transformer", {}, "encoder"),
        ("svm", {"source": "hf:a/b"}, "baseline"),
        ("majority", {}, "baseline"),
        ("holographic", {}, "holographic"),
        ("history", {}, "history"),
    ],
)
def test_an_experiments_family_follows_its_type_and_embedding(model, embedding, kind):
    plan = Plan({"data": {"train": "corpus"}, "model": {"type": model}, "embedding": embedding})
    assert plan.experiment.family.kind == kind


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("icodle.load('tests/format_1/cnn').analyze('Rain.')", "icodle.settings"),
        (
            "import icodle.experiments.plan as p; p.read_plan('experiments/cnn.yaml').experiment",
            "numpy",
        ),
    ],
)
def test_no_familys_libraries_are_imported_before_they_are_needed(code, unwanted):
    heavy = {"tensorflow", "keras", "gensim", "sklearn", unwanted}
    script = f"import icodle, sys; {code}; print(*{heavy} & set(sys.modules), end='')"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b""
