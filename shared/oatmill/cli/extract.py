"""`oatmill extract`"""

import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from getpass import getpass
from pathlib import Path
from typing import Annotated

import typer

from oatmill.cli.arguments import Export, Opt, Paths, Recursive, read_settings
from oatmill.cli.extras import stop
from oatmill.cli.outputs import Outputs
from oatmill.cli.progress import Outcome, Tally, find_and_account
from oatmill.engine.assembly import Assembly, File
from oatmill.engine.workers.pool import WorkerPool, warm_up
from oatmill.errors import Internal, OatmillError
from oatmill.library.extraction import each_source, read_source
from oatmill.library.sources import Source
from oatmill.options import Options

PASSWORD_VARIABLE = "OATMILL_PASSWORD"


def extract(
    paths: Paths,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder to write to, or - for standard output.")
    ] = Path(),
    export: Export = None,
    opt: Opt = None,
    recursive: Recursive = False,
    jobs: Annotated[
        int,
        typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes that share the files and pages."),
    ] = 1,
    skip_existing: Annotated[
        bool, typer.Option("--skip-existing", help="Pass over files whose exports are there already.")
    ] = False,
    ask_password: Annotated[
        bool, typer.Option("--ask-password", help=f"Prompt for the password; or set {PASSWORD_VARIABLE}.")
    ] = False,
) -> None:
    """Read documents on this machine, and write DIR/<file name><suffix> for each export."""
    options, exports = read_settings(opt, export)
    if str(out) == "-" and len(exports) > 1:
        stop("Standard output takes one export. Choose one, or give --out a folder.", 2)
    options = _with_password(options, ask_password)
    warm_up(jobs)
    sources, pool = find_and_account(paths, recursive), WorkerPool(jobs)
    outputs = None if str(out) == "-" else Outputs(out, exports)
    with Tally(len(sources), lambda: pool.pages_read, bar=bool(outputs) or not sys.stdout.isatty()) as tally:
        run = _Run(options, exports, pool, tally, outputs, skip_existing)
        with closing(each_source(sources, run.read, pool)) as ended:
            for source, assembly in filter(None, ended):
                run.write(source, assembly)
    raise typer.Exit(tally.exit_status)


@dataclass
class _Run:
    options: Options
    exports: Sequence[str]
    pool: WorkerPool
    tally: Tally
    outputs: Outputs | None  # None for standard output
    skip_existing: bool

    def read(self, source: Source) -> tuple[Source, Assembly] | None:
        if self.skip_existing and self.outputs and not self.outputs.missing(source.name):
            self.tally.skipped()
            return None
        with self._reporting_failure(source):
            return source, read_source(source, self.options, self.exports, self.pool)
        return None

    def write(self, source: Source, assembly: Assembly) -> None:
        with self._reporting_failure(source), closing(assembly):
            if self._is_up_to_date(source, assembly):
                self.tally.skipped()
                return
            files = (file for name in self.exports for file in assembly.files(name))
            if self.outputs:
                self.outputs.write(source.name, files)
            else:
                _print(files)
            facts = assembly.metadata
            self.tally.done(
                source, Outcome(facts.status, len(assembly.pages), len(facts.ocr_pages), facts.warnings)
            )

    def _is_up_to_date(self, source: Source, assembly: Assembly) -> bool:
        """Tell whether an earlier run wrote all there is. Only reading shows that an export has no file."""
        missing = self.outputs.missing(source.name) if self.skip_existing and self.outputs else []
        return 0 < len(missing) < len(self.exports) and all(
            export.may_be_none and next(assembly.files(export.name), None) is None for export in missing
        )

    @contextmanager
    def _reporting_failure(self, source: Source) -> Iterator[None]:
        try:
            yield
        except Exception as caught:
            cause = getattr(caught, "strerror", None) or type(caught).__name__
            error = caught if isinstance(caught, OatmillError) else Internal(f"Oatmill failed: {cause}.")
            if self.outputs:
                self.outputs.write_error(source.name, error)
            self.tally.failed(source, error)


def _with_password(options: Options, ask: bool) -> Options:
    password = getpass("Password: ") if ask else options.password or os.environ.get(PASSWORD_VARIABLE)
    return options.model_copy(update={"password": password or None})


def _print(files: Iterable[File]) -> None:
    try:
        for position, (suffix, pieces) in enumerate(files):
            if position and suffix.endswith(".csv"):
                sys.stdout.buffer.write(b"\n")  # or the tables would read as one
            sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would try to flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
