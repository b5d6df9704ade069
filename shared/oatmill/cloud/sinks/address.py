"""A sink's address, taken apart. Any part may be a misplaced password, so no error repeats one."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from oatmill.errors import InvalidOption

ENCODE_REMEDY = "Percent-encode any space, @, /, ?, #, & or % in a user's name or password."


class Host(NamedTuple):
    name: str
    port: int | None

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return f"{name}:{self.port}" if self.port else name


@dataclass(frozen=True, repr=False)
class Address:
    scheme: str
    user: str
    password: str
    hosts: list[Host]
    # As they were given, still percent-encoded.
    path: str
    query: str
    fragment: str

    def settings(self, known: Collection[str]) -> dict[str, str]:
        """Return the query's settings, and refuse one that the sink would not obey."""
        # A plus is no space here: passwords and certificates have them.
        given = dict(parse_qsl(self.query.replace("+", "%2B"), keep_blank_values=True))
        # These are what an unencoded password leaves behind.
        if self.fragment or "@" in self.path:
            raise InvalidOption("A sink's address has a # or @ out of place.", ENCODE_REMEDY)
        if not given.keys() <= set(known):
            raise InvalidOption(
                f"A {self.scheme} address has an unknown setting.", f"It may have {', '.join(known)}."
            )
        return given


def parse_address(text: str) -> Address:
    try:
        if not text.isprintable() or " " in text:
            raise ValueError
        parts = urlsplit(text)
        hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
        return Address(
            parts.scheme,
            unquote(parts.username or ""),
            unquote(parts.password or ""),
            [Host(host.hostname, host.port) for host in hosts if host.hostname],
            parts.path,
            parts.query,
            parts.fragment,
        )
    except ValueError:
        raise InvalidOption(
            "A sink's address is malformed.", f"Check its host and port. {ENCODE_REMEDY}"
        ) from None
