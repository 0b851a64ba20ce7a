"""Runs every Python sample in README.md and docs/, straight from the Markdown."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
FENCE = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = {
    str(page.relative_to(ROOT)): samples
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if (samples := FENCE.findall(page.read_text()))
}


def test_the_samples_are_found():
    assert {"docs/python.md", "docs/archives.md"} <= PAGES.keys()


@pytest.mark.parametrize("page", PAGES)
def test_each_sample_is_a_program_that_runs(page, tmp_path):
    """A page's samples run in order, in one folder."""
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    for sample in PAGES[page]:
        (tmp_path / "sample.py").write_text(sample)
        result = subprocess.run(
            [sys.executable, "sample.py"], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, f"{sample}\n{result.stderr}"
        assert not re.search(r"(Input|Trust)Warning", result.stderr), result.stderr
