"""A few cases of scripts/fuzz.py for each reader."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts/fuzz.py"


@pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")
def test_damaged_files_give_a_result_or_a_clear_error(tmp_path):
    line = [sys.executable, SCRIPT, "inf", "0", "--cases", "8", "--out", tmp_path]
    done = subprocess.run(line, capture_output=True, text=True)
    traces = "".join(path.read_text() for path in tmp_path.glob("*.trace"))
    assert done.returncode == 0, done.stdout + done.stderr + traces
    assert done.stdout.count(": 8 cases") == 11
