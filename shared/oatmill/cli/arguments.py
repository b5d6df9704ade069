"""The arguments that `extract` and `submit` share."""

from pathlib import Path
from typing import Annotated

import typer

from oatmill.cli.extras import stop
from oatmill.errors import InvalidOption
from oatmill.export import EXPORTS, parse_exports
from oatmill.options import Options, parse_options

Paths = Annotated[
    list[str],
    typer.Argument(
        metavar="PATH",
        help="Files, folders, URLs, s3://, az:// or gs:// keys or prefixes, or - for standard input.",
    ),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Export = Annotated[
    list[str] | None, typer.Option("--export", "-e", metavar="A,B", help="What to write.  [default: oats]")
]
Opt = Annotated[
    list[str] | None, typer.Option("--opt", "-o", metavar="KEY=VALUE", help="An option; see below.")
]
Recursive = Annotated[bool, typer.Option("--recursive", "-r", help="Read subfolders too.")]


def read_settings(opt: list[str] | None, export: list[str] | None) -> tuple[Options, tuple[str, ...]]:
    """Exits with the status for bad usage if either is wrong."""
    try:
        return parse_options(dict(map(_pair, opt or []))), parse_exports(export or "oats")
    except InvalidOption as error:
        stop(f"{error.code}: {error}", 2)


def settings_help() -> str:
    exports = [f"  {name:<17}{export.suffix}" for name, export in EXPORTS.items()]
    options = [
        f"  {name:<17}{field.description}" + ("" if field.default is None else f" [{field.default}]".lower())
        for name, field in Options.model_fields.items()
    ]
    status = "Exit status: 0 done, 1 a file failed, 2 bad usage, 3 a page could not be read."
    # A paragraph that starts with \b keeps its line breaks.
    return "\n".join(["\b", "Exports:", *exports, "", "\b", "Keys for --opt:", *options, "", status])


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        # What was typed is not repeated: it may be a password.
        raise InvalidOption("An --opt has no '='.", "Write it as KEY=VALUE, such as --opt use_ocr=false.")
    return key, value
