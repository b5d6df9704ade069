"""What the parts of the sweep have in common."""

from collections.abc import Callable

from oatmill.cloud.messages import Chore

NO_SOURCE = "no key holds the file any more"
# A chore, and the call that does it. Finding a plan only reads, so a dry run stops there.
Plan = tuple[Chore, Callable[[], object]]
