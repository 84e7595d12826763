from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parents[1]
CONFIG = ConfigParser()
CONFIG.read(ROOT / "setup.cfg")


def test_the_inference_requirements_are_those_of_the_full_install_or_capped():
    lines = (ROOT / "requirements-inference.txt").read_text().splitlines()
    full = CONFIG["options"]["install_requires"].split()
    wanted = [line for line in lines if not line.startswith("#")]
    assert wanted
    assert [line for line in wanted if line not in full and line.split(",<")[0] not in full] == []


def test_every_data_file_in_the_package_is_shipped():
    patterns = CONFIG["options.package_data"]["icodle"].replace(",", " ").split()
    package = ROOT / "icodle"
    shipped = {path for pattern in patterns for path in package.glob(pattern)}
    files = {path for path in package.rglob("*") if path.is_file()}
    assert not {path for path in files - shipped if path.suffix not in (".py", ".pyc")}
