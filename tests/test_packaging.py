from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_data_file_in_the_package_is_shipped():
    config = ConfigParser()
    config.read(ROOT / "setup.cfg")
    patterns = config["options.package_data"]["icodle"].replace(",", " ").split()
    package = ROOT / "icodle"
    shipped = {path for pattern in patterns for path in package.glob(pattern)}
    files = {path for path in package.rglob("*") if path.is_file()}
    assert not {path for path in files - shipped if path.suffix not in (".py", ".pyc")}
