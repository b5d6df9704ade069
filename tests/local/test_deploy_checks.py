"""What `make deploy` does before it calls the SAM CLI, on moto and with a stand-in for Docker."""

import pytest
from moto import mock_aws

from oatmill.local.deploy import ROOT, _build_id
from oatmill.ocr.ppocr.model import find_model
from scripts.deploy import NotReady, build_id, commands
from tests.cloud.world import new_session


@pytest.fixture
def docker(tmp_path, monkeypatch):
    program = tmp_path / "docker"
    program.write_text("#!/bin/sh\nexit 0\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(ROOT)
    return program


@pytest.fixture
def model(tmp_path, monkeypatch):
    folder = tmp_path / "model"
    folder.mkdir()
    for name in ("my_det.onnx", "my_rec.onnx"):
        (folder / name).write_text(name)
    monkeypatch.setenv("OATMILL_MODEL_DIR", str(folder))
    monkeypatch.setattr("scripts.ocr_model.STAGED", tmp_path / "staged")
    return folder


@pytest.fixture
def session(docker, model, monkeypatch):
    # moto's CloudFormation needs further packages, so tests/stack tries this look-up on the emulator.
    earlier = {"mill": {"OcrLanguages": "spa", "BuildId": "old"}}
    monkeypatch.setattr("scripts.deploy.deployed_parameters", lambda _, stack: earlier.get(stack, {}))
    with mock_aws():
        yield new_session()


def test_stopped_docker_is_named(session, docker):
    docker.write_text("#!/bin/sh\nexit 1\n")
    with pytest.raises(NotReady, match="needs Docker"):
        commands(session, "oatmill", "")


def test_missing_credentials_are_named(session, monkeypatch):
    monkeypatch.setattr(session._session, "get_credentials", lambda: None)
    with pytest.raises(NotReady, match="credentials do not work"):
        commands(session, "oatmill", "")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("AlarmMail=a@example.com", "AlarmEmail"),
        ("DefaultOptions='block=word'", "'blocks'"),
        ("DefaultOptions=ocr_language=spa", "Add that to OcrLanguages"),
        ("DefaultOptions=ocr_engine=ppocr OcrModel=none", "Set OcrModel=ppocr"),
        ("OcrModel=no", "ppocr or none"),
        ("ExistingBucket=absent", "Cannot use the bucket"),
        ("ExistingBucket=silent", "does not send its events"),
        ("ExistingBucket=far-away", "is in eu-west-1"),
    ],
)
def test_what_would_fail_later_is_refused_first(session, given, said):
    session.client("s3").create_bucket(Bucket="silent")
    session.client("s3", "eu-west-1").create_bucket(
        Bucket="far-away", CreateBucketConfiguration={"LocationConstraint": "eu-west-1"}
    )
    with pytest.raises(NotReady, match=said):
        commands(session, "oatmill", given)


def test_build_and_deploy_get_the_build_id_and_keep_earlier_parameters(session):
    build, deploy = commands(session, "mill", "DefaultOptions='ocr_language=spa blocks=line'")
    assert (build[0], deploy[:2]) == ("build", ["deploy", "--stack-name=mill"])
    assert build[-1] == deploy[-1]
    for pair in (
        'OcrLanguages="spa"',
        f'BuildId="{build_id("spa", model=find_model().digest)}"',
        'DefaultOptions="ocr_language=spa blocks=line"',
    ):
        assert pair in deploy[-1]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("shared/oatmill/layout/lines.py", True),
        ("functions/ocr/Dockerfile", True),
        ("requirements/lambda-ocr.txt", True),
        ("shared/oatmill/cli/app.py", False),
        ("shared/oatmill/__pycache__/errors.pyc", False),
    ],
)
def test_build_id_follows_what_can_change_a_result(tmp_path, name, counts):
    path = tmp_path / name
    path.parent.mkdir(parents=True)
    path.write_text("one")
    before = build_id("eng", tmp_path)
    assert build_id("eng+fra", tmp_path) != before
    path.write_text("two")
    assert (build_id("eng", tmp_path) != before) == counts


def test_model_is_built_in_unless_declined(session, tmp_path):
    commands(session, "oatmill", "")
    assert {path.name: path.read_text() for path in tmp_path.glob("staged/*")} == {
        "det.onnx": "my_det.onnx",
        "rec.onnx": "my_rec.onnx",
    }
    build, _ = commands(session, "oatmill", "OcrModel=none")
    assert (list((tmp_path / "staged").iterdir()), 'OcrModel="none"' in build[-1]) == ([], True)


def test_both_stacks_builds_change_with_the_model(session, model):
    def builds():
        return commands(session, "oatmill", "")[0][-1], _build_id(b"layer")

    before = builds()
    assert builds() == before
    (model / "my_rec.onnx").write_text("another")
    assert set(builds()).isdisjoint(before)
