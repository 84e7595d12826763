"""The examples in the docs run, and the reference matches the schema."""

import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from icodle.experiments.schema import Experiment
from icodle.models.registry import model_types
from icodle.training.settings import DistillationSettings, ReaderSettings, SecondStageSettings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}
SECTIONS = {
    name: Experiment.model_fields[name].annotation
    for name in ("data", "text", "embedding", "training", "thresholds")
} | {
    "distillation": DistillationSettings,
    "second_stage": SecondStageSettings,
    "reader": ReaderSettings,
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_in_order_in_an_empty_folder(page, tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "HF_HUB_OFFLINE": "1"}
    for indent, language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        code = re.sub(f"(?m)^{indent}", "", block)
        if language == "yaml" and (named := re.match(r"# (\S+\.yaml)\n", code)):
            (tmp_path / named[1]).write_text(code, encoding="utf-8")
        elif language in RUNNERS:
            done = subprocess.run(
                [*RUNNERS[language], code],
                cwd=tmp_path,
                env=environment,
                input="",
                capture_output=True,
                encoding="utf-8",
                timeout=600,
            )
            assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\(([^)#:]+)[)#]", prose)
    assert not [link for link in links if not (page.parent / link).exists()]


def documented():
    """Each key's cell of defaults, by the names in the heading above its table."""
    tables, names = defaultdict(dict), []
    for line in BLOCK.sub("", (ROOT / "docs/experiments.md").read_text("utf-8")).splitlines():
        if line.startswith("#"):
            names = re.findall(r"`(\w+)`", line) or ["top"]
        elif row := re.match(r"\| `(\w+)` \|([^|]*)\|", line):
            for name in names:
                tables[name][row[1]] = row[2].strip()
    return tables


@pytest.mark.parametrize(
    ("name", "section"), ({"top": Experiment} | SECTIONS | model_types()).items()
)
def test_the_reference_has_every_key_with_its_default(name, section):
    cells = documented()[name]
    elsewhere = {"type", *(("model", *SECTIONS) if name == "top" else ())}
    assert cells.keys() == section.model_fields.keys() - elsewhere
    for key, cell in cells.items():
        field = section.model_fields[key]
        default = field.get_default(call_default_factory=True)
        if literal := re.fullmatch(r"`([^`]+)`", cell):
            stated = YAML(typ="safe").load(literal[1])
            assert stated == (list(default) if isinstance(default, tuple) else default), key
        elif not cell and key != "search":
            assert default in (None, (), {}), key
        assert (cell == "required") == field.is_required(), key
