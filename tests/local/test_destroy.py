"""`make destroy`, with a stand-in for the SAM CLI."""

import io

import pytest
from moto import mock_aws

from scripts.deployed import NotReady
from scripts.destroy import destroy
from tests.cloud.world import new_session
from tests.local.formation import Formation, Program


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


@pytest.mark.parametrize("typed", ["", "y\n", "other\n"])
def test_it_says_what_stays_and_deletes_nothing_unless_the_name_is_typed(
    session, formation, sam, monkeypatch, capsys, typed
):
    formation.parameters["ExistingBucket"] = "archive"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    with pytest.raises(NotReady, match="CONFIRM=mill"):
        destroy(session, "mill", "", sam.path)
    assert (sam.runs, formation.versions) == ([], {2, 3, 4})
    said = capsys.readouterr().out
    assert "aws s3 rb --force s3://mill-results --region us-east-1" in said
    assert "aws dynamodb delete-table --table-name mill-table --region us-east-1" in said
    assert "Your bucket archive." in said
    assert not any(word in said for word in ("s3://archive", "mill-queue", "mill-policy"))


@pytest.mark.parametrize(("typed", "confirmation"), [("mill\n", ""), ("", "mill")])
def test_stack_goes_with_its_own_layer_versions(
    session, formation, sam, monkeypatch, capsys, typed, confirmation
):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    destroy(session, "mill", confirmation, sam.path)
    assert sam.runs == [["delete", "--no-prompts", "--stack-name=mill", "--region=us-east-1"]]
    assert formation.versions == {3}
    assert "mill-results" in capsys.readouterr().out.partition("Left behind")[2]


def test_stack_that_could_not_be_deleted_keeps_its_layer(session, formation, sam):
    sam.reply({"delete": 1})
    with pytest.raises(SystemExit, match="not deleted in full"):
        destroy(session, "mill", "mill", sam.path)
    assert formation.versions == {2, 3, 4}


def test_data_that_a_rollback_removed_is_not_said_to_stay(session, formation, sam, capsys):
    formation.status = "ROLLBACK_COMPLETE"
    destroy(session, "mill", "mill", sam.path)
    assert "mill-results" not in capsys.readouterr().out


def test_stack_that_got_no_further_than_a_change_set_is_deleted(session, formation, sam):
    formation.status, formation.parameters = "REVIEW_IN_PROGRESS", {}
    destroy(session, "mill", "mill", sam.path)
    assert (formation.status, sam.runs) == ("DELETE_COMPLETE", [])


@pytest.mark.parametrize(
    ("state", "said"),
    [
        ({"status": "DELETE_COMPLETE"}, "There is no stack mill"),
        ({"status": "UPDATE_IN_PROGRESS"}, "Wait until"),
        ({"is_protected": True}, "update-termination-protection"),
        ({"parameters": {"Size": "9"}}, "not one of Oatmill's"),
    ],
)
def test_stack_that_must_not_go_is_refused(session, formation, sam, state, said):
    vars(formation).update(state)
    with pytest.raises(NotReady, match=said):
        destroy(session, "mill", "mill", sam.path)
    assert sam.runs == []
