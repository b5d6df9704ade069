"""A burst of scans, with the template's own settings."""

from tests.simulation.model import THROTTLED, Burst, current_definition
from tests.template.deployed import Deployed

SCANS = [10] * 20_000
NEW_ACCOUNT = 10


def without_the_queue():
    """The Map calls the OCR function itself and retries when throttled, as in the first release."""
    definition = current_definition() | {"TimeoutSeconds": 86400}
    task = definition["States"]["Read batches"]["ItemProcessor"]["States"]["Read batch"]
    task["Resource"] = "${OcrFunction}"
    task["Retry"][0].update(ErrorEquals=[THROTTLED], IntervalSeconds=5, MaxDelaySeconds=1200, MaxAttempts=22)
    return definition


def test_twenty_thousand_scans_end_whole_on_a_new_account_while_the_api_is_served():
    burst = Burst(SCANS, NEW_ACCOUNT, Deployed(), current_definition())
    assert burst.outcomes == {"done": len(SCANS)}
    assert burst.served > 0.999


def test_without_the_queue_a_quarter_as_many_end_partial_and_starve_the_api():
    burst = Burst(SCANS[:5000], NEW_ACCOUNT, Deployed(), without_the_queue())
    assert burst.outcomes["partial"] > 500
    assert burst.served < 0.5


def test_executions_of_a_day_would_not_outlast_the_queue():
    burst = Burst([1000] * 200, NEW_ACCOUNT, Deployed(), current_definition() | {"TimeoutSeconds": 86400})
    assert burst.outcomes["failed"]


def test_one_reserved_call_is_throttled_but_loses_nothing():
    burst = Burst(SCANS[:500], 1000, Deployed(OcrReservedConcurrency=1), current_definition())
    assert burst.outcomes == {"done": 500}


def test_one_page_does_not_wait_for_the_whole_of_a_huge_scan():
    burst = Burst([5000, 10, 10, 10, 1], NEW_ACCOUNT, Deployed(), current_definition())
    assert burst.ended_at[4] < burst.ended_at[0] / 20
