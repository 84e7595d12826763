import json
import shutil
from pathlib import Path

import pytest

import icodle
from icodle.errors import IcodleError


@pytest.fixture
def edited(tmp_path):
    def edit(change, encoding="utf-8"):
        folder = shutil.copytree(Path(__file__).parents[1] / "format_1/cnn", tmp_path / "model")
        path = folder / "icodle.json"
        path.write_text(json.dumps(json.loads(path.read_bytes()) | change), encoding)
        return folder

    return edit


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"labels": []}, "a name of its own"),
        ({"labels": ["rain", "rain"]}, "a name of its own"),
        ({"labels": ["rain", "none"]}, "a name of its own"),
        ({"labels": ["rain", "sun", "snow"]}, "names 3 labels, but the model has 2"),
        ({"kind": "baseline"}, "not those of such a model"),
    ],
)
def test_a_manifest_that_does_not_fit_its_files_is_refused(edited, change, cause):
    with pytest.raises(IcodleError, match=f"icodle.json: damaged.*{cause}"):
        icodle.load(edited(change))


def test_labels_may_be_renamed_in_notepad(edited):
    model = icodle.load(edited({"labels": ["wet", "dry"]}, "utf-8-sig"))
    assert model.predict(["It's pouring again."])["label"].tolist() == ["wet"]
