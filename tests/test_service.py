import runpy
import threading
from pathlib import Path

import pytest
import requests
from untidy import assert_sentences_are_analyzes

import icodle

SERVICE = Path(__file__).parents[1] / "examples" / "service.py"


@pytest.fixture(scope="module")
def post(trained):
    make_server = runpy.run_path(str(SERVICE))["make_server"]
    with make_server(str(trained("cnn")[1] / "1"), 0) as server, requests.Session() as session:
        session.trust_env = False
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda path="", **options: session.post(
            f"http://127.0.0.1:{server.server_port}{path}", **options
        )
        server.shutdown()


def test_the_service_answers_as_predict_does(post, trained):
    texts = ["I’m a loser.", "", "I want to die.", "\ud83d"]
    answer = post(json={"texts": texts}).json()
    expected = icodle.load(trained("cnn")[1]).predict(texts)
    assert answer["score"] == pytest.approx(expected["score"], abs=1e-4)
    assert answer["label"] == expected["label"].tolist()
    assert answer["risk"] == expected["risk"].tolist()


def test_the_service_gives_sentences_as_analyze_does(post, trained):
    texts = ["😀 We had soup. I’m a loser.", ""]
    answer = post("/sentences", json={"texts": texts}).json()
    assert_sentences_are_analyzes(answer, icodle.load(trained("cnn")[1]), texts)


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"texts": "one"}', b'{"texts": [1]}'])
def test_a_wrong_request_is_told_the_right_form(post, body):
    answer = post(data=body)
    assert answer.status_code == 400
    assert "texts" in answer.json()["error"]
