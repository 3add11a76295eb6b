"""What the search may spend."""

import time

# It is counted in builds and runs, each at its language's fixed cost, so that the result does not depend on the
# machine. A unit is about a millisecond. The time is only a backstop.
FOR_ONE_EDIT = 6000
FOR_TWO_EDITS = 6000
MAX_PROOFS = 4
MAX_SECONDS = 90


class Spent(Exception):
    """The part of the search that was under way ends."""


class Budget:
    def __init__(self) -> None:
        self._deadline = time.monotonic() + MAX_SECONDS
        self.left = FOR_ONE_EDIT

    def charge(self, cost: int) -> None:
        """Raises Spent, before the work is done, if nothing is left."""
        if self.left <= 0 or self.is_overdue:
            raise Spent
        self.left -= cost

    @property
    def is_overdue(self) -> bool:
        return time.monotonic() > self._deadline
