import pytest
from typer.testing import CliRunner

from icodle.cli.data import app


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def data_command():
    """Run `icodle data`, and give its standard output."""
    return lambda *words: CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False).stdout
