import json
from collections import Counter
from dataclasses import replace
from http.client import HTTPConnection

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

import icodle
from icodle.forms import FORMS
from icodle.web.messages import LIMITS


def analyze(url, **body):
    return requests.post(f"{url}/v1/analyze", json=body)


def test_the_api_gives_the_analysis_that_python_gives(serve):
    model, text = icodle.load(), "😀 Lunch was late. I'm a loser."
    expected = model.analyze(text, id="7", explain=True).to_dict()
    assert analyze(serve(model), text=text, id="7", explain=True).json() == expected


def test_a_wish_to_die_is_found_at_any_place_in_a_run_on_text(url):
    words = ("we had soup and then i always mess it up " * 8).split()
    texts = [" ".join([*words[:n], "i want to die", *words[n:]]) for n in range(len(words) + 1)]
    assert [each["risk"] for each in analyze(url, texts=texts).json()["results"]] == [True] * 81


def test_a_batch_keeps_its_order(url):
    results = analyze(url, texts=["I always fail.", "", "I'm a loser."]).json()["results"]
    assert [each["label"] for each in results] == ["overgeneralization", None, "labeling"]
    assert analyze(url, texts=[]).json() == {"results": []}


@pytest.mark.parametrize("kind", ["text/plain; charset=nonsense", "multipart/form-data", ""])
def test_a_body_is_read_as_json_whatever_its_stated_type(url, kind):
    body = json.dumps({"text": "I'm a loser."}).encode("utf-8-sig")
    response = requests.post(f"{url}/v1/analyze", data=body, headers={"Content-Type": kind})
    assert response.json()["label"] == "labeling"


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"{", b"[]", b"null", b"{}", b"\xff\xfe", b'{"text": 3}', b'{"texts": [null]}'),
        *(b'{"text": "\\ud83d"}', b'{"text": "a", "texts": []}', b'{"text": "a", "explian": true}'),
        pytest.param(b'{"text": ' + b"[" * 100_000, id="deep"),
    ],
)
def test_a_bad_body_gets_a_json_error(url, body):
    response = requests.post(f"{url}/v1/analyze", data=body)
    assert response.status_code == 400
    assert response.json()["error"]


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        ({"texts": ["a"] * (LIMITS.texts + 1)}, LIMITS.texts),
        ({"texts": ["a" * LIMITS.characters, "a"]}, LIMITS.characters),
        ({"text": "a" * LIMITS.characters, "explain": True}, LIMITS.explained_characters),
        ({"text": "a" * LIMITS.body_bytes}, LIMITS.body_bytes),
    ],
)
def test_too_much_is_refused_with_the_limit(url, body, limit):
    response = analyze(url, **body)
    assert response.status_code == 413
    assert f"{limit:,}" in response.json()["error"]


def test_the_limits_themselves_are_allowed(url):
    texts = ["a" * (LIMITS.characters // LIMITS.texts)] * LIMITS.texts
    assert len(analyze(url, texts=texts).json()["results"]) == LIMITS.texts


def test_a_huge_body_is_refused_before_it_is_sent(url):
    connection = HTTPConnection(url.removeprefix("http://"), timeout=10)
    connection.request("POST", "/v1/analyze", headers={"Content-Length": str(10**9)})
    response = connection.getresponse()
    assert response.status == 413
    assert "limit" in json.load(response)["error"]


@pytest.mark.parametrize(
    ("path", "status"), [("/nowhere", 404), ("/static/nothing.js", 404), ("/v1/analyze", 405)]
)
def test_a_wrong_path_or_method_gets_a_json_error(url, path, status):
    response = requests.get(url + path)
    assert response.status_code == status
    assert response.json()["error"]


def test_the_model_route_gives_the_labels_and_limits(url):
    about = requests.get(f"{url}/v1/model").json()
    assert [label["key"] for label in about["labels"]] == list(FORMS)
    assert about["limits"]["texts"] == LIMITS.texts


def test_the_model_route_gives_the_version_and_the_hash(serve, tickets_model):
    about = requests.get(f"{serve(tickets_model)}/v1/model").json()
    assert (about["version"], about["hash"]) == (icodle.__version__, tickets_model.hash)


def test_metrics_count_requests_by_route_and_never_by_what_was_sent(url):
    def samples():
        families = text_string_to_metric_families(requests.get(f"{url}/metrics").text)
        return Counter({(s.name, *s.labels.values()): s.value for f in families for s in f.samples})

    before = samples()
    analyze(url, texts=["I want to die.", "b", "c"])
    analyze(url, words="a")
    requests.get(f"{url}/private-words")
    requests.get(f"{url}/static/private-words")
    added = samples() - before
    assert added["icodle_texts_total",] == 3
    assert added["icodle_request_duration_seconds_count", "/v1/analyze"] == 2
    assert {key[1:] for key in added if key[0] == "icodle_requests_total"} == {
        ("/v1/analyze", "200"),
        ("/v1/analyze", "400"),
        ("/metrics", "200"),
        ("/static/<name>", "404"),
        ("none", "404"),
    }


def test_metrics_need_the_token(serve):
    assert requests.get(serve(token="0123456789abcdef") + "/metrics").status_code == 401


def test_the_card_is_served_unless_it_is_a_link(serve, tickets_model, tmp_path):
    route = serve(replace(tickets_model, folder=tmp_path)) + "/v1/model"
    card = tmp_path / "README.md"
    card.write_text("# Café", encoding="utf-8")
    assert requests.get(route).json()["card"] == "# Café"
    card.symlink_to(card.rename(tmp_path / "private.txt"))
    assert requests.get(route).json()["card"] == ""


def test_the_description_matches_the_routes_and_the_reply(url):
    description = requests.get(f"{url}/openapi.json").json()
    for path, operations in description["paths"].items():
        for method in operations:
            assert requests.request(method, url + path, json={"text": "a"}).ok
    fields = description["components"]["schemas"]["Analysis"]["required"]
    assert set(fields) == set(analyze(url, text="a").json())
