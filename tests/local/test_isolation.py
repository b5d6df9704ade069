import fcntl
import socket

import pytest

from oatmill.cloud.admin.client import StackError
from oatmill.local.emulator import _environment, session_for
from oatmill.local.stack import kept_stack, running_endpoint


@pytest.fixture
def _real_account(monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "production")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "real-secret")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "real-token")
    monkeypatch.setenv("AWS_ENDPOINT_URL_S3", "http://127.0.0.1:1")


@pytest.mark.usefixtures("_real_account")
def test_session_ignores_the_account_of_the_user():
    session = session_for("http://127.0.0.1:2")
    assert session.get_credentials().get_frozen_credentials()[:3] == ("test", "test", None)
    assert session.client("s3").meta.endpoint_url == "http://127.0.0.1:2"


@pytest.mark.usefixtures("_real_account")
def test_emulator_is_not_told_the_account_of_the_user(tmp_path):
    environment = _environment(tmp_path, 2, keep=False)
    assert not {"production", "real-secret", "real-token"} & set(environment.values())
    assert environment["BIND_HOST"] == "127.0.0.1"


def test_endpoint_counts_only_while_its_stack_holds_the_lock(tmp_path):
    (tmp_path / "endpoint").write_text("http://127.0.0.1:2")
    assert running_endpoint(tmp_path) is None
    with (tmp_path / "endpoint").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert running_endpoint(tmp_path) == "http://127.0.0.1:2"
        with pytest.raises(StackError, match="already running"), kept_stack(tmp_path):
            pass


def test_chosen_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(StackError, match=f"Port {port} is in use"), kept_stack(tmp_path, port):
            pass
