"""The SavedModel against TensorFlow Serving's definitions. The server itself is not run."""

import numpy as np
import pytest

SIGNATURES = ["serving_default", "sentences"]
REQUESTS = [["I'm a loser. We had soup.", ""], ["😀"], ["I always fail.\n\nIt rained. We read."]]


@pytest.fixture(scope="module")
def folder(trained):
    return trained("cnn")[1] / "1"


@pytest.fixture(scope="module")
def predict(folder):
    """As the server does: it loads the graph into a session, and feeds and fetches by name."""
    import tensorflow as tf

    session = tf.compat.v1.Session(graph=tf.Graph())
    with session.graph.as_default():
        signatures = tf.compat.v1.saved_model.load(session, ["serve"], str(folder)).signature_def

    def run(name, **inputs):
        signature = signatures[name]
        assert inputs.keys() == set(signature.inputs)
        feeds = {signature.inputs[key].name: values for key, values in inputs.items()}
        return session.run({key: info.name for key, info in signature.outputs.items()}, feeds)

    yield run
    session.close()


def test_the_warm_up_requests_run_each_signature(folder, predict):
    import tensorflow as tf
    from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

    records = tf.data.TFRecordDataset(str(folder / "assets.extra" / "tf_serving_warmup_requests"))
    requests = [PredictionLog.FromString(each.numpy()).predict_log.request for each in records]
    assert {request.model_spec.signature_name for request in requests} == set(SIGNATURES)
    for request in requests:
        inputs = {key: tf.make_ndarray(tensor) for key, tensor in request.inputs.items()}
        assert predict(request.model_spec.signature_name, **inputs)["score"].any()


@pytest.mark.parametrize("name", SIGNATURES)
@pytest.mark.parametrize("texts", [*REQUESTS, [""]])
def test_every_output_can_be_given_as_a_row_of_json_for_each_instance(predict, name, texts):
    for key, values in predict(name, text=texts).items():
        assert values.shape[:1] == (len(texts),), key
        assert values.dtype in (np.float32, np.int64, bool, object), key
        assert not key.endswith("_bytes")  # The server would give it in base64.
        assert values.dtype != np.float32 or np.isfinite(values).all()


@pytest.mark.parametrize("name", SIGNATURES)
def test_requests_that_are_batched_and_split_again_get_their_own_answers(predict, name):
    merged = predict(name, text=[text for texts in REQUESTS for text in texts])
    edges = np.cumsum(list(map(len, REQUESTS)))[:-1]
    for number, texts in enumerate(REQUESTS):
        for key, alone in predict(name, text=texts).items():
            own = np.split(merged[key], edges)[number][tuple(map(slice, alone.shape))]
            if alone.dtype == np.float32:
                np.testing.assert_allclose(own, alone, atol=1e-5)
            else:
                np.testing.assert_array_equal(own, alone)
