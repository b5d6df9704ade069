from random import Random

from tests.soak.crashes import Crashes


def test_killed_stack_keeps_what_is_done_or_erased_goes_on_with_the_rest_and_leaves_nothing(tmp_path):
    crashes = Crashes(tmp_path, Random(1))
    crashes.crash("server and emulator", seconds=0)
    with crashes.served() as stack:
        crashes.finish(stack)
    assert crashes.done
    assert crashes.erased
    assert not any(crashes.scratch.iterdir())
