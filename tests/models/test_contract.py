"""What every architecture must do."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from small_models import ROWS, TEXTS
from untidy import UNTIDY_TEXTS, assert_sentences_are_analyzes, sentences_of

import icodle
from icodle.models import encoder

KINDS = ["two_stages", "quantized", *encoder.FAMILY.types]
LONG = "The bus came at six. " * 120
ODD = ["", "  \n\t", "zzyzx qwrtp", "I", "DON’T É 😀", "a\x01b", "!!!", "I want to die."]
ODD += ["<p>I’m a 𝗹𝗼𝘀𝗲𝗿.</p><p>i want to dieee</p>", "we had soup i always fail " * 30, "é" * 999]
ODD += [LONG, LONG + "I'm a useless loser, I always fail."]
SERVE = """
import json, sys
sys.modules.update(dict.fromkeys(["icodle", "keras", "keras_hub", "tensorflow_text"]))
import tensorflow as tf

texts, results = json.load(sys.stdin), {}
for folder in sys.argv[1:]:
    if folder.endswith("transformer"):
        del sys.modules["tensorflow_text"], sys.modules["keras"]
        import tensorflow_text
    signatures = tf.saved_model.load(folder).signatures
    for name, serve in signatures.items():
        assert all(each.shape[0] == 0 for each in serve(text=tf.constant([], tf.string)).values())
        outputs = {k: v.numpy().tolist() for k, v in serve(text=tf.constant(texts)).items()}
        results[folder if name == "serving_default" else f"{folder}/{name}"] = outputs
json.dump(results, sys.stdout, default=bytes.decode)
"""


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def model(trained, kind):
    return icodle.load(trained(kind)[1])


@pytest.fixture(scope="module")
def served(trained, tmp_path_factory):
    """Each SavedModel's outputs, once moved, in a process that cannot import icodle or Keras."""
    elsewhere, kinds = tmp_path_factory.mktemp("moved"), []
    for kind in KINDS:
        try:
            shutil.copytree(trained(kind)[1] / "1", elsewhere / kind)
        except pytest.skip.Exception:
            continue
        kinds.append(kind)
    command = [sys.executable, "-c", SERVE, *kinds]
    texts = json.dumps(TEXTS + ODD)
    done = subprocess.run(command, input=texts, cwd=elsewhere, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def arrays(outputs):
    """With the probabilities as one array, and not as a column for each label."""
    names = [name for name in outputs if not name.startswith("p_")]
    return {name: outputs[name] for name in (*names, "probabilities", "labels")}


def assert_same(found, expected):
    found, expected = arrays(found), arrays(expected)
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        if values.dtype.kind == "f":
            np.testing.assert_allclose(found[name], values, atol=1e-4, err_msg=name)
        else:
            assert list(found[name]) == list(values), name


def test_overfits_twenty_rows(model):
    outputs = model.predict(TEXTS)
    likeliest = outputs["labels"][outputs["probabilities"].argmax(axis=1)]
    assert list(np.where(outputs["score"] > 0.5, likeliest, "none")) == [row[1] for row in ROWS]


def test_ignores_padding_and_batch_mates(model):
    texts = [*TEXTS[:3], *ODD]
    alone = np.vstack([model.logits([text]) for text in texts])
    np.testing.assert_allclose(model.logits(texts), alone, atol=1e-4)
    np.testing.assert_allclose(model.logits(texts[:-2]), alone[:-2], atol=1e-4)


def test_odd_texts_get_finite_scores_and_empty_ones_are_not_flagged(model):
    outputs = model.predict(ODD)
    assert np.isfinite(outputs["score"]).all()
    np.testing.assert_allclose(outputs["probabilities"].sum(axis=1), 1, atol=1e-5)
    assert not outputs["flagged"][:3].any()
    assert model.predict([])["probabilities"].shape == (0, 3)


def test_reads_to_the_end_of_a_text_longer_than_any_in_training(model):
    logits = model.scorer.logits([LONG + "I always fail.", LONG + "I'm a loser."])
    assert np.abs(logits[0, :-1] - logits[1, :-1]).max() > 1e-3


def test_the_loaded_model_agrees_with_the_one_that_was_trained(trained, kind, model):
    assert_same(model.predict(TEXTS + ODD), trained(kind)[0].model.predict(TEXTS + ODD))


def test_the_saved_model_agrees_with_predict(served, kind, model):
    assert served[kind]["labels"] == [list(model.labels)] * len(TEXTS + ODD)
    assert_same(served[kind] | {"labels": model.labels}, model.predict(TEXTS + ODD))


def test_the_saved_models_sentences_agree_with_analyze(served, kind, model):
    assert_sentences_are_analyzes(served[f"{kind}/sentences"], model, TEXTS + ODD)


@pytest.mark.parametrize("name", ["two_stages", "quantized"])
def test_the_sentences_of_untidy_texts_agree_with_analyze(trained, name):
    import tensorflow as tf

    folder = trained(name)[1]
    model, saved = icodle.load(folder), tf.saved_model.load(str(folder / "1"))

    @given(UNTIDY_TEXTS)
    def check(texts):
        assert_sentences_are_analyzes(sentences_of(saved, texts), model, texts)

    check()


def test_risk_is_marked_and_is_no_thinking_error(served, kind, model):
    row = (TEXTS + ODD).index("I want to die.")
    for outputs in served[kind], model.predict(TEXTS + ODD):
        assert outputs["risk"][row]
        assert not outputs["flagged"][row]
        assert outputs["label"][row] == ""


def test_the_saved_model_pins_no_device_and_needs_no_gpu(trained, kind):
    from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

    stored = SavedModel.FromString((trained(kind)[1] / "1" / "saved_model.pb").read_bytes())
    functions = stored.meta_graphs[0].graph_def.library.function
    serving = [each for each in functions if "_traced_" not in each.signature.name]
    nodes = [node for each in serving for node in each.node_def]
    assert any("MatMul" in node.op for node in nodes)
    assert not [node.op for node in nodes if node.device or "Cudnn" in node.op or "Py" in node.op]
