"""`oatmill serve`"""

import errno
import os
import secrets
import shlex
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from oatmill.cli.extras import stop, using_stack
from oatmill.errors import InvalidOption

if TYPE_CHECKING:
    from oatmill.local.stack import LocalStack


def serve(
    port: Annotated[
        int,
        typer.Option(min=0, max=65535, help="Port of the web page and the API. 0 takes any that is free."),
    ] = 8001,
    aws_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="Port of the emulated AWS services. Default: 4566, or any free."),
    ] = None,
    sink: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ADDRESS",
            help="Send results to this https://, postgresql:// or kafka:// address. Repeat it for more. "
            "Without it, the sinks of the last start are kept.",
        ),
    ] = None,
    no_sinks: Annotated[
        bool, typer.Option("--no-sinks", help="Forget the sinks of the last start, and what waits for them.")
    ] = False,
) -> None:
    """Run the whole stack on this machine, with no Docker and no AWS account, until Ctrl-C.

    Its data is kept in ~/.local/state/oatmill, or in OATMILL_STATE_DIR. The API's token is
    SERVICE_TOKEN or EXTRACTOR_TOKEN, or else is made for the run.
    """
    token = _token()
    with using_stack("local"), suppress(KeyboardInterrupt):
        from oatmill.cloud.admin.client import reaching
        from oatmill.local.front import open_front
        from oatmill.local.sinks import set_sinks
        from oatmill.local.stack import kept_stack, state_folder

        addresses = _addresses(sink, no_sinks)

        def prepare(stack: "LocalStack") -> None:
            stack.set_token(token)
            for line in set_sinks(stack, addresses):
                print(line, flush=True)

        folder = state_folder()
        print(f"Starting the local stack, with its data in {folder}", flush=True)
        try:
            with (
                open_front(port) as front,
                reaching("local"),
                kept_stack(folder, aws_port, prepare) as stack,
                front.forwarding(stack.gateway),
            ):
                print(_directions(stack, front.url, token), flush=True)
                stack.process.wait()
        except OSError as error:
            remedy = "Set OATMILL_STATE_DIR to another folder."
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                remedy = "Nothing that was accepted is lost: make room on the disk, and start again."
            stop(f"Cannot keep data in {folder}: {error.strerror}. {remedy}", 1)
        stop(f"The emulator stopped by itself. See {folder / 'emulator.log'}", 1)
    print("Stopped.")


def _token() -> str:
    for name in ("SERVICE_TOKEN", "EXTRACTOR_TOKEN"):
        if token := os.environ.get(name, "").strip():
            if not (token.isascii() and token.isprintable()):
                stop(f"{name} has characters that an HTTP header cannot carry. Use printable ASCII.", 2)
            return token
    return secrets.token_hex(20)


def _addresses(given: list[str] | None, no_sinks: bool) -> list[str] | None:
    """Return the checked addresses of the sinks, or None to keep those of the last start."""
    from oatmill.cloud.sinks import parse_sink

    if given and no_sinks:
        stop("Give either --sink or --no-sinks.", 2)
    for number, address in enumerate(given or [], 1):
        try:
            parse_sink(address)
        except InvalidOption as error:
            stop(f"--sink number {number}: {error}", 2)
    return [] if no_sinks else given or None


def _directions(stack: "LocalStack", url: str, token: str) -> str:
    from oatmill.local.emulator import CREDENTIALS

    outputs = stack.client.outputs
    variables = " ".join(f"{name}={value}" for name, value in CREDENTIALS.items())
    aws = f"aws --endpoint-url {stack.endpoint}"
    return f"""
Open {url} and give it the token:

  {token}

Or call the API:

  curl -H {shlex.quote(f"Authorization: Bearer {token}")} -F file=@report.pdf {url}extract

Or send it files:

  oatmill submit report.pdf --out out --local

Or use the AWS CLI:

  export {variables}
  {aws} s3 cp report.pdf s3://{outputs["UploadBucket"]}/
  {aws} s3 cp s3://{outputs["ResultsBucket"]}/uploads/report.pdf.json -

Ready at {url} (AWS services at {stack.endpoint}). Ctrl-C stops it."""
