"""Choose the pages whose old OCR layer is checked, so that a long book with a good one stays cheap."""

import math
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from oatmill.engine.store import PageStore
from oatmill.model import Check, PageSummary, PageTask, Reason

# One page of each group stands for the rest. A group goes into one batch, which must be able to read it all.
MIN_GROUPS, MAX_GROUP_PAGES = 5, 50


def sampled(tasks: Sequence[PageTask], summaries: Mapping[int, PageSummary]) -> list[PageTask]:
    """Return the tasks with most checks of layers made to follow another, each directly after that one."""
    layers = [summaries[task.number] for task in tasks if _only_checks_layer(summaries[task.number])]
    size = min(math.ceil(len(layers) / MIN_GROUPS), MAX_GROUP_PAGES) or 1
    leaders = {}
    for start in range(0, len(layers), size):
        group = layers[start : start + size]
        leader = max(group, key=lambda page: (page.check is Check.ODD_LAYER, page.words))
        for page in group:
            if page is not leader and page.check is Check.LAYER:
                leaders[page.report.page_number] = leader.report.page_number
    led = (replace(task, follows=leaders.get(task.number)) for task in tasks)
    return sorted(led, key=lambda task: (task.follows or task.number, task.follows is not None))


def in_rounds(tasks: Sequence[PageTask], pages: PageStore) -> Iterator[list[PageTask]]:
    """Yield the tasks that follow no other and, once those are in `pages`, the rest that are needed."""
    yield [task for task in tasks if task.follows is None]
    needed = []
    for task in tasks:
        if task.follows is None:
            continue
        # A batch that is tried again lacks the pages that it has read, and settled what it could.
        leader = pages.summaries.get(task.follows)
        if leader is None or leader.report.reason is Reason.POOR_TEXT_LAYER:
            needed.append(task)
        elif not leader.is_waiting:
            page = pages.get(task.number)
            pages.add(replace(page, summary=replace(page.summary, check=None)))
    yield needed


def _only_checks_layer(page: PageSummary) -> bool:
    return page.check in (Check.LAYER, Check.ODD_LAYER) and not page.awaits_ocr
