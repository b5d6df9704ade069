"""What the commands that need a stack share: optional packages, signals, and a plain way to fail."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Literal, NoReturn

import typer

_MODULES = {
    "aws": ("boto3",),
    "local": ("boto3", "aws_lambda_powertools", "python_multipart", "ministack", "samtranslator"),
}


def stop(message: str, status: int) -> NoReturn:
    print(f"oatmill: {message}", file=sys.stderr)
    raise typer.Exit(status)


@contextmanager
def using_stack(extra: Literal["aws", "local"]) -> Iterator[None]:
    """Check that the extra is installed, report a stack's faults plainly, and clean up on SIGTERM."""
    if not all(map(find_spec, _MODULES[extra])):
        stop(f'This command needs the {extra!r} extra. In the checkout, run: pip install ".[{extra}]"', 2)
    from oatmill.cloud.admin.client import StackError

    # A shell starts background jobs with SIGINT ignored, so that one is set too.
    signals = (signal.SIGINT, signal.SIGTERM)
    before = [signal.signal(number, signal.default_int_handler) for number in signals]
    try:
        yield
    except StackError as error:
        stop(str(error), 1)
    finally:
        for number, handler in zip(signals, before, strict=True):
            signal.signal(number, handler)
