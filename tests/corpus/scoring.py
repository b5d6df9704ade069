"""Score Markdown against the public ground truth, with the scorers in ../shared/tools."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import oatmill

SHARED = Path(__file__).resolve().parents[3] / "shared"
DATA, TOOLS = SHARED / "data", SHARED / "tools"


@dataclass(frozen=True)
class Corpus:
    """A labelled set of PDFs. `pdfs` and `truths` are patterns under the data's folder."""

    scorer: str
    pdfs: str
    truths: str

    def write_markdown(self, convert, folder):
        for path in sorted(DATA.glob(self.pdfs)):
            Path(folder, f"{path.name}.md").write_text(convert(path), encoding="utf-8")

    def truth_files(self):
        return sorted(DATA.glob(self.truths))

    def score(self, folder, truths=None):
        """Return the scorer's means for a folder of Markdown, on all the truth or on a part of it."""
        # A scorer takes a whole folder of ground truth, so the files are linked into one.
        with tempfile.TemporaryDirectory() as linked:
            for path in truths or self.truth_files():
                Path(linked, path.name).symlink_to(path)
            command = [sys.executable, TOOLS / self.scorer, linked, folder]
            return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


CORPORA = {
    "dpbench": Corpus("score_layout.py", "dpbench/pdfs/*.pdf", "dpbench/truth/*.md"),
    "icdar2013": Corpus("score_tables.py", "icdar2013/*.pdf", "icdar2013/*-str.xml"),
    "latex_tables": Corpus("score_each_table.py", "latex_tables/*.pdf", "latex_tables/*.html"),
    "business": Corpus("score_facts.py", "business/native/*.pdf", "business/native/facts.json"),
}


def oatmill_markdown(path):
    return oatmill.extract(path, exports=["markdown"], use_ocr=False).markdown()
