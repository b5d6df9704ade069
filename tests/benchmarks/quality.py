"""The structure of the Markdown, scored against ground truth by the shared scorers, and the CPU that it takes.

Every tool gets the same files. In DP-Bench and ICDAR 2013, Oatmill's rules were tuned on two files in three.
The third, in sorted order, is held out.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from oatmill.engine.workers import pool
from tests.benchmarks import peers
from tests.benchmarks.measure import cpu_of, one_core, row
from tests.corpus.scoring import CORPORA, DATA, oatmill_markdown

HELD_OUT_EVERY = 3
WITH_HELD_OUT = ("dpbench", "icdar2013")
PEERS = {
    "pymupdf4llm": peers.pymupdf4llm_markdown,
    "LiteParse": peers.liteparse_markdown,
    "pdf-inspector": peers.pdf_inspector_markdown,
}
# Each set's title, and its measures with their targets. Without one, the target is the best peer's score.
SETS = {
    "business": ("Business pages", {"cells": 0.95, "headings": 0.92, "text": 0.95}),
    "dpbench": ("DP-Bench", {"overall": 0.92, "order": None, "tables": None, "headings": None}),
    "icdar2013": ("ICDAR 2013 tables", {"f1": 0.98}),
    "latex_tables": ("Tables of papers", {"f1": 0.92}),
}
MEASURE_TITLES = {"order": "reading order", "f1": "F1"}


def rows():
    for name, (title, targets) in SETS.items():
        parts, cpu = score_all(CORPORA[name], name in WITH_HELD_OUT)
        for measure, target in targets.items():
            named = f"{title}, {MEASURE_TITLES.get(measure, measure)}"
            yield score_row(
                named, measure, target or max(parts["all"][peer][measure] for peer in PEERS), parts["all"]
            )
            if "held out" in parts:
                yield score_row(f"{named}, held out", measure, None, parts["held out"])
        ours = cpu["Oatmill"]
        others = ", ".join(f"{peer} {cpu[peer]:.1f} ms ({cpu[peer] / ours:.1f}×)" for peer in PEERS)
        yield row(f"{title}, CPU a page", ours, "{:.1f} ms", peers=others)


def score_row(title, measure, target, scores):
    others = ", ".join(f"{name} {scores[name][measure]:.3f}" for name in PEERS)
    return row(title, scores["Oatmill"][measure], "{:.3f}", at_least=target, peers=others)


def score_all(corpus, has_held_out):
    """Return each tool's means on all files and on those held out, and its milliseconds a page."""
    files, truths = sorted(DATA.glob(corpus.pdfs)), corpus.truth_files()
    pages = sum(map(peers.floor, files))
    parts = {"all": truths} | (
        {"held out": truths[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]} if has_held_out else {}
    )
    scores, cpu = {part: {} for part in parts}, {}
    with tempfile.TemporaryDirectory() as folder, one_core():
        tools = {"Oatmill": oatmill_markdown, **{name: partial(or_nothing, PEERS[name]) for name in PEERS}}
        for name, convert in tools.items():
            out = Path(folder, name)
            out.mkdir()
            convert(files[0])  # so that imports and the loading of models are not counted
            cpu[name] = 1000 * cpu_of(partial(corpus.write_markdown, convert, out)) / pages
            for part, its_truths in parts.items():
                scores[part][name] = corpus.score(out, its_truths)
        pool.dismiss()
    return scores, cpu


def or_nothing(convert, path):
    """A file that a peer fails on scores as empty, and is named."""
    try:
        return convert(path)
    except ImportError:
        raise
    except Exception as error:
        print(f"{convert.__name__} failed on {path.name}: {error!r}", file=sys.stderr)
        return ""
