"""Read a document's native pages, and cut what is left into batches."""

import math
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from oatmill.cloud.messages import Job
from oatmill.cloud.recipe import Recipe
from oatmill.cloud.storage.clients import Stack
from oatmill.cloud.storage.parts import Batch, Parts, Plan
from oatmill.engine.document import open_document
from oatmill.errors import PasswordRequired
from oatmill.model import PageTask

# With their retries, more would overrun an execution's 25,000 history events.
MAX_BATCHES = 250
# About 8 s of OCR: in smaller batches, calls and state transitions become much of the cost.
MIN_BATCH_PAGES = 4
# The rest of the function's time is for writing the batches.
READING_SHARE = 0.5


class Split(NamedTuple):
    batches: int
    pages: int
    pages_done: int  # those that no batch has


def split(path: Path, job: Job, recipe: Recipe, deadline: float, stack: Stack) -> Split:
    """Store the plan, the native pages and the batches."""
    parts = Parts(job, stack)
    options, exports = recipe.options, recipe.exports
    with ExitStack() as opened:
        try:
            document = opened.enter_context(open_document(path, options, exports))
        except PasswordRequired:
            document = opened.enter_context(open_document(path, options, exports, stack.passwords()))
        now = time.monotonic()
        batches = in_batches(document.read_native(now + (deadline - now) * READING_SHARE))
        file = path.with_name("batch")
        for number, tasks in enumerate(batches):
            document.write_batch(tasks, file)
            parts.put_batch(number, Batch(options.stored(), exports, tasks), file)
            file.unlink()
        parts.put_pages("native", document.pages)
        parts.put_plan(Plan(options.stored(), exports, document.info))
    pages, left = document.info.page_count, {task.number for tasks in batches for task in tasks}
    return Split(len(batches), pages, pages - len(left))


def in_batches(tasks: list[PageTask]) -> list[list[PageTask]]:
    size = max(MIN_BATCH_PAGES, math.ceil(len(tasks) / MAX_BATCHES))
    batches: list[list[PageTask]] = []
    for task in tasks:
        # A task that follows another needs that one's result.
        if not batches or (len(batches[-1]) >= size and task.follows is None):
            batches.append([])
        batches[-1].append(task)
    return batches
