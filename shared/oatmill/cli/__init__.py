"""The `oatmill` command."""

import re
import signal
import sys

_SEVERAL_JOBS = re.compile(r" (?:--jobs[ =]|-j ?)(?!1\b)\d")


def main() -> None:
    if sys.argv[1:2] == ["extract"]:
        from oatmill.engine.workers.pool import warm_up

        # The first workers load PDFium while this process loads the rest.
        warm_up(2 if _SEVERAL_JOBS.search(" ".join(sys.argv)) else 1)
        # Being told to stop tidies up as Ctrl-C does.
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, signal.default_int_handler)
    try:
        from oatmill.cli.app import app

        app(prog_name="oatmill")
    except KeyboardInterrupt:
        sys.exit(130)
