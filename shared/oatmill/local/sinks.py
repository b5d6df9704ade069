"""The sinks of the kept stack. They stay from one start to the next, until others are given."""

import json
from collections.abc import Sequence

from oatmill.cloud.sinks import parse_sinks
from oatmill.cloud.sinks.interface import Sink
from oatmill.cloud.sinks.signing import stack_secret
from oatmill.errors import InvalidOption
from oatmill.local.stack import LocalStack


def set_sinks(stack: LocalStack, addresses: Sequence[str] | None) -> list[str]:
    """Replace the sinks, or with None keep them. Return lines that tell the operator what holds now."""
    secrets, outputs = stack.session.client("secretsmanager"), stack.client.outputs
    secret = secrets.get_secret_value(SecretId=outputs["Sinks"])["SecretString"]
    before = _readable(secret)[0]
    if addresses is not None:
        secret = json.dumps(list(addresses))
        secrets.put_secret_value(SecretId=outputs["Sinks"], SecretString=secret)
    sinks, faults = _readable(secret)

    lines = [f"A kept sink cannot be used. {fault}" for fault in faults]
    for name in before.keys() - sinks.keys():
        lines.append(f"No longer delivering to {before[name].label}, not even what was waiting for it.")
    for sink in sinks.values():
        lines.append(f"Delivering to {sink.label}{' (kept from an earlier start)' * (addresses is None)}")
    if any(sink.uses_stack_secret for sink in sinks.values()):
        table = stack.session.resource("dynamodb").Table(outputs["Table"])
        lines.append(f"A webhook with no secret in its address is signed with {stack_secret(table)}")
    return lines


def _readable(secret: str) -> tuple[dict[str, Sink], list[str]]:
    """The secret may have been written by hand, and must not keep the stack from starting."""
    try:
        return parse_sinks(secret)
    except InvalidOption as error:
        return {}, [str(error)]
