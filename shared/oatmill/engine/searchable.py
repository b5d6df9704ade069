"""Have a worker make the searchable PDF, once all pages are read. Its failure costs only itself."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from oatmill import limits
from oatmill.engine.document import describe
from oatmill.engine.store import PageStore
from oatmill.engine.workers.jobs import WriteSearchable
from oatmill.engine.workers.pool import WorkerPool
from oatmill.errors import OatmillError, PasswordRequired, Unreadable
from oatmill.formats.pdf import PDF
from oatmill.model import DocumentInfo, ReadSettings

_NONE = "There is no searchable PDF"


def make_searchable(
    info: DocumentInfo, pages: PageStore, numbers: list[int], password: str | None, pool: WorkerPool
) -> IO[bytes] | None:
    """Return it as a temporary file, with the layers of these pages. What goes amiss is added to `info`."""
    layers = {number: layer for number in numbers if (layer := pages.get(number).text_layer)}
    assert pages.source, "the export's needs name the source"
    with TemporaryDirectory(prefix="oatmill-") as folder:
        path, target = Path(folder, "source"), Path(folder, "searchable.pdf")
        pages.source.seek(0)
        with path.open("wb") as file:
            shutil.copyfileobj(pages.source, file)
        if not layers and info.kind == PDF.name:
            return path.open("rb")  # as it is, with its lock and its signatures
        try:
            source, _ = describe(pool, path, password, (), Path(folder, "spare", "pdf"), ReadSettings(), ())
            job = WriteSearchable(source, layers, str(target))
            info.warnings += filter(None, pool.stream(job, limits.OPEN_SECONDS))
        except PasswordRequired:
            info.warnings.append(
                f"{_NONE}: the file is locked, and only the 'password' option lets its lock be kept."
            )
        except (OatmillError, Unreadable) as error:
            cause = error.code if isinstance(error, OatmillError) else error
            info.warnings.append(f"{_NONE}: writing it failed: {cause}.")
        else:
            return target.open("rb") if target.exists() else None
    return None
