"""`make deploy`, on moto and with stand-ins for CloudFormation, Docker and the SAM CLI."""

import json
import os
import sys
from pathlib import Path

import pytest
from moto import mock_aws

from oatmill.local.deploy import ROOT, _build_id
from oatmill.ocr.ppocr.model import find_model
from scripts.deploy import build_id, deploy
from scripts.deployed import NotReady
from tests.cloud.world import new_session
from tests.local.formation import Formation, Program


def context(name, host, **more):
    endpoints = {"docker": {"Host": host, "SkipTLSVerify": False}}
    return {"context inspect": json.dumps([{"Name": name, "Endpoints": endpoints, "TLSMaterial": {}} | more])}


@pytest.fixture
def docker(tmp_path, monkeypatch):
    program = Program(tmp_path / "docker")
    program.reply({"buildx inspect": "Name: default\nPlatforms: linux/amd64, linux/amd64/v2, linux/arm64"})
    program.reply(context("default", "unix:///nonexistent"))
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in [name for name in os.environ if name.startswith("DOCKER_")]:
        monkeypatch.delenv(name)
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
def session():
    with mock_aws():
        yield new_session()


@pytest.fixture
def formation(session):
    return Formation(session)


@pytest.fixture
def sam(tmp_path):
    return Program(tmp_path / "sam")


@pytest.fixture
def staged(monkeypatch):
    """The architectures for which a layer was staged. `make check-deploy` stages a real one."""
    architectures = []
    monkeypatch.setattr("scripts.deploy.stage_layer", architectures.append)
    monkeypatch.setattr("scripts.deploy.lambda_python", lambda: Path(sys.executable))
    return architectures


@pytest.fixture
def commands(session, formation, docker, model, sam, staged):
    """Deploys, and gives the arguments of both runs of the SAM CLI."""

    def commands(stack, given=""):
        deploy(session, stack, given, sam.path)
        return sam.runs[-2:]

    return commands


@pytest.mark.parametrize(
    ("replies", "said"),
    [
        ({"info": 1}, "needs Docker. Install and start it"),
        ({"buildx inspect": 1}, "needs Docker's buildx"),
        ({"buildx inspect": "Platforms: linux/arm64, linux/arm/v7"}, "cannot build for linux/amd64"),
        (context("far", "ssh://builder.invalid"), "over SSH"),
    ],
)
def test_docker_that_cannot_build_the_image_is_named(commands, docker, sam, replies, said):
    docker.reply(replies)
    with pytest.raises(NotReady, match=said):
        commands("oatmill")
    assert sam.runs == []


@pytest.mark.parametrize(
    ("replies", "variables"),
    [
        ({}, {}),
        (context("colima", "unix:///nonexistent/colima"), {"DOCKER_HOST": "unix:///nonexistent/colima"}),
        (
            context(
                "tls",
                "tcp://builder.invalid:2376",
                TLSMaterial={"docker": ["ca.pem"]},
                Storage={"TLSPath": "/tls"},
            ),
            {
                "DOCKER_HOST": "tcp://builder.invalid:2376",
                "DOCKER_CERT_PATH": "/tls/docker",
                "DOCKER_TLS_VERIFY": "1",
            },
        ),
    ],
)
def test_image_is_built_by_buildkit_and_pushed_in_the_current_context(
    commands, docker, sam, replies, variables
):
    docker.reply(replies)
    build, _ = commands("oatmill")
    assert "--use-buildkit" in build
    assert sam.docker_variables == [variables, variables]


@pytest.mark.parametrize(("given", "built"), [("", "arm64"), ("Architecture=x86_64", "x86_64")])
def test_layer_and_image_are_built_for_the_architecture_in_force(commands, formation, staged, given, built):
    formation.parameters["Architecture"] = "arm64"
    build, _ = commands("mill", given)
    assert (staged, f'Architecture="{built}"' in build[-1]) == ([built], True)


def test_failed_first_deployment_is_cleared_and_its_parameters_forgotten(commands, formation):
    formation.status = "ROLLBACK_COMPLETE"
    _, deployment = commands("mill")
    assert (formation.status, 'OcrLanguages="eng+fra+deu"' in deployment[-1]) == ("DELETE_COMPLETE", True)


@pytest.mark.parametrize("status", ["UPDATE_ROLLBACK_COMPLETE", "CREATE_COMPLETE", "REVIEW_IN_PROGRESS"])
def test_stack_that_takes_a_change_set_is_not_deleted(commands, formation, status):
    formation.status = status
    assert ([run[0] for run in commands("mill")], formation.status) == (["build", "deploy"], status)


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (
            "UPDATE_ROLLBACK_FAILED",
            "Queue failed. Mend that, then run: aws cloudformation continue-update-rollback",
        ),
        ("UPDATE_FAILED", "rollback-stack --stack-name mill"),
        ("ROLLBACK_FAILED", "make destroy STACK=mill"),
        ("DELETE_FAILED", "make destroy STACK=mill"),
        ("UPDATE_COMPLETE_CLEANUP_IN_PROGRESS", "Wait until"),
    ],
)
def test_stuck_stack_is_refused_with_its_remedy(commands, formation, sam, status, said):
    formation.status = status
    with pytest.raises(NotReady, match=said):
        commands("mill")
    assert (formation.status, sam.runs) == (status, [])


def test_another_programs_stack_is_left_alone(commands, formation):
    formation.status, formation.parameters = "ROLLBACK_COMPLETE", {}
    with pytest.raises(NotReady, match="not one of Oatmill's"):
        commands("mill")
    assert formation.status == "ROLLBACK_COMPLETE"


def test_only_the_stacks_own_old_layer_versions_go_and_only_after_success(commands, formation, sam):
    sam.reply({"deploy": 1})
    with pytest.raises(SystemExit):
        commands("mill")
    assert formation.versions == {2, 3, 4}
    sam.reply({"deploy": 0})
    commands("mill")
    assert formation.versions == {3, 4}


def test_layer_version_that_may_not_be_deleted_does_not_fail_the_deployment(commands, formation, capsys):
    formation.forbidden = "DeleteLayerVersion"
    commands("mill")
    assert "old layer versions remain" in capsys.readouterr().err


def test_missing_credentials_are_named(commands, session, monkeypatch):
    monkeypatch.setattr(session._session, "get_credentials", lambda: None)
    with pytest.raises(NotReady, match="credentials do not work"):
        commands("oatmill")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("AlarmMail=a@example.com", "AlarmEmail"),
        ("DefaultOptions='block=word'", "'blocks'"),
        ("DefaultOptions=ocr_language=spa", "Add that to OcrLanguages"),
        ("DefaultOptions=ocr_engine=ppocr OcrModel=none", "Set OcrModel=ppocr"),
        ("OcrModel=no", "ppocr or none"),
        ("Architecture=aarch64", "x86_64 or arm64"),
        ("ExistingBucket=absent", "Cannot use the bucket"),
        ("ExistingBucket=silent", "does not send its events"),
        ("ExistingBucket=far-away", "is in eu-west-1"),
    ],
)
def test_what_would_fail_later_is_refused_first(commands, session, given, said):
    session.client("s3").create_bucket(Bucket="silent")
    session.client("s3", "eu-west-1").create_bucket(
        Bucket="far-away", CreateBucketConfiguration={"LocationConstraint": "eu-west-1"}
    )
    with pytest.raises(NotReady, match=said):
        commands("oatmill", given)


def test_build_and_deploy_get_the_build_id_and_keep_earlier_parameters(commands):
    build, deployment = commands("mill", "DefaultOptions='ocr_language=spa blocks=line'")
    assert (build[0], deployment[:2]) == ("build", ["deploy", "--stack-name=mill"])
    assert build[-1] == deployment[-1]
    for pair in (
        'OcrLanguages="spa"',
        f'BuildId="{build_id("spa", model=find_model().digest)}"',
        'DefaultOptions="ocr_language=spa blocks=line"',
    ):
        assert pair in deployment[-1]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("shared/oatmill/layout/lines.py", True),
        ("functions/ocr/Dockerfile", True),
        ("requirements/lambda-ocr.txt", True),
        ("shared/oatmill/cli/app.py", False),
        ("shared/oatmill/cloud/sinks/kafka.py", False),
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


def test_model_is_built_in_unless_declined(commands, tmp_path):
    commands("oatmill")
    assert {path.name: path.read_text() for path in tmp_path.glob("staged/*")} == {
        "det.onnx": "my_det.onnx",
        "rec.onnx": "my_rec.onnx",
    }
    build, _ = commands("oatmill", "OcrModel=none")
    assert (list((tmp_path / "staged").iterdir()), 'OcrModel="none"' in build[-1]) == ([], True)


def test_both_stacks_builds_change_with_the_model(commands, model):
    def builds():
        return commands("oatmill")[0][-1], _build_id(b"layer")

    before = builds()
    assert builds() == before
    (model / "my_rec.onnx").write_text("another")
    assert set(builds()).isdisjoint(before)
