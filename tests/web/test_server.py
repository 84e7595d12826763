import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest
import requests
from typer.testing import CliRunner

from icodle.cli import app
from icodle.errors import IcodleError
from icodle.web import server
from icodle.web.messages import LIMITS

SECRET = "Zanzibar"

# `icodle serve`, reporting each file that it writes and each connection that it makes.
WATCHED = """
import atexit, logging, os, sys
from icodle.cli import main
from icodle.inference.reader import Reader

def watch(event, details):
    writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
    if writes or event in ("socket.connect", "socket.sendto", "subprocess.Popen"):
        print("ESCAPE", event, details, file=sys.stderr)

def read(self, texts, real=Reader.read):
    if any("explode" in text for text in texts):
        raise RuntimeError(texts)
    return real(self, texts)

Reader.read = read
logging.basicConfig(level=logging.DEBUG)
heavy = {"tensorflow", "keras", "gensim", "sklearn"}
atexit.register(lambda: print("Heavy:", sorted(heavy & set(sys.modules)), file=sys.stderr))
sys.addaudithook(watch)
main()
"""
OTHER_SERVER = """
from wsgiref.simple_server import make_server
from icodle.web.wsgi import application

server = make_server("127.0.0.1", 0, application)
print(f"http://127.0.0.1:{server.server_port}/", flush=True)
server.serve_forever()
"""


@contextmanager
def running(script, log, *arguments, **variables):
    command = [sys.executable, "-B", "-c", script, *arguments]
    with log.open("w") as errors:
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, env=os.environ | variables
        )
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()
            errors.write(process.communicate(timeout=30)[0])


def test_no_text_reaches_a_log_a_file_or_another_host(tmp_path):
    text = f"I'm a loser, {SECRET}."
    cases = [
        ("v1/analyze", {"text": text, "explain": True}, 200),
        # Waitress would put a reply, and a request, of these sizes in a temporary file.
        ("v1/analyze", {"text": f"{SECRET}.\n" * 9_000}, 200),
        ("v1/analyze", {"text": SECRET * (LIMITS.body_bytes // 4)}, 413),
        ("v1/analyze", {"text": f"{text} explode"}, 500),
        ("v1/analyze", {"text": "a", SECRET: 1}, 400),
        (f"{SECRET}?text={SECRET}", {}, 404),
        ("page/marks", {"text": text}, 200),
        ("page/marks", {"text": f"{text} explode"}, 500),
        ("page/thought", {"text": text, "at": 0}, 200),
        ("page/response", {"text": text}, 200),
    ]
    with running(WATCHED, tmp_path / "log", "serve", "--port", "0") as url:
        for path, body, status in cases:
            assert requests.post(url + path, json=body).status_code == status
        assert requests.get(url, headers={"Host": SECRET}).status_code == 400
        assert SECRET.lower() not in requests.get(f"{url}metrics").text.lower()
    log = (tmp_path / "log").read_text()
    assert log.count("RuntimeError in") == 2
    assert SECRET.lower() not in log.lower()
    assert "ESCAPE" not in log
    assert "Heavy: []" in log


def test_the_wsgi_entry_point_is_set_up_by_the_environment(tmp_path):
    token = "0123456789abcdef"
    variables = {"ICODLE_TOKEN": token, "ICODLE_SUPPORT_NOTICE": "Ring the clinic."}
    variables |= {"ICODLE_FLAG_THRESHOLD": "0.75", "ICODLE_RISK_THRESHOLD": "0.125"}
    with running(OTHER_SERVER, tmp_path / "log", **variables) as url:
        assert requests.get(url).status_code == 401
        assert "Ring the clinic." in requests.get(url, auth=("", token)).text
        used = requests.get(f"{url}v1/model", auth=("", token)).json()["thresholds"]
    assert (used["flag"], used["risk"], used["detector"]) == (0.75, 0.125, 0.125)


def test_serve_takes_thresholds_as_options_or_variables(monkeypatch):
    sites, idle = [], SimpleNamespace(effective_port=0, run=lambda: None)
    monkeypatch.setattr(server, "create_server", lambda site, *_: sites.append(site) or idle)
    words = ["serve", "--model", "fast", "--flag-threshold", "0.75"]
    CliRunner().invoke(app, words, env={"ICODLE_RISK_THRESHOLD": "0.125"}, catch_exceptions=False)
    used = sites[0].model.rules.thresholds
    assert (used.flag, used.risk, used.detector) == (0.75, 0.125, 0.125)


@pytest.mark.parametrize(
    "heavy", [{"text": "Stall here. " * 4_000}, {"text": "Stall here. " * 200, "explain": True}]
)
def test_light_requests_are_answered_while_eight_heavy_ones_wait(serve, tickets_model, heavy):
    started, released = threading.Event(), threading.Event()

    def logits(texts):
        if "Stall" in texts[0]:
            started.set()
            released.wait()
        return tickets_model.scorer.logits(texts)

    url = serve(replace(tickets_model, scorer=SimpleNamespace(logits=logits)))
    with ThreadPoolExecutor(8) as pool:
        waiting = [pool.submit(requests.post, f"{url}/v1/analyze", json=heavy) for _ in range(8)]
        try:
            assert started.wait(20)
            for light in [{"text": "My parcel.", "explain": True}, {"text": "Hello. " * 2_000}] * 3:
                assert requests.post(f"{url}/v1/analyze", json=light, timeout=10).ok
            assert requests.get(f"{url}/health", timeout=10).ok
        finally:
            released.set()
    assert all(each.result().ok for each in waiting)


def test_listening_beyond_loopback_needs_a_token(cli):
    result = cli("serve", "--host", "0.0.0.0", "--port", "0", timeout=60)
    assert result.returncode == 2
    assert "--token" in result.stderr


@pytest.mark.parametrize(
    ("words", "variables"), [(["--token", ""], {}), ([], {"ICODLE_TOKEN": ""})]
)
def test_an_empty_token_is_refused(monkeypatch, words, variables):
    monkeypatch.setattr(server, "create_server", lambda *_: pytest.fail("The site was started."))
    with pytest.raises(IcodleError, match="token must be at least"):
        CliRunner().invoke(app, ["serve", *words], env=variables, catch_exceptions=False)


@contextmanager
def stalled(url, count):
    """Connections that have sent the start of a request."""
    address = "127.0.0.1", int(url.rpartition(":")[2])
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(address, 5)) for _ in range(count)]
        for client in clients:
            client.sendall(b"GET /health HTTP/1.1\r\nX-Slow: ")
        yield clients


def test_a_hundred_stalled_connections_do_not_hold_up_another(url):
    with stalled(url, 100):
        assert requests.get(f"{url}/health", timeout=5).ok


def test_a_full_server_drops_clients_that_trickle(serve, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 6)
    monkeypatch.setattr(server, "CROWDED_SECONDS", 0.3)
    with stalled(serve(), 8) as (*slow, last):
        last.sendall(b"no\r\nHost: localhost\r\n\r\n")
        last.settimeout(0.05)
        answer, deadline = b"", time.monotonic() + 5
        while not answer and time.monotonic() < deadline:
            for client in slow:
                with suppress(ConnectionError):
                    client.sendall(b"x")
            with suppress(TimeoutError):
                answer = last.recv(12)
    assert answer == b"HTTP/1.1 200"


def test_a_silent_connection_is_closed(serve, monkeypatch):
    monkeypatch.setattr(server, "IDLE_SECONDS", 0)
    with stalled(serve(), 1) as (client,), suppress(ConnectionResetError):
        assert client.recv(1) == b""


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", port, timeout=60)
    assert result.returncode == 2
    assert f"port {port}" in result.stderr
