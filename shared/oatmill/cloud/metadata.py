"""Options and tags, as they travel in an object's user metadata."""

import base64
import re
from collections.abc import Mapping
from email.headerregistry import HeaderRegistry

from oatmill.errors import InvalidOption
from oatmill.options import Options

PREFIX = "oatmill-"
# S3's bound on an object's user metadata.
MAX_METADATA_BYTES = 2048
TAG = re.compile(r"tag[-_](.+)", re.IGNORECASE | re.DOTALL)

# People also type an underscore, or the header's whole name where a tool adds its start.
_OURS = re.compile(r"(?:x-amz-meta-)?oatmill[-_](.*)", re.IGNORECASE)
_TAG_NAME = re.compile(r"[a-z0-9._-]{1,64}")
_HEADER_PREFIX = "x-amz-meta-"


def options_in(metadata: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in _ours(metadata).items() if not TAG.fullmatch(name)}


def tags_in(metadata: Mapping[str, str]) -> dict[str, str]:
    """S3 gives a value that is not ASCII in the words of RFC 2047."""
    found = ((TAG.fullmatch(name), value) for name, value in sorted(_ours(metadata).items()))
    return {tag[1]: str(HeaderRegistry()("tag", value)) for tag, value in found if tag}


def as_metadata(options: Options, exports: tuple[str, ...], tags: Mapping[str, str]) -> dict[str, str]:
    """Return the metadata that asks for these exports, if any, and has the given options and the tags."""
    if options.password is not None:
        raise password_refused()
    given = {name: value for name, value in options.stored().items() if name in options.model_fields_set}
    fields = {**given, "export": ",".join(exports)} if exports else given
    metadata = {PREFIX + name.replace("_", "-"): str(value) for name, value in fields.items()}
    metadata |= {f"{PREFIX}tag-{_tag_name(name)}": _tag_value(value) for name, value in tags.items()}
    if (
        sum(len(f"{name}{value}".encode()) for name, value in as_headers(metadata).items())
        > MAX_METADATA_BYTES
    ):
        raise InvalidOption(
            "The options and tags are longer than the 2 KB that S3 keeps with a file.", "Shorten them."
        )
    return metadata


def as_headers(metadata: Mapping[str, str]) -> dict[str, str]:
    return {_HEADER_PREFIX + name: value for name, value in metadata.items()}


def password_refused() -> InvalidOption:
    return InvalidOption(
        "An upload cannot bring a password, because it would be stored with the file.",
        "Add the password to the stack's Passwords secret instead.",
    )


def _ours(metadata: Mapping[str, str]) -> dict[str, str]:
    return {found[1].lower(): value for name, value in metadata.items() if (found := _OURS.fullmatch(name))}


def _tag_name(typed: str) -> str:
    """S3 lowers a name's capitals."""
    if not _TAG_NAME.fullmatch(name := typed.strip().lower()):
        raise InvalidOption(
            f"Bad tag name {typed[:99]!r}.",
            "Use up to 64 letters from a to z, digits, dots, hyphens and underscores.",
        )
    return name


def _tag_value(value: str) -> str:
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", value):
        raise InvalidOption("A tag's value has a line break or another control character.", "Take it out.")
    if value.isascii() and value == " ".join(value.split()) and "=?" not in value:
        return value
    return f"=?UTF-8?B?{base64.b64encode(value.encode()).decode()}?="
