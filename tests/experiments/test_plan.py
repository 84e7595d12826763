import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from icodle.errors import IcodleError
from icodle.experiments.plan import Plan, read_plan, write_experiment
from icodle.files import BUNDLED

DATA = "data: {train: corpus}\n"
TEACHER = DATA + "distillation:\n  teacher:\n"


@pytest.fixture
def read(tmp_path):
    def read(text, *assignments, encoding="utf-8"):
        (tmp_path / "mine.yaml").write_bytes(text.encode(encoding))
        return read_plan(tmp_path / "mine.yaml", assignments).experiment

    return read


def test_only_the_training_data_is_required(read):
    experiment = read(DATA)
    assert (experiment.name, experiment.model.type) == ("mine", "cnn")


def test_1e_3_is_a_number_and_yes_no_and_on_are_words(read):
    data = "data: {train: corpus, classes: [yes, no, on, None, NA, 1]}\n"
    experiment = read(data + "training: {learning_rate: 1e-3}")
    assert experiment.training.learning_rate == 0.001
    assert experiment.data.classes == ("yes", "no", "on", "None", "NA", "1")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(read, encoding):
    text = "name: café\ndata:\n  train: corpus\n"
    assert read(text.replace("\n", "\r\n"), encoding=encoding) == read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected YAML settings"),
        ("- a", "expected YAML settings"),
        ("seed: 1", "data.train: this is required"),
        ("data: rows.csv", "line 1: data: expected a section"),
        (DATA + "seed: 1\nseed: 2", 'line 3: .*duplicate key "seed"'),
        (DATA + "model:\n\ttype: cnn", "line 3: .*not tabs"),
        (DATA + "trainning: {}", 'line 2: trainning: unknown key. Did you mean "training"'),
        (DATA + "model:\n  filtres: 3", 'line 3: model.filtres: .*"filters"'),
        (DATA + "epochs: 3", 'Did you mean "training.epochs"'),
        (DATA + "model: {units: 3}", "for the type lstm"),
        (DATA + "model: {type: lstn}", 'Did you mean "lstm"'),
        (DATA + "model: lstm", "model: expected a section"),
        (DATA + "model: {type: transformer}\ntraining: 5", "line 3: training: expected a section"),
        (DATA + "training:\n  epochs: 0", "line 3: training.epochs: .*greater than 0; got 0"),
        (DATA + "training: {learning_rate: .nan}", "finite"),
        (DATA + "name: ../outside", "line 2: name"),
        (DATA + "seed: !!python/object/apply:os.getpid []", "not valid YAML"),
        (DATA + "seed: " + "[" * 2000, "not valid YAML"),
        (DATA + "seed: &self [*self]", "aliases"),
        (DATA + "start_from: nowhere/model", "line 2: start_from: .*not a model folder"),
        (TEACHER + "    model: {type: lstn}", 'line 4: distillation.teacher.model.type: .*"lstm"'),
        (TEACHER + "    data: {train: other.csv}", "distillation.teacher.data: unknown key"),
        (TEACHER + "    1: 2", "distillation.teacher"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_with_its_place(read, text, message):
    with pytest.raises(IcodleError, match=rf"mine\.yaml.*{message}"):
        read(text)


@pytest.mark.parametrize("level", ["[{0}, {0}, {0}]", "{{<<: [{0}, {0}, {0}]}}"])
def test_an_alias_bomb_is_refused(read, level):
    levels = [f"k{n + 1}: &k{n + 1} {level.format(f'*k{n}')}" for n in range(40)]
    with pytest.raises(IcodleError, match="aliases"):
        read(DATA + "\n".join(["k0: &k0 {a: 1}", *levels]))


def test_a_change_does_not_reach_through_an_alias(read):
    text = "training: &both {epochs: 2}\n" + TEACHER + "    training: *both"
    experiment = read(text, "training.epochs=9")
    assert experiment.training.epochs == 9
    assert experiment.distillation.teacher["training"]["epochs"] == 2


KEYS = ["data", "data.train", "data.weights", "model", "model.type", "model.filters", "text"]
KEYS += ["embedding.source", "training", "start_from", "compare", "compare.seed", "name", "risk"]
KEYS += ["distillation", "distillation.teacher", "distillation.teacher.model", "search", "tune"]
WORDS = st.sampled_from(["", "svm", "bundled", "type", "a/b"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS | st.none(), inner),
    max_leaves=3,
)


@given(changes=st.dictionaries(st.sampled_from(KEYS), VALUES, min_size=1, max_size=2))
def test_any_value_anywhere_is_accepted_or_explained(changes):
    try:
        assert Plan({"data": {"train": "corpus"}}, place="here").vary(changes).experiment.name
    except IcodleError as error:
        assert str(error).startswith("here: ")


def test_paths_are_relative_to_the_file_even_for_the_teacher(read, tmp_path):
    text = "data: {train: a.csv}\ndistillation: {teacher: {embedding: {source: b.vec}}}"
    experiment = read(text)
    assert experiment.data.train == (str(tmp_path / "a.csv"),)
    assert experiment.distillation.teacher["embedding"]["source"] == str(tmp_path / "b.vec")


def test_a_path_typed_in_a_shell_is_found_from_the_shell(read, monkeypatch):
    monkeypatch.chdir(BUNDLED.parents[1])
    assert read(DATA, "start_from=icodle/bundled").start_from == str(BUNDLED)


@pytest.mark.parametrize(
    "text",
    [
        "data: {train: [a.csv, corpus], classes: [yes, '1', 'null'], weights: {a.csv: 2}}",
        DATA + "model: {type: svm}\nembedding: {source: vectors/a.vec}",
        DATA + "model: {type: transformer}",
        DATA + "start_from: bundled\nembedding: {trainable: false}",
        TEACHER + "    embedding: {source: vectors/a.vec}\n  unlabelled: more.txt",
        TEACHER + "    start_from: bundled",
    ],
)
def test_a_written_experiment_reads_back_the_same_with_no_absolute_path(read, tmp_path, text):
    experiment = read(text)
    folder = tmp_path / "deep" / "model"
    folder.mkdir(parents=True)
    (tmp_path / "link").symlink_to(folder)
    write_experiment(experiment, tmp_path / "link" / "experiment.yaml")
    assert str(tmp_path) not in (folder / "experiment.yaml").read_text()
    assert read_plan(tmp_path / "link" / "experiment.yaml").experiment == experiment


def test_start_from_gives_the_base_models_settings(read):
    experiment = read(DATA + "start_from: bundled\nmodel: {dropout: 0.123}")
    base = json.loads((BUNDLED / "network.json").read_bytes())["settings"]
    assert experiment.model.model_dump(mode="json") == base | {"dropout": 0.123}


@pytest.mark.parametrize(
    "change",
    ["model.type=svm", "model.hidden=7", "text.lowercase=false", "embedding.source=random"],
)
def test_a_setting_that_contradicts_start_from_is_refused(read, change):
    with pytest.raises(IcodleError, match=f"{change.partition('=')[0]}: the model in start_from"):
        read(DATA + "start_from: bundled", change)


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parents[2].glob("experiments/*.yaml")), ids=lambda p: p.name
)
def test_our_own_experiments_are_valid(path):
    assert read_plan(path).experiment.data.train


def test_an_encoder_folder_is_relative_to_the_file_and_written_so(read, tmp_path, monkeypatch):
    for folder in ("bert", "shell/owner/name", "model"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shell")
    assert read(DATA + "embedding: {source: hf:owner/name}").embedding.source == "hf:owner/name"
    typed = read(DATA, "embedding.source=hf:owner/name")
    assert typed.embedding.source == f"hf:{tmp_path / 'shell/owner/name'}"

    experiment = read(DATA + "embedding: {source: hf:bert}")
    assert experiment.embedding.source == f"hf:{tmp_path / 'bert'}"
    write_experiment(experiment, written := tmp_path / "model/experiment.yaml")
    assert "hf:../bert" in written.read_text()
    assert read_plan(written).experiment == experiment
