import csv
import io
from pathlib import Path

import pytest

import roadseal

pytestmark = pytest.mark.real_traffic

DATA = Path(__file__).resolve().parents[4] / "shared/data"
COLUMNS = [
    "frame",
    "security",
    "psid",
    "generation_time",
    "signer_kind",
    "signer_id",
    "curve",
    "signature",
]


def cells(rows):
    return [["" if row[name] is None else str(row[name]) for name in COLUMNS] for row in rows]


def answers(capture):
    with capture.with_suffix(".expected.csv").open() as file:
        return cells(csv.DictReader(file))


@pytest.mark.filterwarnings("ignore::roadseal.TrustWarning")
def test_the_module_gives_every_known_answer():
    with (DATA / "index.tsv").open() as file:
        index = [it for it in csv.DictReader(file, delimiter="\t") if it["kind"] == "messages"]
    assert len(index) >= 18
    for entry in index:
        capture, issuers = DATA / entry["file"], [DATA / it for it in entry["certs"].split()]
        table = roadseal.verify(capture, trust=issuers)
        table.validate(full=True)
        assert cells(table.to_pylist()) == answers(capture), capture


def test_the_installed_command_verifies_a_car(command):
    capture = DATA / "captures/car-cam.pcapng"
    output = command("verify", capture, "--format=csv", check=True).stdout
    assert cells(csv.DictReader(io.StringIO(output))) == answers(capture)


def test_a_verifier_gives_the_known_answers_for_messages():
    path = DATA / "messages/eu-mixed.hex"
    records = roadseal.Verifier().verify_many(map(bytes.fromhex, path.read_text().split()))
    rows = [
        {"frame": number} | {name: getattr(record, name) for name in COLUMNS[1:]}
        for number, record in enumerate(records, 1)
    ]
    assert cells(rows) == answers(path)
