"""Receipts, forms and business scans with each engine, beside RapidOCR and Textract's stored replies."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import psutil

import oatmill
from oatmill.engine.workers import pool
from oatmill.local.deploy import load_template
from tests.benchmarks import peers
from tests.benchmarks.measure import cpu_of, row
from tests.benchmarks.ocr import render
from tests.corpus.scoring import CORPORA, DATA, TOOLS, oatmill_markdown

ENGINES = ("tesseract", "auto")
EXPORTS = ("text", "markdown", "fields", "metadata")
WORD_TARGETS = {"receipts": {"tesseract": 0.85, "auto": 0.94}, "forms": {"tesseract": 0.88, "auto": 0.91}}
FORM_FIELDS_TARGET = 0.5
BUSINESS_TARGETS = {"cells": 0.85, "fields": 0.80, "ticks": 0.85}
MAX_SILENT, MAX_NEEDLESS = 1, 3
DRAWN_DPI, MAX_LOSS_BY_DRAWING = 200, 0.04


def rows():
    with tempfile.TemporaryDirectory() as folder:
        rapid = {name: rapidocr_figures(name, Path(folder, name)) for name in WORD_TARGETS}
        textract = textract_scores(Path(folder, "textract"))
        for engine in ENGINES:
            pool.dismiss()
            yield from word_rows(engine, Path(folder, engine), rapid)
            yield from business_rows(engine, Path(folder, engine, "business"), textract)
            yield memory_row(engine)
    yield drawn_row()


def word_rows(engine, out, rapid):
    scores = {}
    for name, targets in WORD_TARGETS.items():
        seconds = read_all(name, engine, out / name)
        scores[name] = score("score_words.py", DATA / name, out / name)
        f1, peer_seconds = rapid[name]
        title = f"{name.title()} with `{engine}`"
        yield row(
            f"{title}, word F1",
            scores[name]["f1"],
            "{:.3f}",
            at_least=targets.get(engine),
            peers=f"RapidOCR {f1:.3f}",
        )
        yield row(f"{title}, CPU a page", seconds, "{:.1f} s", peers=f"RapidOCR {peer_seconds:.1f} s")
    fields = score("score_facts.py", DATA / "forms", out / "forms")["fields"]
    yield row(
        f"Forms with `{engine}`, fields",
        fields,
        "{:.3f}",
        at_least=FORM_FIELDS_TARGET if engine == "auto" else None,
    )
    for count, title, most in (
        ("silent", "silent losses", MAX_SILENT),
        ("needless", "needless warnings", MAX_NEEDLESS),
    ):
        total = sum(found[count] for found in scores.values())
        yield row(f"Receipts and forms with `{engine}`, {title}", total, "{}", at_most=most)


def business_rows(engine, out, textract):
    read_all("business/scans", engine, out)
    whole, replied = score("score_facts.py", DATA / "business/scans", out), score_replied(out)
    for measure, target in BUSINESS_TARGETS.items():
        beside = f"Where it has a reply, Textract {textract[measure]:.3f} and Oatmill {replied[measure]:.3f}"
        title = f"Business scans with `{engine}`, {measure}"
        yield row(
            title, whole[measure], "{:.3f}", at_least=target if engine == "auto" else None, peers=beside
        )


def memory_row(engine):
    """Report the peak of the workers that are alive, which have read all the pictures."""
    statuses = [Path(f"/proc/{child.pid}/status") for child in psutil.Process().children()]
    lines = [line for status in statuses if status.exists() for line in status.read_text().splitlines()]
    peak = max(
        (int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=float("nan")
    )
    limit = load_template()["Globals"]["Function"]["MemorySize"]
    return row(f"A worker's peak memory with `{engine}`", peak, "{:,.0f} MB", at_most=limit)


def drawn_row():
    def drawn_markdown(path):
        with tempfile.NamedTemporaryFile(suffix=".png") as picture:
            render(path, DRAWN_DPI).save(picture.name, dpi=(DRAWN_DPI, DRAWN_DPI), compress_level=1)
            return oatmill.extract(picture.name, exports="markdown").markdown()

    def overall(convert):
        with tempfile.TemporaryDirectory() as folder:
            CORPORA["dpbench"].write_markdown(convert, folder)
            return CORPORA["dpbench"].score(folder)["overall"]

    native = overall(oatmill_markdown)
    return row(
        f"DP-Bench drawn at {DRAWN_DPI} dpi, overall",
        overall(drawn_markdown),
        "{:.3f}",
        at_least=native - MAX_LOSS_BY_DRAWING,
        peers=f"The native pages {native:.3f}",
    )


def documents(name):
    return sorted(path for path in (DATA / name).iterdir() if path.suffix in (".jpg", ".png", ".pdf"))


def read_all(name, engine, out):
    """Write a set's exports, and return the CPU seconds for each document."""

    def read(path):
        result = oatmill.extract(path, exports=EXPORTS, ocr_engine=engine)
        for export in EXPORTS:
            for suffix, content in result.export(export).items():
                (out / f"{path.name}{suffix}").write_bytes(content)

    out.mkdir(parents=True)
    return mean_cpu(read, documents(name))


def rapidocr_figures(name, out):
    def read(path):
        (out / f"{path.name}.txt").write_text(peers.rapidocr_text(path), encoding="utf-8")

    out.mkdir()
    seconds = mean_cpu(read, documents(name))
    return score("score_words.py", DATA / name, out)["f1"], seconds


def mean_cpu(read, paths):
    return sum(cpu_of(partial(read, path)) for path in paths) / len(paths)


def textract_scores(out):
    out.mkdir()
    for reply in DATA.glob("business/textract/*.json"):
        subprocess.run([sys.executable, TOOLS / "textract_to_outputs.py", reply, reply.stem, out], check=True)
    return score_replied(out)


def score_replied(out):
    """Score only the business scans for which there is a reply of Textract's."""
    facts = json.loads((DATA / "business/scans/facts.json").read_text(encoding="utf-8"))
    replied = {reply.stem: facts[reply.stem] for reply in DATA.glob("business/textract/*.json")}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "facts.json").write_text(json.dumps(replied), encoding="utf-8")
        return score("score_facts.py", folder, out)


def score(scorer, truth, out):
    return json.loads(subprocess.check_output([sys.executable, TOOLS / scorer, truth, out]))
