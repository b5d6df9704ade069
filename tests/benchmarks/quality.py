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
    "dpbench": ("DP-Bench", {"overall": 0.92, "order": None, "tables": None, "headings": None}),
    "icdar2013": ("ICDAR 2013 tables", {"f1": 0.98}),
    "latex_tables": ("Tables of papers", {"f1": 0.92}),
    "business": ("Business pages", {"cells": 0.95, "headings": 0.92, "text": 0.95}),
}
MEASURE_TITLES = {"order": "reading order", "f1": "F1"}


def rows():
    for name, (title, targets) in SETS.items():
        scores, cpu = score_all(CORPORA[name], name in WITH_HELD_OUT)
        for measure, target in targets.items():
            yield score_row(f"{title}, {MEASURE_TITLES.get(measure, measure)}", measure, target, scores)
        ours = cpu["Oatmill"]
        others = ", ".join(f"{peer} {cpu[peer]:.1f} ms ({cpu[peer] / ours:.1f}×)" for peer in PEERS)
        yield row(f"{title}, CPU a page", ours, "{:.1f} ms", peers=others)


def score_row(title, measure, target, scores):
    if "tuning" in scores:
        title += f" (tuning {scores['tuning'][measure]:.3f}, held out {scores['held out'][measure]:.3f})"
    others = ", ".join(f"{name} {scores[name][measure]:.3f}" for name in PEERS)
    target = target or max(scores[name][measure] for name in PEERS)
    return row(title, scores["Oatmill"][measure], "{:.3f}", at_least=target, peers=others)


def score_all(corpus, has_held_out):
    """Return each tool's means, with Oatmill's on the two parts, and each tool's milliseconds a page."""
    files, truths = sorted(DATA.glob(corpus.pdfs)), corpus.truth_files()
    pages = sum(map(peers.floor, files))
    scores, cpu = {}, {}
    with tempfile.TemporaryDirectory() as folder, one_core():
        tools = {"Oatmill": oatmill_markdown, **{name: partial(or_nothing, PEERS[name]) for name in PEERS}}
        for name, convert in tools.items():
            out = Path(folder, name)
            out.mkdir()
            convert(files[0])  # so that imports and the loading of models are not counted
            cpu[name] = 1000 * cpu_of(partial(corpus.write_markdown, convert, out)) / pages
            scores[name] = corpus.score(out)
        pool.dismiss()
        if has_held_out:
            held_out = truths[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
            scores["held out"] = corpus.score(Path(folder, "Oatmill"), held_out)
            scores["tuning"] = corpus.score(Path(folder, "Oatmill"), sorted({*truths} - {*held_out}))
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
