"""From an upload to all three sinks, through the template's own rule, queue and function."""

import re
from hashlib import sha1

import pytest

from tests.pdfs import text_pdf
from tests.sinks import Kafka, Postgres, Receiver, postgres_programs
from tests.stack.served import Served, eventually, oatmill

PDF = text_pdf(pages=[["Barley and oats were milled"]])
SHA1 = sha1(PDF).hexdigest()


@pytest.mark.skipif(not postgres_programs(), reason="PostgreSQL is not installed")
def test_result_and_erasure_reach_every_sink_though_one_is_down_at_first(tmp_path):
    with Receiver() as receiver, Postgres() as postgres, Kafka() as kafka:
        sinks = [f"--sink={address}" for address in (receiver.url, postgres.address, kafka.address)]
        receiver.down()
        with Served(tmp_path, *sinks) as served:
            served.put("inbox/a.pdf", PDF, {"oatmill-tag-order": "17"})
            for sink in (postgres, kafka):
                row = eventually(sink.rows)[SHA1]
                assert (row["keys"], row["text"].strip()) == (["inbox/a.pdf"], "Barley and oats were milled")
                assert row["metadata"]["file_size"] == len(PDF)
            receiver.up()
            eventually(lambda: receiver.taken)
            secret = re.search(r"whsec_\S+", oatmill(tmp_path, "sinks", "--local").stdout)[0]
            ended = receiver.messages(secret)[0]
            assert (ended["type"], ended["data"]["tags"]) == ("upload.ended", {"order": "17"})

            postgres.query("DROP TABLE pdftotext")
            assert oatmill(tmp_path, "redeliver", "--local", "--sink", "postgresql").returncode == 0
            eventually(postgres.rows)

            served.call("DELETE", f"/documents/{row['id']}")
            eventually(lambda: receiver.messages(secret)[-1]["type"] == "document.erased")
            eventually(lambda: not postgres.rows() and not kafka.rows())
