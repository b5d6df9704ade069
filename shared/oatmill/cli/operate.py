"""`oatmill status`, `oatmill reprocess` and `oatmill backfill`"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oatmill.cli.extras import stop, using_stack

if TYPE_CHECKING:
    from oatmill.cloud.admin.client import StackClient
    from oatmill.cloud.admin.operations import Operations

Local = Annotated[bool, typer.Option("--local", help="Use the stack that `oatmill serve` is running.")]
Stack = Annotated[str | None, typer.Option(metavar="NAME", help="Use this stack on AWS.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="List what would be done, and do nothing.")]

FAILURES_SHOWN = 10
_COUNTS = ("refused_uploads", "queued", "dead_letters", "ocr_batches", "deliveries", "dead_deliveries")


def status(
    subject: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID|KEY|NAME]", help="A document's id or SHA-256, or an upload's key or file name."
        ),
    ] = None,
    local: Local = False,
    stack: Stack = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the overview as JSON.")] = False,
) -> None:
    """Count a stack's documents and list its failures, or show one document as JSON."""
    with _operating(local, stack) as operations:
        found = operations.describe(subject) if subject else operations.overview()
        if found is None:
            stop(f"No document has the id, key or name {subject!r}. A new upload may still be queued.", 1)
        if subject or as_json:
            print(json.dumps(found, indent=2, default=str))
        else:
            _print_overview(found, operations)


def reprocess(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Read just these again, stale or not.")
    ] = None,
    local: Local = False,
    stack: Stack = None,
    budget: Annotated[
        int | None,
        typer.Option(
            min=1, max=10_000, metavar="N", help="Act on at most N documents. Default: the stack's."
        ),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Do now what the schedule does: queue lost attempts, passing failures and stale results."""
    with _operating(local, stack) as operations:
        from oatmill.cloud.messages import SweepRequest

        report = operations.reprocess(SweepRequest(dry_run=dry_run, budget=budget, ids=ids or []))
    for chore in report.chores:
        print(f"{chore.cause:<11}{chore.action:<9}{_shown(chore.subject)}  {chore.note}".rstrip())
    queued = sum(chore.action == "queue" for chore in report.chores)
    print(f"{'Would queue' if dry_run else 'Queued'} {queued:,}." if report.chores else "Nothing to do.")
    if not report.finished:
        print("There is more, for the next run.")
    if report.errors:
        stop(f"{report.errors} could not be dealt with. The stack's log has the causes.", 1)
    if ids and queued < len(ids):
        raise typer.Exit(1)


def backfill(
    prefix: Annotated[
        str, typer.Argument(help="A key prefix in the upload bucket. Default: all that the stack watches.")
    ] = "",
    local: Local = False,
    stack: Stack = None,
    start_after: Annotated[str, typer.Option(metavar="KEY", help="Go on after this key.")] = "",
    dry_run: DryRun = False,
) -> None:
    """Queue the objects that are already in the upload bucket. No bytes are read twice."""
    if prefix.startswith("s3://"):
        stop("Give only the key prefix, such as inbox/. The bucket is the one that the stack watches.", 2)
    count, key = 0, start_after
    with _operating(local, stack) as operations:
        try:
            for key in operations.backfill(prefix, start_after, dry_run):
                count += 1
                if dry_run:
                    print(_shown(key))
        except BaseException:
            if count and not dry_run:
                print(f"Queued {count:,}. To go on, pass this key to --start-after: {_shown(key)}")
            raise
    print(f"{'Would queue' if dry_run else 'Queued'} {count:,}.")


@contextmanager
def connected(local: bool, name: str | None) -> Iterator["StackClient"]:
    """Reach the stack that --local or --stack names, and report its faults plainly."""
    if local == bool(name):
        stop("Choose one stack: --local, or --stack NAME.", 2)
    with using_stack("local" if local else "aws"):
        from oatmill.cloud.admin.client import StackClient, reaching

        with reaching(name or "local"):
            if name:
                yield StackClient.on_aws(name)
            else:
                from oatmill.local.stack import served_stack

                yield served_stack()


@contextmanager
def _operating(local: bool, name: str | None) -> Iterator["Operations"]:
    with connected(local, name) as client:
        from oatmill.cloud.admin.operations import Operations

        yield Operations(client)


def _print_overview(overview: dict[str, Any], operations: "Operations") -> None:
    others = {name.replace("_", " "): overview[name] for name in _COUNTS}
    for name, count in (overview["documents"] | others).items():
        print(f"{name:<19}{count:>9,}")
    if failures := overview["failures"]:
        print(f"\nReasons of the {len(failures):,} newest failures")
        for code, count in overview["reasons"].items():
            print(f"{code:<19}{count:>9,}")
        print("\nNewest failures")
    for failure in failures[:FAILURES_SHOWN]:
        key = next(operations.keys_of(failure["subject"]), failure["subject"])
        print(f"{failure['updated'][:19]}Z  {_shown(key)}\n  {failure['code']}: {_shown(failure['message'])}")


def _shown(text: str) -> str:
    """Escape what a terminal would obey, which a key may hold."""
    return text if text.isprintable() else repr(text)
