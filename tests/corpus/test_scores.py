"""No change may lower a score on the public data. Raise a floor when its score rises."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.corpus.scoring import CORPORA, TOOLS, oatmill_markdown

pytestmark = pytest.mark.skipif(not TOOLS.is_dir(), reason="the scorers are not in ../shared/tools")

FLOORS = {
    "dpbench": {"overall": 0.922, "order": 0.935, "tables": 0.905, "headings": 0.902},
    "icdar2013": {"precision": 0.986, "recall": 0.991},
    "latex_tables": {"f1": 0.92, "exact": 0.55},
    "business": {"cells": 0.98, "headings": 0.98, "text": 0.98},
}


@pytest.mark.parametrize("name", FLOORS)
def test_scores_stay_above_their_floors(name, shared_data, tmp_path):
    CORPORA[name].write_markdown(oatmill_markdown, tmp_path)
    scores = CORPORA[name].score(tmp_path)
    fallen = {measure: scores[measure] for measure, floor in FLOORS[name].items() if scores[measure] < floor}
    assert not fallen, f"the floors are {FLOORS[name]}"


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_every_case_gets_its_right_answer(shared_data):
    # The checker runs whichever `oatmill` comes first on the path.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [sys.executable, TOOLS / "check_cases.py", shared_data / "cases"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path})
    assert done.returncode == 0, done.stdout + done.stderr
