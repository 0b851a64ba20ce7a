"""roadseal.lab. No test depends on how long anything takes."""

import json
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest

import roadseal
from roadseal import lab

ROOT = Path(__file__).resolve().parents[3]
SAVED = ROOT / "docs/lab/measurements.json"
COST = ROOT / "samples/cost.toml"
TRACE = ROOT / "samples/road.fcd.xml"
EXAMPLE = ROOT / "examples/own_scheme.py"
GroupTag = runpy.run_path(str(EXAMPLE))["GroupTag"]

# The machine that runs the tests is often busy.
pytestmark = pytest.mark.filterwarnings("ignore::roadseal.lab.LabWarning")


class Batched(GroupTag):
    """It is no signature, but the lab cannot know that."""

    name = "batched"
    secures = "signature"

    def verify_batch(self, batch):
        return [self.verify(*item) for item in batch]


@pytest.fixture(scope="module")
def saved():
    return lab.Measurements.load(SAVED)


def row(table, scheme):
    (found,) = (row for row in table.to_pylist() if row["scheme"] == scheme)
    return found


def test_the_example_is_drawn_in_every_plot_of_schemes_and_marked_as_forgeable(tmp_path):
    run = subprocess.run(
        [sys.executable, EXAMPLE, tmp_path], capture_output=True, text=True, check=True
    )
    assert run.stdout.startswith("group-blake2s group-key")
    plots = "bytes-and-time verify-time sign-time bytes distance paths share-by-density share-with-contention delay flood first-verified file-signing file-verifying"
    for plot in plots.split():
        assert "group-blake2s (Python)" in (tmp_path / f"{plot}.svg").read_text(), plot
    assert "forgeable" in (tmp_path / "schemes.tex").read_text()


def test_a_signature_scheme_gets_the_wires_sizes_and_every_time_an_interval(tmp_path):
    measured = lab.measure(Batched(), costs=COST)
    own = row(measured.table(), "batched")
    assert (own["origin"], own["signature_bytes"], own["certified_bytes"]) == ("python", 16, 196)
    for time in ["keygen_us", "sign_us", "verify_us", "batch_verify_us", "road_first_us"]:
        assert 0 < own[f"{time}_low"] < own[time] < own[f"{time}_high"]
    assert row(measured.table(), "example-ibs")["label"] == "example-ibs (supplied)"

    measured.save(tmp_path / "mine.json")
    copies = [lab.Measurements.load(tmp_path / "mine.json"), pickle.loads(pickle.dumps(measured))]
    for copy in copies:
        assert row(copy.table(), "batched") == pytest.approx(own)


def test_a_wrong_verdict_or_an_exception_stops_the_measuring():
    class Trusting(Batched):
        def verify(self, key, message, signature):
            return True

    class Raising(Batched):
        def verify(self, key, message, signature):
            return signature[0] >= 0 and super().verify(key, message, signature)

    class Vague(Batched):
        def verify(self, key, message, signature):
            return "yes"

    class Taken(Batched):
        name = "ed25519"

    for scheme, error, words in [
        (Trusting(), roadseal.Error, "batched: wrong verdict: a changed message was accepted"),
        (Raising(), IndexError, "index"),
        (Vague(), TypeError, "bool"),
        (Taken(), ValueError, "named ed25519 already"),
        ([Batched], TypeError, "instance of Proposal"),
        ("rot13", ValueError, "no scheme named"),
        ([Batched(), Batched()], ValueError, "given twice"),
    ]:
        with pytest.raises(error, match=words):
            lab.measure(scheme)


def test_the_models_give_what_the_command_gives(saved):
    for model, options, words in [
        (lab.braking, {"gap": 40, "singly": True}, ["--gap=40", "--singly"]),
        (
            lab.channel,
            {"trace": TRACE, "receiver": (500, 13)},
            [f"--trace={TRACE}", "--receiver=500,13"],
        ),
    ]:
        command = [sys.executable, "-m", "roadseal", "lab", model.__name__, "--format=json", *words]
        command += [f"--load={SAVED}", "--scheme=bls:bls12-381", "--scale=4"]
        printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        table = model(saved.scaled(4), **options)
        found = row(table, "bls:bls12-381")
        assert table.num_rows == saved.table().num_rows
        assert not any(pa.types.is_null(field.type) for field in table.schema)
        assert found["cost.verify_ms"] == printed["cost"]["verify_ms"]
        flat = {name: value for name, value in printed.items() if not isinstance(value, dict)}
        assert flat == {name: found[name] for name in flat}


def test_a_report_takes_several_machines_and_the_roads_options(saved, tmp_path):
    priced = saved.with_costs(COST)
    answers = lab.report(tmp_path, priced, priced.scaled(50), vehicles=2, radio="c-v2x", seconds=1)
    assert row(answers, "ml-dsa-44")["verdict"] == "too-long"
    assert "example-ibs (supplied)" in (tmp_path / "machines.svg").read_text()


def test_bad_options_and_files_raise_the_usual_errors(saved, tmp_path):
    (tmp_path / "bad").write_text("<fcd-export>")
    for call, error, words in [
        (lambda: lab.braking(saved, gap=-1), ValueError, "the gap must be"),
        (lambda: lab.braking(saved, colour="red"), ValueError, "--colour"),
        (lambda: lab.channel(saved), ValueError, "--vehicles"),
        (lambda: lab.channel(saved, trace=tmp_path / "bad"), roadseal.InputError, "ends before"),
        (lambda: lab.channel(saved, trace=tmp_path / "none"), FileNotFoundError, "none"),
        (lambda: lab.channel(saved, capture=tmp_path / "none"), FileNotFoundError, "none"),
        (lambda: saved.with_costs(tmp_path / "bad"), roadseal.InputError, "line 1"),
        (lambda: saved.save(tmp_path / "bad"), roadseal.InputError, "left as it is"),
        (lambda: saved + saved, ValueError, "share no scheme"),
        (lambda: lab.report(tmp_path / "page"), ValueError, "1 to 7 machines"),
    ]:
        with pytest.raises(error, match=words):
            call()
