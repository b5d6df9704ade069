"""CPU time on the speed corpus, on one core, as a multiple of the floor.

Each file counts with its best round, so that a short busy spell spoils nothing. Every tool is warm:
its imports and, for Oatmill, the start of its worker fall in a first round.
OCR is off for all, though Oatmill still judges each page. Oatmill alone also writes its files.
"""

import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import oatmill
from oatmill.engine.workers import pool
from tests.benchmarks import peers
from tests.benchmarks.measure import best_of, cpu_of, one_core, row, speed_corpus

ROUNDS = 6
JOBS = {
    "oats": (
        "File to written record",
        1.6,
        {
            "Dorsal's reader": peers.dorsal_runs,
            "PyMuPDF": peers.pymupdf_boxes,
            "LiteParse": peers.liteparse_boxes,
        },
    ),
    "markdown": (
        "File to Markdown",
        2.9,
        {"LiteParse": peers.liteparse_markdown, "pdf-inspector": peers.pdf_inspector_markdown},
    ),
}


def rows():
    files = speed_corpus()
    pages = sum(map(peers.floor, files))
    for export, (title, target, others) in JOBS.items():
        with tempfile.TemporaryDirectory() as folder, one_core():
            tools = {"floor": peers.floor, "oatmill": partial(write, export, Path(folder)), **others}
            cpu = Counter()
            for path in files:
                measures = {name: partial(cpu_of, partial(tool, path)) for name, tool in tools.items()}
                cpu.update(best_of(ROUNDS, **measures))
            pool.dismiss()
        ratios = ", ".join(f"{name} {cpu[name] / cpu['floor']:.2f}×" for name in others)
        floor = f"; the floor is {1000 * cpu['floor'] / pages:.2f} ms a page"
        yield row(
            f"{title}, CPU over the floor",
            cpu["oatmill"] / cpu["floor"],
            "{:.2f}×",
            at_most=target,
            peers=ratios + floor,
        )


def write(export, folder, path):
    for suffix, data in oatmill.extract(path, exports=[export], use_ocr=False).export(export).items():
        (folder / (path.name + suffix)).write_bytes(data)
