import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

for name in [
    name for name in os.environ if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "LANGSMITH_", "LANGCHAIN_"))
]:
    del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
    AWS_EC2_METADATA_DISABLED="true",
    SAM_CLI_TELEMETRY="0",
    # No test may depend on a model that the developer has pulled.
    OATMILL_MODEL_DIR=str(Path(__file__).with_name("no-model")),
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="write tests/layout/golden anew")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public test data is not in ../shared/data")
    return folder


@pytest.fixture
def ppocr_model(monkeypatch):
    from tests.ocr.models import bundled_model

    if not (folder := bundled_model()):
        pytest.skip("the ppocr extra is not installed")
    monkeypatch.setenv("OATMILL_MODEL_DIR", str(folder))
    return folder


@pytest.fixture
def replace_module(tmp_path, monkeypatch):
    """Have this test's workers import the given source in place of an installed module."""
    from oatmill.engine.workers import pool

    def replace(name, source):
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        pool.dismiss()

    yield replace
    pool.dismiss()


@pytest.fixture
def run_oatmill(tmp_path):
    """The command line, run as a user would, in an empty folder."""

    def run(*arguments, stdin=b"", **environment):
        command = [sys.executable, "-m", "oatmill", *map(str, arguments)]
        done = subprocess.run(
            command, input=stdin, capture_output=True, cwd=tmp_path, env=os.environ | environment, timeout=300
        )
        done.stderr = done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
