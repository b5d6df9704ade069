"""`oatmill submit`"""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oatmill.cli.arguments import Export, Opt, Out, Paths, Recursive, read_settings
from oatmill.cli.extras import stop, using_stack

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from oatmill.cloud.admin.client import StackClient


def submit(
    paths: Paths,
    out: Out = Path(),
    export: Export = None,
    opt: Opt = None,
    recursive: Recursive = False,
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A tag, which comes back in receipts and events."),
    ] = None,
    local: Annotated[
        bool, typer.Option("--local", help="Use the running local stack, or start one for this run.")
    ] = False,
    stack: Annotated[str | None, typer.Option(metavar="NAME", help="Use this stack on AWS.")] = None,
    timeout: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="Stop waiting when no file has ended for this long.")
    ] = 3600,
) -> None:
    """Send files through a stack, wait, and download what `oatmill extract` would have written."""
    if local == bool(stack):
        stop("Choose one stack: --local, or --stack NAME.", 2)
    if str(out) == "-":
        stop("submit writes to a folder. Give --out one, or use oatmill extract.", 2)
    options, exports = read_settings(opt, export)
    with using_stack("local" if local else "aws"):
        from oatmill.cli.outputs import Outputs
        from oatmill.cli.progress import Tally, find_and_account
        from oatmill.cli.submission import Submission
        from oatmill.cloud.admin.client import reaching
        from oatmill.cloud.metadata import as_metadata
        from oatmill.errors import InvalidOption

        try:
            metadata = as_metadata(options, exports, dict(map(_name_and_value, tag or [])))
        except InvalidOption as error:
            stop(str(error), 2)
        sources = find_and_account(paths, recursive)
        outputs = Outputs(out, exports)
        with reaching(stack or "local"), _connect(stack) as client, Tally(len(sources)) as tally:
            Submission(client, outputs, tally).run(sources, metadata, timeout)
    raise typer.Exit(tally.exit_status)


def _name_and_value(tag: str) -> tuple[str, str]:
    name, equals, value = tag.partition("=")
    if not equals:
        stop("A --tag has no '='. Write it as NAME=VALUE, such as --tag customer=1042.", 2)
    return name, value


def _connect(name: str | None) -> "AbstractContextManager[StackClient]":
    if name:
        from oatmill.cloud.admin.client import StackClient

        return nullcontext(StackClient.on_aws(name))
    from oatmill.local.stack import any_stack

    return any_stack()
