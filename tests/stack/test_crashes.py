from random import Random

import psutil

from tests.sinks import SECRET, Receiver
from tests.soak.crashes import Crashes


def test_results_erasures_and_deliveries_outlast_a_kill_and_a_failed_write_and_nothing_is_left(tmp_path):
    with Receiver() as receiver:
        crashes = Crashes(tmp_path, Random(1), receiver)
        first = crashes.crash("server and emulator")
        if hasattr(psutil, "RLIMIT_FSIZE"):  # not on macOS
            refused = crashes.refuse_writes()
            assert refused.process.returncode == 1
            assert f"Cannot keep data in {crashes.state}" in refused.printed
        last = crashes.finish()
    assert crashes.done
    assert crashes.erased
    assert "kept from an earlier start" in last.printed
    assert SECRET not in first.printed + last.printed + (crashes.state / "emulator.log").read_text()
