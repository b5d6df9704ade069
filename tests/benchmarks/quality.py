"""The structure of the Markdown, scored against public ground truth by the shared scorers.

Oatmill's rules were tuned on two files in three. The third, in sorted order, is held out.
"""

import tempfile
from pathlib import Path

from tests.benchmarks import peers
from tests.benchmarks.measure import row
from tests.corpus.scoring import CORPORA, oatmill_markdown

HELD_OUT_EVERY = 3
PEERS = {"LiteParse": peers.liteparse_markdown, "pdf-inspector": peers.pdf_inspector_markdown}
LAYOUT_MEASURES = {"overall": "overall", "order": "reading order", "tables": "tables", "headings": "headings"}
MIN_OVERALL, MIN_TABLE_F1 = 0.90, 0.90


def rows():
    scores = score_all(CORPORA["dpbench"])
    for measure, title in LAYOUT_MEASURES.items():
        target = MIN_OVERALL if measure == "overall" else scores["LiteParse"][measure]
        yield score_row(f"DP-Bench, {title}", measure, target, scores)
    scores = score_all(CORPORA["icdar2013"])
    yield score_row("ICDAR 2013 tables, F1", "f1", MIN_TABLE_F1, scores)


def score_row(title, measure, target, scores):
    parts = f"tuning {scores['tuning'][measure]:.3f}, held out {scores['held out'][measure]:.3f}"
    others = ", ".join(f"{name} {scores[name][measure]:.3f}" for name in PEERS)
    return row(f"{title} ({parts})", scores["Oatmill"][measure], "{:.3f}", at_least=target, peers=others)


def score_all(corpus):
    """The means of each tool on all the files, and Oatmill's on the two parts."""
    truths = corpus.truth_files()
    held_out = truths[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    parts = {"tuning": [path for path in truths if path not in held_out], "held out": held_out}
    with tempfile.TemporaryDirectory() as folder:
        scores = {}
        for name, convert in {"Oatmill": oatmill_markdown, **PEERS}.items():
            Path(folder, name).mkdir()
            corpus.write_markdown(convert, Path(folder, name))
            scores[name] = corpus.score(Path(folder, name))
        return scores | {name: corpus.score(Path(folder, "Oatmill"), part) for name, part in parts.items()}
