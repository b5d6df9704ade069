"""A discrete-event model of a burst of scans in one account, driven by the template and the state machine.

As AWS documents: all functions share the account's quota, less what is reserved. A throttled call from
a queue counts as a receive, and hides its message for the visibility timeout. One from a task is retried
by the task's rules. Lambda's own retries of a throttled poll are left out, which can only make it worse.
"""

import heapq
import json
import random
from collections import Counter, deque
from functools import partial
from itertools import count

from oatmill.cloud.steps.split import in_batches
from oatmill.local.deploy import ROOT
from oatmill.model import PageTask

# Assumed seconds of a call. OCR's is for each page, as the cost benchmark measures it.
SECONDS = {"Extract": 1.0, "Ocr": 2.0, "Merge": 0.7, "Deliver": 0.2, "Api": 0.3, "Reprocess": 30.0}
API_EVERY_SECONDS, SWEEP_EVERY_SECONDS = 5, 900
# An event source without a maximum keeps five pollers, and one that is throttled backs off.
POLLERS, POLLER_PAUSE_SECONDS = 5, 1.0
THROTTLED = "Lambda.TooManyRequestsException"


def current_definition():
    return json.loads((ROOT / "functions/workflow.asl.json").read_text())


class Account:
    """The clock, and Lambda's concurrency."""

    def __init__(self, quota, reserved_for_ocr):
        self.now, self._agenda, self._order = 0.0, [], count()
        self._free = {"shared": quota - reserved_for_ocr, "reserved": reserved_for_ocr}
        self._ocr_pool = "reserved" if reserved_for_ocr else "shared"

    def after(self, seconds, action):
        heapq.heappush(self._agenda, (self.now + seconds, next(self._order), action))

    def step(self):
        self.now, _, action = heapq.heappop(self._agenda)
        action()

    def call(self, function, seconds, then):
        """Start a call, or return False if it is throttled."""
        pool = self._ocr_pool if function == "Ocr" else "shared"
        if not self._free[pool]:
            return False
        self._free[pool] -= 1
        self.after(seconds, partial(self._end, pool, then))
        return True

    def _end(self, pool, then):
        self._free[pool] += 1
        then()


class Queue:
    """A queue and its event source."""

    def __init__(self, account, stack, source):
        settings = stack[stack[source]["EventSourceArn"].removesuffix(".Arn")]
        self._account, self._function = account, stack[source]["FunctionName"].removesuffix("Function")
        self._hidden_seconds = settings["VisibilityTimeout"]
        self._max_receives = settings["RedrivePolicy"]["maxReceiveCount"]
        self._idle = int(stack[source].get("ScalingConfig", {}).get("MaximumConcurrency", POLLERS))
        self._messages = deque()

    def send(self, seconds, done, dead, receives=0):
        if receives >= self._max_receives:
            dead()
        else:
            self._messages.append((seconds, done, dead, receives + 1))
            self._poll()

    def _poll(self):
        while self._idle and self._messages:
            self._idle -= 1
            seconds, done, *_ = message = self._messages.popleft()
            if not self._account.call(self._function, seconds, partial(self._rest, done)):
                self._account.after(self._hidden_seconds, partial(self.send, *message))
                self._account.after(POLLER_PAUSE_SECONDS, self._rest)

    def _rest(self, done=lambda: None):
        self._idle += 1
        self._poll()
        done()


class Burst:
    """Uploads documents of these numbers of scanned pages at once, and runs until all have ended."""

    def __init__(self, pages, quota, stack, definition):
        self.outcomes, self.requests, self.ended_at = Counter(), Counter(), {}
        self._random = random.Random(0)
        self._timeout, states = definition["TimeoutSeconds"], definition["States"]
        self._read, self._merge = (
            states["Read batches"]["ItemProcessor"]["States"]["Read batch"],
            states["Merge"],
        )
        self._lanes = int(stack["ExtractFunction"]["Environment"]["Variables"]["OCR_CONCURRENCY"])
        self._account = Account(quota, int(stack["OcrFunction"].get("ReservedConcurrentExecutions", 0)))
        uploads, self._batches, self._deliveries = (
            Queue(self._account, stack, source)
            for source in ("ExtractFunctionUploads", "OcrFunctionBatches", "DeliverFunctionDeliveries")
        )
        sizes = {n: [len(batch) for batch in in_batches([PageTask(1)] * n)] for n in set(pages)}
        for number, length in enumerate(pages):
            start = partial(self._start, number, sizes[length])
            uploads.send(self._about("Extract"), start, partial(self._end, number, "failed"))
        self._request()
        self._sweep()
        while len(self.ended_at) < len(pages):
            self._account.step()

    @property
    def served(self):
        """The share of the API's requests that were not throttled."""
        return self.requests[True] / self.requests.total()

    def _about(self, function):
        return SECONDS[function] * self._random.uniform(0.5, 1.5)

    def _request(self):
        self.requests[self._account.call("Api", self._about("Api"), lambda: None)] += 1
        self._account.after(self._random.expovariate(1 / API_EVERY_SECONDS), self._request)

    def _sweep(self):
        self._account.call("Reprocess", self._about("Reprocess"), lambda: None)
        self._account.after(SWEEP_EVERY_SECONDS, self._sweep)

    def _start(self, number, sizes):
        """Run one execution: the Map, in its lanes, and then the merge."""
        waiting, stored, deadline = deque(sizes), [], self._account.now + self._timeout

        def next_batch():
            if waiting:
                self._task(self._read, "Ocr", waiting.popleft() * self._about("Ocr"), batch_ended)

        def batch_ended(is_stored):
            stored.append(is_stored)
            next_batch()
            if len(stored) == len(sizes):
                self._task(self._merge, "Merge", self._about("Merge"), merged)

        def merged(has_merged):
            has_result = has_merged and self._account.now <= deadline
            self._end(number, "failed" if not has_result else "done" if all(stored) else "partial")

        for _ in range(self._lanes):
            next_batch()

    def _task(self, state, function, seconds, then, retries=0):
        def retry(error):
            rule = next(rule for rule in state["Retry"] if {error, "States.ALL"} & {*rule["ErrorEquals"]})
            if retries == rule["MaxAttempts"]:
                return then(False)
            pause = rule["IntervalSeconds"] * rule["BackoffRate"] ** retries
            pause = self._random.uniform(0, min(pause, rule.get("MaxDelaySeconds", pause)))
            return self._account.after(
                pause, partial(self._task, state, function, seconds, then, retries + 1)
            )

        if state["Resource"].endswith("sqs:sendMessage.waitForTaskToken"):
            self._batches.send(seconds, partial(then, True), partial(retry, "dead_letter"))
        elif not self._account.call(function, seconds, partial(then, True)):
            retry(THROTTLED)

    def _end(self, number, outcome):
        self.outcomes[outcome] += 1
        self.ended_at[number] = self._account.now
        for _ in ("Document Ended", "Upload Ended"):
            self._deliveries.send(self._about("Deliver"), lambda: None, lambda: None)
