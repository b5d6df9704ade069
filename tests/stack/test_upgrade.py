"""Each archive is a folder of a release's `oatmill serve`, less its log and its copies of the package."""

import tarfile
from pathlib import Path

from tests.pdfs import text_pdf
from tests.stack.served import Served


def unpack(release, folder):
    with tarfile.open(Path(__file__).parents[1] / "fixtures" / release / "local-state.tar.xz") as archive:
        archive.extractall(folder, filter="tar")


def test_folder_with_a_journal_opens_whole(tmp_path):
    unpack("release-0.2.0", tmp_path)
    with Served(tmp_path) as stack:
        (upload,) = stack.call("GET", "/uploads").json()["data"]["uploads"]
        assert (upload["key"], upload["tags"], upload["status"]) == ("in/tagged.pdf", {"batch": "7"}, "done")
        assert b"Stored by the release" in stack.read(stack.receipt(upload["key"])["exports"]["text"][0])


def test_folder_of_the_first_release_opens_whole_and_stays_so_when_killed(tmp_path):
    unpack("format-1", tmp_path)
    with Served(tmp_path) as stack:
        stack.process.kill()
        stack.emulator.kill()

    with Served(tmp_path) as stack:
        for key, text in (("in/done.pdf", b"Stored by the release"), ("in-progress.pdf", b"In flight")):
            receipt = stack.receipt(key)
            assert text in stack.read(receipt["exports"]["text"][0])
            assert stack.call("GET", f"/documents/{receipt['id']}").json()["data"]["status"] == "done"
        assert stack.receipt("empty.pdf")["error"]["code"] == "empty_file"
        listed = stack.call("GET", "/uploads").json()["data"]["uploads"]
        assert {upload["key"] for upload in listed} == {"in/done.pdf", "in-progress.pdf", "empty.pdf"}
        stack.put("locked.pdf", text_pdf([["Opened by a kept password"]], password="sesame"))
        assert stack.receipt("locked.pdf")["status"] == "done"
