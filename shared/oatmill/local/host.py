"""The emulator's process. It stops when its standard input closes, so it never outlives its starter."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from oatmill.local.durability import DurableEmulator
from oatmill.local.leftovers import FOLDER_VARIABLE
from oatmill.local.stores import ministack

# Time for the emulator to save its logs. All that matters is saved already.
GRACE_SECONDS = 20


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
    threading.Event().wait(GRACE_SECONDS)
    os._exit(0)


def main() -> None:
    os.setsid()  # so that Ctrl-C reaches only the starter
    os.umask(0o077)
    folder, keep = Path(os.environ[FOLDER_VARIABLE]), os.environ["PERSIST_STATE"] == "1"
    temporary = [os.environ["TMPDIR"], *([] if keep else [str(folder)])]
    # Its input closes however this process ends.
    _cleaner = subprocess.Popen(
        [sys.executable, "-m", "oatmill.local.leftovers", *temporary],
        stdin=subprocess.PIPE,
        start_new_session=True,
    )
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        if keep:
            DurableEmulator(folder, int(os.environ["GATEWAY_PORT"]))
        ministack("app").main()
    except Exception:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)  # without waiting for the threads of functions that still run


if __name__ == "__main__":
    main()
