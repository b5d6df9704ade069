"""The commands, gathered."""

from typing import Annotated

import typer

from oatmill.cli.arguments import settings_help
from oatmill.cli.extract import extract
from oatmill.cli.models import models
from oatmill.cli.operate import backfill, reprocess, status
from oatmill.cli.redeliver import redeliver, sinks
from oatmill.cli.serve import serve
from oatmill.cli.submit import submit
from oatmill.version import __version__

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
app.command(epilog=settings_help())(extract)
app.command(epilog=settings_help())(submit)
app.command()(serve)
app.command()(status)
app.command()(reprocess)
app.command()(backfill)
app.command()(sinks)
app.command()(redeliver)
app.add_typer(models, name="models")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"oatmill {__version__}")
        raise typer.Exit


@app.callback()
def oatmill(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Text, boxes, structure and metadata from PDF, DOCX and pictures."""
