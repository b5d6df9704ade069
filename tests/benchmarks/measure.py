"""What the benchmarks share: the data, the clocks and the table's rows."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.corpus.scoring import DATA

OATMILL = str(Path(sys.executable).with_name("oatmill"))


def speed_corpus():
    return sorted([*DATA.glob("speed/*.pdf"), *DATA.glob("icdar2013/*.pdf")])


def row(measure, value, form, *, at_most=None, at_least=None, peers=""):
    """A line of the table. `form` formats the value and its target."""
    target = ""
    if at_most is not None:
        target = f"≤ {form.format(at_most)}" + " **missed**" * (value > at_most)
    if at_least is not None:
        target = f"≥ {form.format(at_least)}" + " **missed**" * (value < at_least)
    return f"| {measure} | {form.format(value)} | {target} | {peers} |"


def descendants_cpu():
    """The seconds of all this process's descendants, living or ended."""
    times = os.times()
    total = times.children_user + times.children_system
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error, OSError):
            times = child.cpu_times()
            # The scheduler's count is in nanoseconds, where psutil's is in hundredths of a second.
            exact = Path(f"/proc/{child.pid}/schedstat")
            own = int(exact.read_text().split()[0]) / 1e9 if exact.exists() else times.user + times.system
            total += own + times.children_user + times.children_system
    return total


def cpu_of(work):
    """Looking for descendants takes longer than reading a page, so the clock stands still meanwhile."""
    before = descendants_cpu()
    started = time.process_time()
    work()
    own = time.process_time() - started
    return own + descendants_cpu() - before


def wall_of(*command):
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - started


def best_of(rounds, **measures):
    """The least of each measure. They take turns, so that a busy spell hits them all alike."""
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: min(result[name] for result in results) for name in measures}


def wall_and_memory(*command):
    """Seconds, and the peak of the resident bytes of the whole process tree."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command))) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in tree))
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - started, peak


@contextmanager
def one_core():
    """Pin this process, and those that it starts, where the system allows it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
