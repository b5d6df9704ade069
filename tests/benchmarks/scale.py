"""The command line at the extremes: one page, a crowded page, and very many pages."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import oatmill
from tests.benchmarks.measure import OATMILL, best_of, cpu_of, row, wall_and_memory, wall_of
from tests.pdfs import PROSE, content_pdf, form_pdf, show, show_lines, text_pdf, with_lost_pages

LONG_EXPORTS = "oats,text,markdown,chunks,metadata"


def rows():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def command(title, pdf, *more):
            (folder / title).write_bytes(pdf)
            return (OATMILL, "extract", folder / title, "--out", folder, *more)

        yield start_up(command("one.pdf", text_pdf()))
        yield crowded_page()
        yield growth("A form of 400 pages, CPU over one of 40", form_pdf(40), form_pdf(400))
        yield growth(
            "1,000 pages that cannot be loaded, CPU over 100", with_lost_pages(100), with_lost_pages(1000)
        )
        yield two_jobs(command("2000.pdf", dense_pdf(2000)))
        short, long = (command(f"{n}.pdf", dense_pdf(n), "--export", LONG_EXPORTS) for n in (1000, 10_000))
        yield from long_document(short, long)


def start_up(command):
    bare = partial(wall_of, sys.executable, "-c", "import pypdfium2")
    wall = best_of(10, ours=partial(wall_of, *command), bare=bare)
    title = "One page with start-up, over `import pypdfium2`"
    return row(title, wall["ours"] / wall["bare"], "{:.1f}×", at_most=6)


def crowded_page():
    def cost(characters):
        runs = (show(f"w{n:06}x", 5 + n % 100 * 6, 785 - n // 100 * 3, 1) for n in range(characters // 8))
        pdf = content_pdf("".join(runs))
        return partial(cpu_of, lambda: oatmill.extract(pdf))

    cpu = best_of(3, small=cost(20_000), large=cost(200_000))
    return row("A page of 200,000 characters, CPU over one of 20,000", cpu["large"] / cpu["small"], "{:.1f}×")


def growth(title, small, large):
    """`large` is ten times the work of `small`."""
    cpu = best_of(
        3,
        **{
            name: partial(cpu_of, partial(oatmill.extract, pdf))
            for name, pdf in {"small": small, "large": large}.items()
        },
    )
    return row(title, cpu["large"] / cpu["small"], "{:.1f}×", at_most=12)


def two_jobs(command):
    wall = best_of(6, one=partial(wall_of, *command), two=partial(wall_of, *command, "--jobs", 2))
    return row(
        "2,000 pages, wall time of `--jobs 2` over one", wall["two"] / wall["one"], "{:.2f}", at_most=0.62
    )


def long_document(short, long):
    (short_wall, _), (long_wall, memory) = wall_and_memory(*short), wall_and_memory(*long)
    yield row("10,000 dense pages, wall time over 1,000", long_wall / short_wall, "{:.1f}×", at_most=12)
    yield row("10,000 dense pages, peak memory of all processes", memory / 1e6, "{:.0f} MB", at_most=1000)


def dense_pdf(pages):
    """Seventy lines of twenty words a page, no two alike."""

    def lines(page):
        return [f"{PROSE[(page + n) % 4]} Entry {page * 70 + n}. {PROSE[n % 4]}" for n in range(70)]

    return content_pdf(*(show_lines(lines(page), 50, 750, 8, leading=1.25) for page in range(pages)))
