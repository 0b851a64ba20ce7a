import subprocess
import sys
from pathlib import Path

import pytest

import roadseal

ROOT = Path(__file__).resolve().parents[3]
PCAP_HEADER = 24


@pytest.fixture(scope="session")
def drive():
    """200 CAMs, all of which are accepted under `trust`."""
    return ROOT / "samples/drive.pcap"


@pytest.fixture(scope="session")
def trust():
    return ROOT / "samples/trust"


@pytest.fixture(scope="session")
def repeated(drive):
    """The bytes of a capture that has the drive so many times over."""
    capture = drive.read_bytes()
    return lambda times: capture[:PCAP_HEADER] + capture[PCAP_HEADER:] * times


@pytest.fixture
def pki(tmp_path):
    return roadseal.Pki.init(tmp_path / "pki", tickets=2)


@pytest.fixture(scope="session")
def program():
    """The command that was installed with the module."""
    return Path(sys.executable).with_name("roadseal")


@pytest.fixture(scope="session")
def command(program):
    def run(*arguments, check=False):
        line = [program, *map(str, arguments)]
        return subprocess.run(line, capture_output=True, text=True, check=check)

    return run


@pytest.fixture(scope="session")
def python():
    """Runs a script in a fresh interpreter, and gives what it prints."""

    def run(script, *arguments):
        line = [sys.executable, "-c", script, *map(str, arguments)]
        return subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout

    return run
