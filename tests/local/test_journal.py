import errno
from contextlib import closing
from pathlib import Path

import pytest

from oatmill.local.journal import Journal


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path)) as journal:
        journal.set_record("items", "kept", "old")
        journal.set_record("items", "erased", "old")
        journal.set_file(tmp_path / "bucket" / "kept", b"old")
        journal.set_file(tmp_path / "bucket" / "erased", b"old")
        journal.commit()
        journal.set_record("items", "kept", "new")
        journal.set_record("items", "erased", None)
        journal.set_file(tmp_path / "bucket" / "kept", b"overtaken")
        journal.set_file(tmp_path / "bucket" / "kept", b"new")
        journal.set_file(tmp_path / "bucket" / "erased", None)
        yield journal


def reopened(folder):
    with closing(Journal(folder)) as journal:
        assert not any((folder / "drafts").iterdir())
        files = {path.name: path.read_text() for path in (folder / "bucket").iterdir()}
        assert dict(journal.records("items")) == files
        return files


def test_commit_keeps_every_change(journal, tmp_path):
    journal.commit()
    assert reopened(tmp_path) == reopened(tmp_path) == {"kept": "new"}


def test_without_a_commit_nothing_changes(journal, tmp_path):
    assert reopened(tmp_path) == {"kept": "old", "erased": "old"}


def test_commit_that_dies_before_its_files_are_moved_is_finished_by_the_next(journal, tmp_path, monkeypatch):
    def die(*_):
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", die)
        with pytest.raises(SystemExit):
            journal.commit()
    assert reopened(tmp_path) == {"kept": "new"}


def test_full_disk_is_named_and_changes_nothing(journal, tmp_path):
    journal._database.execute("PRAGMA max_page_count = 1")
    journal.set_record("items", "large", "x" * 100_000)
    with pytest.raises(OSError, match="full") as raised:
        journal.commit()
    assert raised.value.errno == errno.ENOSPC
    assert reopened(tmp_path) == {"kept": "old", "erased": "old"}


def test_path_that_cannot_exist_is_refused_before_the_commit(journal, tmp_path):
    with pytest.raises(OSError, match="too long"):
        journal.set_file(tmp_path / "bucket" / ("x" * 300), b"")
    journal.commit()
    assert reopened(tmp_path) == {"kept": "new"}
