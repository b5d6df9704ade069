import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import pytest

from oatmill.cloud.sinks import parse_sink
from oatmill.cloud.sinks import postgres as module
from oatmill.cloud.sinks.interface import SinkError
from tests.cloud.sinks.post import ROW, row, text

MANUAL = Path(__file__).parents[3] / "docs/sinks.md"


def put(address, one=ROW, content="The miller weighed"):
    with closing(parse_sink(address)) as sink:
        sink.put(one, None if content is None else text(content))


def stored(postgres):
    (only,) = postgres.rows().values()
    return only


def finds(postgres, words):
    return bool(
        postgres.query("SELECT 1 FROM pdftotext WHERE search @@ plainto_tsquery('simple', :q)", q=words)
    )


def test_table_is_made_with_its_indexes_and_a_row_is_replaced(postgres):
    put(postgres.address, row(revision="r-0", pages=9), "An earlier reading")
    put(postgres.address)
    assert stored(postgres) == asdict(ROW) | {
        "updated": datetime(2026, 1, 5, 9, 30, tzinfo=UTC),
        "pdf_created": datetime(2020, 2, 3, 3, 5, 6, tzinfo=UTC),
        "text": "The miller weighed",
        "search": "'miller':2 'the':1 'weighed':3",
        "search_complete": True,
    }
    indexes = postgres.query("SELECT indexdef FROM pg_indexes WHERE tablename = 'pdftotext'")
    assert {one["indexdef"].partition("USING ")[2] for one in indexes} == {
        "btree (sha1hex)",
        "btree (document_id)",
        "gin (search)",
    }


def test_queries_of_the_manual_find_the_document(postgres):
    put(postgres.address, row(keys=["inbox/report.pdf"]), "The late payment of the invoice")
    put(
        postgres.address, row(sha1hex="6" * 40, metadata=None), "The draft of the late payment of the invoice"
    )
    queries = re.findall(r"^```sql\n(.*?)^```", MANUAL.read_text(), re.MULTILINE | re.DOTALL)
    assert {tuple(found["keys"][0] for found in postgres.query(one)) for one in queries} == {
        ("inbox/report.pdf",)
    }


def test_only_the_row_of_that_document_is_deleted(postgres):
    put(postgres.address)
    with closing(parse_sink(postgres.address)) as sink:
        sink.delete(ROW.sha1hex, "another")
        assert postgres.rows()
        sink.delete(ROW.sha1hex, ROW.id)
    assert not postgres.rows()


def test_nul_and_broken_characters_are_stored_harmlessly(postgres):
    odd = row(metadata={"title": "a\0b\ud800", "author": "\\u0000"}, keys=["k\0"], document_id="\0")
    put(postgres.address, odd, b"oats\0barley \xff'; --")
    found = stored(postgres)
    assert (found["text"], found["keys"]) == ("oats barley \ufffd'; --", ["k "])
    assert found["metadata"] == {"title": "a b?", "author": "\\u0000"}
    assert finds(postgres, "barley")


@pytest.mark.parametrize(
    ("given", "moment"),
    [
        ("2020-02-03", datetime(2020, 2, 3, tzinfo=UTC)),
        ("2020-02-03T23:00:00+23:00", datetime(2020, 2, 3, tzinfo=UTC)),
        ("0001-01-01T00:00:00+05:00", None),
        ("2020-02-30T00:00:00Z", None),
        ("yesterday", None),
        (None, None),
    ],
)
def test_odd_date_does_not_keep_the_row_out(postgres, given, moment):
    put(postgres.address, row(pdf_created=given))
    assert stored(postgres)["pdf_created"] == moment


@pytest.mark.parametrize("content", [None, ""])
def test_no_text_differs_from_an_empty_one(postgres, content):
    put(postgres.address, content=content)
    assert stored(postgres)["text"] == content


@pytest.mark.parametrize(("distinct", "is_complete"), [(100, True), (40_000, False)])
def test_text_that_overflows_a_tsvector_is_stored_whole_and_marked(postgres, distinct, is_complete):
    content = " ".join(f"w{number % distinct:030}" for number in range(40_000)) + " finis"
    put(postgres.address, content=content)
    found = stored(postgres)
    assert (found["text"] == content, found["search_complete"]) == (True, is_complete)
    assert finds(postgres, f"w{7:030}")
    assert finds(postgres, "finis") == is_complete


def test_long_text_is_sent_in_pieces_that_may_split_a_character(postgres, monkeypatch):
    monkeypatch.setattr(module, "PIECE_BYTES", 8)
    put(postgres.address, content="oats 麦麦麦 and barley")
    assert (stored(postgres)["text"], stored(postgres)["search_complete"]) == (
        "oats 麦麦麦 and barley",
        False,
    )


def test_existing_table_keeps_its_rows_and_columns(postgres):
    postgres.query("CREATE TABLE pdftotext (sha1hex text PRIMARY KEY, pages int, note text)")
    postgres.query("INSERT INTO pdftotext VALUES ('theirs', 5, 'mine'), (:ours, 5, 'kept')", ours=ROW.sha1hex)
    put(postgres.address)
    assert {(one["pages"], one["note"]) for one in postgres.rows().values()} == {(5, "mine"), (1, "kept")}


def test_role_that_may_only_write_can_use_a_table_that_is_there(postgres):
    put(postgres.address)
    postgres.query(
        "CREATE ROLE writer LOGIN PASSWORD 'x'; GRANT SELECT, INSERT, UPDATE, DELETE ON pdftotext TO writer"
    )
    put(f"{postgres.address}?user=writer&password=x", row(pages=2))
    assert stored(postgres)["pages"] == 2


def test_several_functions_may_make_the_table_at_once(postgres, monkeypatch):
    monkeypatch.setattr(module, "LOCK_SECONDS", module.STATEMENT_SECONDS)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: put(postgres.address, row(sha1hex=name)), "abcd"))
    assert postgres.rows().keys() == set("abcd")


def test_errors_quote_neither_password_nor_value(postgres):
    with pytest.raises(SinkError, match=r"28P01.*authentication failed") as login:
        put(f"{postgres.address}?password=hunter2")
    postgres.query("CREATE TABLE pdftotext (sha1hex text PRIMARY KEY, document_id int)")
    with pytest.raises(SinkError, match="22P02") as value:
        put(postgres.address, row(document_id="hunter2"))
    assert "hunter2" not in f"{login.value} {value.value}"


def test_sink_connects_anew_after_the_server_was_down(postgres):
    with closing(parse_sink(postgres.address)) as sink:
        sink.put(ROW, None)
        postgres.down()
        try:
            with pytest.raises(SinkError):
                sink.put(row(pages=2), None)
        finally:
            postgres.up()
        sink.put(row(pages=3), None)
    assert stored(postgres)["pages"] == 3


@pytest.mark.parametrize(
    ("query", "uses_tls"),
    [
        ("", True),
        ("sslmode=disable", False),
        ("sslmode=require", True),
        ("sslrootcert={root}", True),
        ("host={folder}", False),
    ],
)
def test_sslmode_is_obeyed(postgres, certificate, query, uses_tls):
    address = f"{postgres.address}?{query.format(root=quote(certificate[0]), folder=postgres.folder)}"
    with closing(parse_sink(address)) as sink:
        sink.put(ROW, None)
        newest = "SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'oatmill' ORDER BY backend_start DESC"
        assert postgres.query(newest)[0] == {"ssl": uses_tls}


def test_unknown_authority_is_refused(postgres):
    with pytest.raises(SinkError, match="CERTIFICATE_VERIFY_FAILED"):
        put(f"{postgres.address}?sslmode=verify-full")
