"""The manual's examples run, and its tables and links are true."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from oatmill.cli.sample import sample_pdf
from oatmill.errors import OatmillError
from oatmill.export import EXPORTS
from oatmill.options import Options
from tests.docx import docx, paragraph
from tests.pdfs import text_pdf

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LIBRARY = (ROOT / "docs/library.md").read_text()


def examples(language, *pages):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [code for page in pages for code in pattern.findall((ROOT / page).read_text())]


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "papers/2024").mkdir(parents=True)
    for name in ("report.pdf", "papers/a.pdf"):
        (tmp_path / name).write_bytes(text_pdf())
    (tmp_path / "papers/2024/b.docx").write_bytes(docx(paragraph("Minutes of the meeting")))
    return tmp_path


def run(folder, *command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("code", examples("python", "docs/library.md"), ids=lambda code: code[-24:].strip())
def test_python_example_runs(code, desk):
    assert re.search("miller|a\\.pdf", run(desk, sys.executable, "-c", code))


def test_readme_s_invoice_gives_what_it_shows(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/invoice.pdf").write_bytes(sample_pdf())
    (code,), (shown,) = examples("python", "README.md"), examples("text", "README.md")
    assert run(tmp_path, sys.executable, "-c", code).strip() == shown.strip()


def test_command_line_examples_run(desk):
    lines = "".join(examples("sh", "README.md", "docs/library.md")).splitlines()
    script = "\n".join(line for line in lines if line.startswith("oatmill extract"))
    assert "The miller weighed" in run(desk, "sh", "-ec", script)
    assert (desk / "report.pdf.oats.json").exists()
    assert "Minutes" in (desk / "out/2024/b.docx.chunks.jsonl").read_text()


def test_every_option_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(\w+)` \| `?(\w+)`? \|", LIBRARY, re.MULTILINE))
    defaults = {name: str(field.default).lower() for name, field in Options.model_fields.items()}
    assert listed == defaults | {"pages": "all"}


def test_every_error_and_export_is_listed():
    formats = (ROOT / "docs/formats.md").read_text()
    assert [kind.code for kind in OatmillError.__subclasses__() if f"`{kind.code}`" not in LIBRARY] == []
    assert [
        name for name, export in EXPORTS.items() if f"| `{name}` | `{export.suffix}` |" not in formats
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]
