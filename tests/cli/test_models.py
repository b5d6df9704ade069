import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A mock of the hub, whose files hold their own names."""
    root = tmp_path / "hub"
    for part in ("det", "rec"):
        folder = root / f"PaddlePaddle/PP-OCRv6_small_{part}_onnx/resolve/main"
        folder.mkdir(parents=True)
        for suffix in ("onnx", "yml"):
            (folder / f"inference.{suffix}").write_text(f"{part}.{suffix}")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield root
        server.shutdown()


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize(("named", "folder"), [("mine", "mine"), ("", "cache/oatmill/models")])
def test_pull_saves_the_three_files(hub, run_oatmill, tmp_path, named, folder):
    done = run_oatmill("models", "pull", OATMILL_MODEL_DIR=named, XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert (done.returncode, folder in done.stdout.decode()) == (0, True)
    assert contents(tmp_path / folder) == {name: name for name in ("det.onnx", "rec.onnx", "rec.yml")}


def test_failed_pull_leaves_the_earlier_model_whole(hub, run_oatmill, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/rec.onnx").write_text("earlier")
    next(hub.glob("*/*_det_*/*/*/*.onnx")).unlink()
    done = run_oatmill("models", "pull", OATMILL_MODEL_DIR="mine")
    assert (done.returncode, "HF_ENDPOINT" in done.stderr) == (1, True)
    assert contents(tmp_path / "mine") == {"rec.onnx": "earlier"}


def test_pull_does_not_mix_with_another_model(hub, run_oatmill, tmp_path):
    (tmp_path / "v5_det.onnx").touch()
    done = run_oatmill("models", "pull", OATMILL_MODEL_DIR=".")
    assert (done.returncode, "another model" in done.stderr) == (1, True)
