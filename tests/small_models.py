"""Fixtures for small models, each trained once for the whole test run."""

import json
from functools import cache

import pytest

from icodle.data.spreadsheets import write_csv

THOUGHTS = {
    "labeling": [
        "I'm a loser.",
        "I am such an idiot.",
        "He is a useless fool.",
        "I'm just a fraud, plain and simple.",
        "What a pathetic failure I am.",
    ],
    "should_statements": [
        "I should be better at this.",
        "I must not make mistakes.",
        "She ought to know what I need.",
        "I shouldn't need any help.",
        "People must treat me well.",
    ],
    "overgeneralization": [
        "I always fail.",
        "Nothing ever works out for me.",
        "Everyone leaves in the end.",
        "This happens every single time.",
        "They never listen.",
    ],
    "none": [
        "The bus came at six.",
        "We had soup for lunch.",
        "I walked to the café with my dog.",
        "It rained, so we stayed in and read.",
        "My sister starts her new job on Monday.",
    ],
}
ROWS = [(text, label) for label, texts in THOUGHTS.items() for text in texts]
TEXTS = [text for text, _ in ROWS]
RATES = {"learning_rate": 0.03, "vector_learning_rate": 0.03}
TINY = {
    "cnn": {
        "type": "cnn",
        "filters": 12,
        "filter_widths": [2, 5],
        "dilations": [2],
        "levels": 2,
        "dropout": 0,
    },
    "quantized": {"filters": 12, "filter_widths": [1, 2, 5], "dilations": [1, 3], "dropout": 0},
    "lstm": {"type": "lstm", "units": 12, "dropout": 0, "spatial_dropout": 0},
    "transformer": {"type": "transformer", "dropout": 0},
}


def settings(kind="cnn", **sections):
    """An experiment over thoughts.csv that is judged on the very rows that it learns."""
    return {
        "data": dict.fromkeys(["train", "dev", "test"], "thoughts.csv"),
        "text": {"min_count": 1},
        "embedding": {"source": "random", "width": 16},
        "model": TINY.get(kind, {"type": kind}),
        "training": {"epochs": 8, "patience": 8, "batch_size": 4} | RATES,
    } | sections


def write_files(folder, written):
    write_csv(folder / "thoughts.csv", ["text", "label"], ROWS)
    path = folder / "small.yaml"
    path.write_text(json.dumps(written, indent=1))
    return path


@pytest.fixture
def fit(tmp_path):
    """Run an experiment over thoughts.csv, and write no model folder."""
    from icodle.experiments.plan import read_plan
    from icodle.experiments.run import run

    return lambda written: run(read_plan(write_files(tmp_path, written)).experiment)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The source of an untrained BERT that needs no download."""
    keras_hub = pytest.importorskip("keras_hub")
    import keras

    keras.utils.set_random_seed(0)
    words = {word.strip(".,") for text in TEXTS for word in text.lower().split()}
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    folder = tmp_path_factory.mktemp("tiny-bert")
    keras_hub.tokenizers.BertTokenizer(pieces, lowercase=True).save_to_preset(str(folder))
    sizes = {"num_layers": 2, "num_heads": 2, "hidden_dim": 32, "intermediate_dim": 320}
    keras_hub.models.BertBackbone(len(pieces), dropout=0, **sizes).save_to_preset(str(folder))
    return f"hf:{folder}"


@pytest.fixture(scope="session")
def trained(tmp_path_factory, request):
    """A model type's run over thoughts.csv, and its whole model folder."""
    from icodle.experiments.plan import read_plan
    from icodle.experiments.run import run
    from icodle.experiments.train import write_folder

    @cache
    def train(kind):
        home, written = tmp_path_factory.mktemp(kind), settings(kind, quantize=kind == "quantized")
        if kind == "two_stages":
            training = {"epochs": 20, "patience": 20, "batch_size": 4, "learning_rate": 0.01}
            source = request.getfixturevalue("tiny_encoder")
            second = {
                "source": source,
                "layers": 2,
                "training": training,
                "score": [1e-6, 1 - 1e-6],
            }
            written |= {"model": TINY["lstm"], "second_stage": second}
        if kind == "transformer":
            written["embedding"] = {"source": request.getfixturevalue("tiny_encoder")}
            written["training"] |= {"learning_rate": 0.01}
        result = run(read_plan(write_files(home, written)).experiment)
        write_folder(result, home / "model")
        return result, home / "model"

    return train
