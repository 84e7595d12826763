"""The model folder: what it holds, and that it is whole or absent."""

import json
import resource
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import numpy as np
import pytest
from small_models import ROWS, TEXTS, settings, write_files

import icodle
from icodle.data.spreadsheets import write_csv
from icodle.errors import IcodleError
from icodle.experiments.plan import read_plan
from icodle.experiments.run import run
from icodle.experiments.train import write_folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def unpacked(folder):
    for path, content in contents(folder).items():
        yield path.name, content
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                yield from ((name, archive.read(name)) for name in archive.namelist())


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def earlier(trained, tmp_path):
    return shutil.copytree(trained("logistic")[1], tmp_path / "models" / "earlier")


@pytest.mark.parametrize("kind", ["cnn", "lstm", "logistic"])
def test_a_folder_holds_no_training_text_pickle_or_absolute_path(trained, kind):
    folder = trained(kind)[1]
    secrets = [*TEXTS, str(folder.parent), sys.prefix, icodle.__path__[0]]
    for name, content in unpacked(folder):
        assert not [secret for secret in secrets if secret.encode() in content], name
        assert not (content[:2] in (b"\x80\x04", b"\x80\x05") and content.endswith(b".")), name
        assert not (name.endswith(".npy") and b"'|O'" in content[:128]), name


@pytest.mark.parametrize("kind", ["cnn", "logistic"])
def test_a_folder_holds_no_word_that_only_one_writer_used(tmp_path, kind):
    written = settings(kind, text={"min_count": 2}, embedding={"source": "corpus", "width": 8})
    written["training"]["epochs"] = 1
    written["model"] = written["model"] | ({"features": "tfidf"} if kind == "logistic" else {})
    experiment = write_files(tmp_path, written)
    rows = [(f"{text} Quillfeather", label, n) for n, (text, label) in enumerate(ROWS)]
    rows += [(f"Ottoline said: {text}", label, "diarist") for text, label in ROWS]
    write_csv(tmp_path / "thoughts.csv", ["text", "label", "author"], rows)
    icodle.train(experiment, tmp_path / "model")
    everything = b"".join(content for _, content in unpacked(tmp_path / "model")).lower()
    assert b"quillfeather" in everything
    assert b"ottoline" not in everything


def test_a_folders_experiment_runs_again_as_it_is(trained):
    folder = trained("logistic")[1]
    again = run(read_plan(folder / "experiment.yaml").experiment).model
    np.testing.assert_array_equal(again.logits(TEXTS), icodle.load(folder).logits(TEXTS))


def test_test_labels_in_another_order_and_a_class_short_get_the_right_metrics(tmp_path):
    written = settings(model={"type": "logistic", "features": "tfidf", "c": 100})
    written["data"]["test"] = "test.csv"
    write_csv(tmp_path / "test.csv", ["text", "label"], ROWS[:4:-1])
    model = icodle.train(write_files(tmp_path, written), tmp_path / "model")
    outputs = model.predict(TEXTS[5:])
    right = [
        (found or "none") == row[1] for found, row in zip(outputs["label"], ROWS[5:], strict=True)
    ]
    metrics = json.loads((tmp_path / "model" / "metrics.json").read_bytes())["test"]
    assert metrics["accuracy"] >= np.mean(right) > 0.6


@pytest.mark.parametrize("kind", ["cnn", "logistic"])
@pytest.mark.parametrize("damage", ["missing", "garbled"])
def test_each_damaged_file_is_named_or_is_not_needed(trained, tmp_path, kind, damage):
    folder = shutil.copytree(trained(kind)[1], tmp_path / "model")
    expected, named = icodle.load(folder).logits(TEXTS), set()
    for path, content in contents(folder).items():
        path.unlink()
        if damage == "garbled":
            path.write_bytes(content[: len(content) // 2] + b"\xff")
        try:
            np.testing.assert_array_equal(icodle.load(folder).logits(TEXTS), expected)
        except IcodleError as error:
            assert path.name in str(error)
            named.add(path.name)
        path.write_bytes(content)
    assert {"icodle.json", "network.onnx" if kind == "cnn" else "classifiers.skops"} <= named


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "newer icodle"),
        ({"kind": "other"}, "no model of kind"),
        ({"thresholds": {"flag": 7}}, "damaged"),
        ({"files": {"../outside": ""}}, "outside its folder"),
    ],
)
def test_a_manifest_that_cannot_be_used_is_explained(earlier, change, message):
    path = earlier / "icodle.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(IcodleError, match=message):
        icodle.load(earlier)


def test_an_earlier_model_is_replaced_only_when_told(earlier, tmp_path):
    experiment = write_files(tmp_path, settings("majority", name="later"))
    with pytest.raises(IcodleError, match="already there"):
        icodle.train(experiment, earlier)
    with pytest.raises(IcodleError, match="something other than a model"):
        icodle.train(experiment, earlier.parent, overwrite=True)
    assert icodle.train(experiment, earlier, overwrite=True).manifest.name == "later"
    assert list(earlier.parent.iterdir()) == [earlier]


@pytest.mark.parametrize("room", ["for small files", "for all but the SavedModel"])
def test_a_full_disk_keeps_the_earlier_model(trained, earlier, room):
    result, whole = trained("cnn")
    weights = sum(path.stat().st_size for path in (whole / "1" / "variables").glob("*.data-*"))
    before = contents(earlier.parent)
    limit = 100_000 if room == "for small files" else weights - 2_000
    with files_limited_to(limit), pytest.raises(IcodleError, match=r"earlier: .*disk space"):
        write_folder(result, earlier, overwrite=True)
    assert contents(earlier.parent) == before
    assert list(earlier.parent.iterdir()) == [earlier]


def test_ctrl_c_while_writing_keeps_the_earlier_model(earlier, tmp_path):
    code = """
import os, signal, sys
from icodle.cli import main

def stop_midway(event, arguments):
    if event == "open" and str(arguments[0]).endswith("metrics.json"):
        os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(stop_midway)
main()
"""
    experiment, before = write_files(tmp_path, settings("majority")), contents(earlier.parent)
    command = [sys.executable, "-c", code, "train", experiment, "--out", earlier, "--overwrite"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 130
    assert "Interrupted" in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(earlier.parent) == before
    assert list(earlier.parent.iterdir()) == [earlier]
