import re
import socket

import pytest
import requests

from tests.pdfs import scan_pdf, text_pdf
from tests.sinks import Receiver
from tests.stack.served import Served, eventually, oatmill


def closed(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = oatmill(tmp_path, "serve", "--port", port)
    assert done.returncode == 1
    assert f"Cannot use port {port}" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sink", "https://127.0.0.1/", "--sink", "mysql://me:hush@127.0.0.1/db"], "--sink number 2"),
        (["--sink", "https://127.0.0.1/hush", "--no-sinks"], "either --sink or --no-sinks"),
    ],
)
def test_bad_sink_is_refused_before_anything_starts_and_is_not_repeated(tmp_path, arguments, message):
    done = oatmill(tmp_path / "state", "serve", *arguments)
    assert done.returncode == 2
    assert message in done.stderr
    assert "hush" not in done.stdout + done.stderr
    assert not (tmp_path / "state").exists()


def test_serve_stops_cleanly_keeps_its_data_and_takes_its_emulator_along_when_killed(tmp_path):
    with Receiver() as receiver, Served(tmp_path, "--sink", receiver.url) as first:
        first.put("before.pdf", text_pdf(pages=[["Before the restart"]]))
        before = first.receipt("before.pdf")
        signing_secret = re.search(r"whsec_\S+", first.printed)[0]
        assert eventually(lambda: receiver.messages(signing_secret))[0]["data"]["key"] == "before.pdf"
        first.put("meanwhile.pdf", scan_pdf(["In flight at the restart"]))
        results = {"Bucket": first.outputs["ResultsBucket"], "Prefix": "uploads/meanwhile"}
        eventually(lambda: first.s3.list_objects_v2(**results)["KeyCount"])
    assert first.process.returncode == 0
    assert f"s3://{first.outputs['UploadBucket']}/" in first.printed
    assert closed(first.port)

    with Served(tmp_path, "--no-sinks", SERVICE_TOKEN="", EXTRACTOR_TOKEN=" it's mine ") as second:
        assert "No longer delivering to http://127.0.0.1" in second.printed
        for token, status in ((first.token, 401), ("it's mine", 200)):
            url = f"{second.api}/documents/{before['id']}"
            assert requests.get(url, headers={"Authorization": f"Bearer {token}"}).status_code == status
        assert b"Before the restart" in second.read(before["exports"]["text"][0])
        table = second.session.resource("dynamodb").Table(second.outputs["Table"])
        assert table.get_item(Key={"pk": f"document#{before['id']}", "sk": "document"})["Item"]["pages"] == 1
        assert b"In flight" in second.read(second.receipt("meanwhile.pdf")["exports"]["text"][0])
        second.put("after.pdf", text_pdf(pages=[["After the restart"]]))
        assert second.receipt("after.pdf")["status"] == "done"
        second.process.kill()
        eventually(lambda: closed(second.port))
