"""What requirements-inference.txt gives. `make test-inference` installs it, and runs these."""

import json
import os
import subprocess
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import requests

WISH = "I want to die."
FORMAT_1 = Path(__file__).with_name("format_1").absolute()
EXPERIMENT = Path(__file__).parents[1].absolute() / "experiments" / "quickstart.yaml"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.fixture(scope="module")
def venv():
    if not (folder := os.environ.get("ICODLE_INFERENCE_VENV")):
        pytest.skip("needs the environment that `make test-inference` installs")
    return Path(folder).absolute()


@pytest.fixture
def run(venv, tmp_path, monkeypatch):
    """One of its programs, away from the source."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return lambda program, *words: subprocess.run(
        [venv / "bin" / program, *words], capture_output=True, encoding="utf-8"
    )


def test_it_takes_under_300_mb_and_has_no_tensorflow(venv, run):
    assert sum(path.lstat().st_size for path in venv.rglob("*")) < 300e6
    assert "No module named" in run("python", "-c", "import tensorflow").stderr


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "html"])
def test_analyze_writes_every_format(run, format):
    done = run(
        "icodle", "analyze", "--text", f"I'm a loser. {WISH}", "--format", format, "--explain"
    )
    assert done.returncode == 0, done.stderr
    assert WISH in done.stdout


def test_analyze_reads_every_type_of_file_but_parquet(run):
    files = {
        "a.csv": f"text\nCafé closed. {WISH}\n".encode("cp1252"),
        "a.txt": WISH.encode("utf-16"),
        "a.md": f"# Monday\n\n**Tired.** {WISH}".encode(),
        "a.html": f"<p>{WISH}</p>".encode(),
        "a.vtt": f"WEBVTT\n\n00:00.000 --> 00:02.000\n{WISH}\n".encode(),
    }
    for name, content in files.items():
        Path(name).write_bytes(content)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "text", WISH
    book.save("a.xlsx")
    with zipfile.ZipFile("a.docx", "w") as word:
        body = f"<w:body><w:p><w:r><w:t>{WISH}</w:t></w:r></w:p></w:body>"
        word.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}">{body}</w:document>')
    for path in Path().iterdir():
        done = run("icodle", "analyze", path, "--model", "fast", "--format", "jsonl")
        assert done.returncode == 0, done.stderr
        assert WISH in [each["text"] for each in json.loads(done.stdout)["sentences"]], path


def test_python_loads_the_bundled_models_and_stored_networks(run):
    code = (
        "import icodle, sys; [print(icodle.load(n).analyze('Rain.').score) for n in sys.argv[1:]]"
    )
    done = run("python", "-c", code, "bundled", "fast", FORMAT_1 / "cnn", FORMAT_1 / "lstm")
    assert len(done.stdout.split()) == 4, done.stderr


@pytest.mark.usefixtures("run")
def test_serve_answers(venv):
    command = [venv / "bin" / "icodle", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip()
            assert requests.post(f"{url}v1/analyze", json={"text": WISH}).json()["risk"]
            thought = {"text": "I'm a loser.", "at": 0}
            assert requests.post(f"{url}page/thought", json=thought).ok
            for route in "", "v1/model", "metrics", "openapi.json":
                assert requests.get(url + route).ok, route
        finally:
            server.terminate()


@pytest.mark.parametrize(
    "words",
    [
        ["train", EXPERIMENT],
        ["export"],
        ["trends", FORMAT_1 / "weather.csv"],
        ["analyze", "--text", "Rain.", "--model", FORMAT_1 / "logistic"],
    ],
    ids=lambda words: words[0],
)
def test_a_command_that_needs_more_says_what_to_install(run, words):
    done = run("icodle", *words)
    assert done.returncode == 2
    assert done.stderr.endswith("pip install .\n")
    assert not list(Path().iterdir())


def test_parquet_names_the_one_package_that_it_needs(run):
    pl.DataFrame({"text": [WISH]}).write_parquet("a.parquet")
    assert run("icodle", "analyze", "a.parquet").stderr.endswith("pip install arro3-io\n")


def test_python_says_what_to_install(run):
    assert run("python", "-c", "from icodle import train").stderr.endswith("pip install .\n")
