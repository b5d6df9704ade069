"""Where things are in the results bucket."""

from hashlib import sha256

from oatmill.export import EXPORTS

MAX_KEY_BYTES = 1024
ID_PATTERN = "[0-9a-f]{64}(?:-[0-9a-f]{12})?"
_STEM = "document"


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def last_part(key: str) -> str:
    return key.rstrip("/").rpartition("/")[2]


def receipt_key(upload_key: str) -> str:
    key = f"uploads/{upload_key}.json"
    return key if len(key.encode()) <= MAX_KEY_BYTES else f"uploads-long/{digest(upload_key)}.json"


def work_prefix(id: str) -> str:
    return f"work/{id}/"


def document_prefix(id: str) -> str:
    return f"documents/{id}/"


def revision_prefix(id: str, revision: str) -> str:
    return f"{document_prefix(id)}{revision}/"


def work_key(id: str, token: str, name: str) -> str:
    return f"{work_prefix(id)}{token}/{name}"


def export_key(id: str, revision: str, suffix: str) -> str:
    return f"{revision_prefix(id, revision)}{_STEM}{suffix}"


def export_keys(id: str, revision: str, export: str, count: int) -> list[str]:
    return [
        export_key(id, revision, EXPORTS[export].suffix_of(number + 1)) for number in range(max(count, 1))
    ]


def suffix_of(key: str) -> str:
    """Return the inverse of `export_key`."""
    return key.rpartition("/")[2].removeprefix(_STEM)
