"""Sets the module's rate beside the command's, on one capture, on one core and on all.

Give it the native program, from `cargo build --release`, or else it takes the one on the PATH.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import roadseal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", default="roadseal")
    parser.add_argument("--vehicles", type=int, default=200)
    parser.add_argument("--seconds", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        pki, capture = roadseal.Pki.init(Path(folder, "pki")), Path(folder, "road.pcap")
        size = [f"--vehicles={arguments.vehicles}", f"--seconds={arguments.seconds}"]
        run(arguments.program, "generate", "--pki", pki.folder, "--out", capture, *size)
        cores = sorted(os.sched_getaffinity(0))
        for count in sorted({1, len(cores)}):
            # The module fills its columns on a thread of its own, which must not get a free core.
            os.sched_setaffinity(0, cores[:count])
            compare(arguments.program, capture, pki.trust_folder, arguments.rounds)


def compare(program: str, capture: Path, trust: Path, rounds: int) -> None:
    line: list[str | Path] = [program, "verify", capture, "--trust", trust]
    ways: dict[str, Callable[[], object]] = {
        "command, summary": lambda: run(*line),
        "command, CSV": lambda: run(*line, "--format=csv"),
        "verify": lambda: roadseal.verify(capture, trust),
        "verify_batches": lambda: sum(map(len, roadseal.verify_batches(capture, trust))),
    }
    messages = len(roadseal.verify(capture, trust))
    # The ways take turns, so that a busy moment falls on all of them.
    times = [{name: seconds(way) for name, way in ways.items()} for _ in range(rounds)]

    print(f"{messages:,} messages, {roadseal.Verifier()}")
    for name in ways:
        rate = messages / statistics.median(it[name] for it in times)
        shares = sorted(it["command, summary"] / it[name] for it in times)
        spread = f"{statistics.median(shares):.0%} ({shares[0]:.0%} to {shares[-1]:.0%})"
        print(f"  {name:18}{rate:10,.0f} a second   {spread}")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(*line: str | Path) -> None:
    subprocess.run(line, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
