"""When the sweep tries again after a passing failure, and when it stops."""

import time

# After the first failure in a row, the second and the third.
PAUSES_SECONDS = (600, 3600, 6 * 3600)
MAX_RETRIES = len(PAUSES_SECONDS)


def next_try(failures: int) -> int | None:
    """Return the time of the next try in Unix time, or None if there have been enough."""
    return int(time.time()) + PAUSES_SECONDS[failures - 1] if failures <= MAX_RETRIES else None
