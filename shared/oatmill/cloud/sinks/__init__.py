"""The registry of sinks, by the scheme of their address. A sink imports its client only when it sends."""

import json
from collections.abc import Callable

from oatmill.cloud.sinks.address import Address, parse_address
from oatmill.cloud.sinks.interface import Sink
from oatmill.cloud.sinks.kafka import KafkaSink
from oatmill.cloud.sinks.postgres import PostgresSink
from oatmill.cloud.sinks.webhook import WebhookSink
from oatmill.errors import InvalidOption

SINKS: dict[str, Callable[[Address], Sink]] = {
    "https": WebhookSink,
    "http": WebhookSink,
    "postgresql": PostgresSink,
    "postgres": PostgresSink,
    "kafka": KafkaSink,
}


def parse_sink(address: str) -> Sink:
    """Check an address without connecting. Raises `InvalidOption`, which repeats no part of it."""
    scheme, found, _ = address.strip().partition("://")
    if not found or scheme.lower() not in SINKS:
        schemes = ", ".join(f"{name}://" for name in SINKS)
        raise InvalidOption("A sink's address has no known scheme.", f"Begin it with one of {schemes}.")
    return SINKS[scheme.lower()](parse_address(address.strip()))


def parse_sinks(secret: str) -> tuple[dict[str, Sink], list[str]]:
    """Return the secret's sinks by name, and what is wrong with each address that cannot be used."""
    sinks, faults = {}, []
    for number, address in enumerate(_addresses(secret), 1):
        try:
            sink = parse_sink(str(address))
        except InvalidOption as error:
            faults.append(f"Address {number}: {error}")
        else:
            sinks[sink.name] = sink
    return sinks, faults


def _addresses(secret: str) -> list[object]:
    if not secret.lstrip().startswith(("[", "{")):
        return [line for line in secret.splitlines() if line.strip()]
    try:
        listed = json.loads(secret)
    except ValueError:
        listed = None
    if not isinstance(listed, list):
        raise InvalidOption(
            "The secret of the sinks is no JSON list.", 'Write it as ["ADDRESS", ...], or one address a line.'
        )
    return listed
