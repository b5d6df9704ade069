"""The table `pdftotext`, and the statements on it."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pg8000.native import Connection

# Besides the key. Each of these is filled by the parameter of its name.
_GIVEN = {
    "updated": "timestamptz",
    "tool_version": "text",
    "text_success": "boolean",
    "text_words": "integer",
    "info_success": "boolean",
    "pages": "integer",
    "pdf_created": "timestamptz",
    "document_id": "text",
    "metadata": "jsonb",
    "text": "text",
    "id": "text",
    "revision": "text",
    "keys": "text[]",
}
# Not generated columns: a text that overflows a tsvector would then not be stored at all.
_COLUMNS = _GIVEN | {"search": "tsvector", "search_complete": "boolean"}

UPSERT = f"""
INSERT INTO pdftotext (sha1hex, {", ".join(_COLUMNS)})
VALUES (
    :sha1hex, {", ".join(f":{name}" for name in _GIVEN)},
    to_tsvector('simple', left(:text, :indexed)), length(:text) <= :indexed
)
ON CONFLICT (sha1hex) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _COLUMNS)}
"""
APPEND = "UPDATE pdftotext SET text = text || :piece, search_complete = false WHERE sha1hex = :sha1hex"
DELETE = "DELETE FROM pdftotext WHERE sha1hex = :sha1hex AND id = :id"

_PRESENT = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass('pdftotext')"
_CREATE = "CREATE TABLE IF NOT EXISTS pdftotext (sha1hex text PRIMARY KEY)"
_COMPLETE = f"""
ALTER TABLE pdftotext {", ".join(f"ADD IF NOT EXISTS {name} {kind}" for name, kind in _COLUMNS.items())};
CREATE INDEX IF NOT EXISTS pdftotext_document_id ON pdftotext (document_id);
CREATE INDEX IF NOT EXISTS pdftotext_search ON pdftotext USING gin (search)
"""


def complete(connection: "Connection") -> None:
    """Make the table, or add the columns that it lacks. With a whole table, a role need not own it."""
    if not _COLUMNS.keys() <= {name for (name,) in connection.run(_PRESENT)}:
        # IF NOT EXISTS does not keep two sessions from both trying.
        lock(connection, "table")
        connection.run(_CREATE)
        connection.run(_COMPLETE)


def lock(connection: "Connection", name: str) -> None:
    """Wait for any other transaction that has locked this name."""
    connection.run("SELECT pg_advisory_xact_lock(hashtext('pdftotext'), hashtext(:name))", name=name)
