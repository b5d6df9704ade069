"""`oatmill sinks` and `oatmill redeliver`"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from oatmill.cli.extras import stop
from oatmill.cli.operate import DryRun, Local, Stack, connected
from oatmill.errors import InvalidOption

if TYPE_CHECKING:
    from oatmill.cloud.sinks.parcels import Repeat
    from oatmill.cloud.sinks.redelivery import Redelivery


def sinks(local: Local = False, stack: Stack = None) -> None:
    """List a stack's sinks, check their addresses, and count the deliveries that wait."""
    with _redelivering(local, stack) as redelivery:
        for sink in redelivery.sinks.values():
            print(f"{sink.name:<25}{sink.label}")
        if not redelivery.sinks:
            print("The stack has no sink.")
        if any(sink.uses_stack_secret for sink in redelivery.sinks.values()):
            print(f"A webhook with no secret in its address is signed with {redelivery.signing_secret()}")
        waiting, dead = map(redelivery.queues.length, ("Deliveries", "DeliveryDeadLetters"))
        print(f"Waiting: {waiting:,}. Dead letters: {dead:,}.")
    if redelivery.faults:
        stop("\n".join(redelivery.faults), 1)


def redeliver(
    subjects: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID|KEY]...", help="Send just these. Default: all, and the dead letters."),
    ] = None,
    sink: Annotated[
        list[str] | None,
        typer.Option(
            "--sink", metavar="SINK", help="Only to this one: its name, its address, or a kind such as kafka."
        ),
    ] = None,
    dead_letters: Annotated[
        bool, typer.Option("--dead-letters", help="Send only the deliveries that ran out of retries.")
    ] = False,
    local: Local = False,
    stack: Stack = None,
    dry_run: DryRun = False,
) -> None:
    """Send stored results to the sinks again, or fill a new sink with them."""
    if dead_letters and (subjects or sink):
        stop("--dead-letters sends them all, each to its own sink. Give no id, key or --sink with it.", 2)
    verb = "Would queue" if dry_run else "Queued"
    with _redelivering(local, stack) as redelivery:
        names = _chosen(sink or [], redelivery)
        if not subjects:
            dead = (
                redelivery.queues.length("DeliveryDeadLetters")
                if dry_run
                else redelivery.revive_dead_letters()
            )
            if dead or dead_letters:
                print(f"{verb} {dead:,} from the dead letters.")
        if not dead_letters:
            repeats = _named(subjects, names, redelivery) if subjects else redelivery.everything(names)
            count = _list(repeats) if dry_run else redelivery.queue(repeats)
            print(f"{verb} {count:,} for {', '.join(names)}.")
    if redelivery.faults and not sink:
        stop("\n".join(redelivery.faults), 1)


@contextmanager
def _redelivering(local: bool, name: str | None) -> Iterator["Redelivery"]:
    with connected(local, name) as client:
        from oatmill.cloud.sinks.redelivery import Redelivery

        try:
            yield Redelivery(client)
        except InvalidOption as error:
            stop(str(error), 1)


def _chosen(wanted: list[str], redelivery: "Redelivery") -> list[str]:
    if not redelivery.sinks:
        remedy = "Put an address in its Sinks secret, or start 'oatmill serve' with --sink."
        stop(" ".join(["The stack has no sink.", *(redelivery.faults or [remedy])]), 1)
    matches = [redelivery.matching(one) for one in wanted]
    if not all(matches):
        # What was typed is not repeated: it may have a password.
        stop(f"A --sink is none of the stack's, which are {', '.join(redelivery.sinks)}.", 2)
    return sorted({sink.name for match in matches for sink in match} or redelivery.sinks)


def _named(subjects: list[str], names: list[str], redelivery: "Redelivery") -> Iterator["Repeat"]:
    found = {subject: redelivery.find(subject, names) for subject in subjects}
    if missing := [repr(subject) for subject, repeat in found.items() if repeat is None]:
        stop(f"Nothing was queued: no document has the id or key {', '.join(missing)}.", 1)
    return filter(None, found.values())


def _list(repeats: Iterable["Repeat"]) -> int:
    count = 0
    for repeat in repeats:
        print(repeat.id or repr(repeat.key))
        count += 1
    return count
