import hashlib
import io
import json
import tarfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pytest

from icodle.data import patternreframe, templates
from icodle.data.dataset import load_dataset
from icodle.data.settings import Columns, DataSettings
from icodle.data.sources import read_source
from icodle.errors import IcodleError


@pytest.fixture
def archive(tmp_path, monkeypatch):
    with tarfile.open(path := tmp_path / "tiny.tar.gz", "w:gz") as tar:
        for name in ("train", "valid", "test"):
            row = {"persona": name, "pattern": "Catastrophizing", "thought": f"{name} is ruined"}
            row |= {"reframes": [{"reframe": "It is fine."}], "marked_patterns": {"None": "1"}}
            member = tarfile.TarInfo(f"reframe_thoughts_dataset/{name}.txt")
            member.size = len(line := json.dumps(row).encode())
            tar.addfile(member, io.BytesIO(line))
    monkeypatch.setenv("ICODLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(patternreframe, "SHA256", hashlib.sha256(path.read_bytes()).hexdigest())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/{path.name}"
        monkeypatch.setattr(patternreframe, "URL", url)
        yield path
        server.shutdown()


def test_patternreframe_is_fetched_once_and_keeps_its_official_parts(archive, data_command):
    assert Path(data_command("fetch", "patternreframe").strip(), "valid.txt").is_file()
    archive.unlink()
    parts = load_dataset(DataSettings(train="patternreframe")).parts
    assert [rows[0].text.split()[0] for rows in parts.values()] == ["train", "valid", "test"]
    assert [row.labels for row in parts["test"]] == [("magnification",), ()]


def test_a_changed_archive_is_refused(archive, data_command):
    archive.write_bytes(b"<html>")
    with pytest.raises(IcodleError, match="checksum"):
        data_command("fetch", "patternreframe")


def test_templates_make_300_rows_of_which_117_show_the_ten_forms():
    rows = templates.rows()
    assert len({row.text for row in rows}) == 300
    assert sum(bool(row.labels) for row in rows) == 117
    assert len({row.labels for row in rows}) == 11
    assert rows == templates.rows() != templates.rows(seed=1)


def test_generated_rows_are_read_back_and_never_overwritten(tmp_path, data_command):
    data_command("generate", "--rows", 5_000, "--out", path := tmp_path / "a.csv")
    rows = read_source(str(path), Columns())
    assert (len({row.text for row in rows}), len({row.group for row in rows})) == (5_000, 65)
    with pytest.raises(IcodleError, match="new file"):
        data_command("generate", "--out", path)
