import os
import signal
import subprocess
import sys

from oatmill.local.leftovers import FOLDER_VARIABLE, clear_leftovers, make_scratch


def test_only_the_processes_and_temporary_files_of_that_folder_are_cleared(tmp_path):
    def leave(folder):
        command = [sys.executable, "-c", "print(flush=True); input()"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        environment = {**os.environ, FOLDER_VARIABLE: str(folder)}
        process = subprocess.Popen(command, env=environment, start_new_session=True, **pipes)
        process.stdout.readline()
        return process, make_scratch(folder)

    (ours, our_scratch), (other, other_scratch) = leave(tmp_path / "a"), leave(tmp_path / "ab")
    with ours, other:
        clear_leftovers(tmp_path / "a")
        assert (ours.wait(), our_scratch.exists()) == (-signal.SIGKILL, False)
        assert (other.poll(), other_scratch.exists()) == (None, True)
        clear_leftovers(tmp_path / "ab")
