"""Downloads, and the published vectors that use them, against a server on this computer."""

import gzip
import hashlib
import io
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from rich.console import Console
from typer.testing import CliRunner

from icodle.cli.embeddings import app
from icodle.download import download
from icodle.embeddings import published
from icodle.errors import IcodleError

CONTENT = gzip.compress(b"2 2\nthe 0.5 1.5\ncat 2.0 3.0\n")
MD5 = hashlib.md5(CONTENT).hexdigest()


@pytest.fixture
def served(tmp_path):
    (tmp_path / "site/tiny").mkdir(parents=True)
    (path := tmp_path / "site/tiny/tiny.gz").write_bytes(CONTENT)
    return path


@pytest.fixture
def host(served, tmp_path, monkeypatch):
    monkeypatch.setenv("ICODLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_file_is_fetched_once(host, served):
    arguments = f"{host}/tiny/tiny.gz", hashlib.sha256(CONTENT).hexdigest()
    download(*arguments)
    served.unlink()
    assert download(*arguments).read_bytes() == CONTENT


def test_a_damaged_copy_is_fetched_again(host):
    download(f"{host}/tiny/tiny.gz", f"md5:{MD5}").write_bytes(b"damaged")
    assert download(f"{host}/tiny/tiny.gz", f"md5:{MD5}").read_bytes() == CONTENT


def test_a_download_with_the_wrong_checksum_is_not_kept(host, served, tmp_path):
    served.write_bytes(b"<html>Please sign in")
    with pytest.raises(IcodleError, match="does not match its checksum"):
        download(f"{host}/tiny/tiny.gz", f"md5:{MD5}")
    assert not list((tmp_path / "cache/downloads").iterdir())


def test_a_failed_download_says_where_to_put_the_file_by_hand(host, served):
    with pytest.raises(IcodleError, match="404 Client Error") as failure:
        download(f"{host}/gone.gz", f"md5:{MD5}")
    served.rename(str(failure.value).partition("save it as ")[2])
    assert download(f"{host}/gone.gz", f"md5:{MD5}").read_bytes() == CONTENT


def test_a_server_that_hangs_up_is_named_as_the_cause(host, monkeypatch):
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda _: None)
    with pytest.raises(IcodleError, match="broke off"):
        download(f"{host}/tiny/tiny.gz", f"md5:{MD5}")


def test_a_terminal_gets_a_progress_bar(host, monkeypatch):
    terminal = Console(file=(screen := io.StringIO()), force_terminal=True, _environ={})
    for module in ("download", "progress"):
        monkeypatch.setattr(f"icodle.{module}.console", terminal)
    download(f"{host}/tiny/tiny.gz", f"md5:{MD5}")
    assert f"{len(CONTENT)}/{len(CONTENT)} bytes" in screen.getvalue()


def test_fetched_vectors_open_by_name_without_the_server(host, served, monkeypatch):
    monkeypatch.setattr(published, "RELEASES", host)
    monkeypatch.setattr(published, "PUBLISHED", {"tiny": published.Published("tiny", 2, 0, MD5)})
    run = partial(CliRunner().invoke, app)
    assert run("list").stdout.endswith("no\n")
    assert run("fetch tiny").stdout == "tiny: 2 words, 2 dimensions\n"
    assert run("list").stdout.endswith("yes\n")
    served.unlink()
    assert published.open_vectors("tiny").lookup(["cat"])[0].tolist() == [[2, 3]]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("glove-twiter-25", 'Did you mean "glove-twitter-25"'),
        ("randon", 'Did you mean "random"'),
        ("random", "only as an experiment"),
        ("bert", "random, corpus, bundled, hf:OWNER/NAME"),
        ("/missing/glove.txt", "glove.txt: there is no such file"),
    ],
)
def test_an_unknown_source_gets_a_suggestion(source, message):
    with pytest.raises(IcodleError, match=message):
        published.open_vectors(source)
