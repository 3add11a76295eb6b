"""What the search may spend."""

# It is counted in builds and runs, each at its language's fixed cost, so that the result does not depend on the
# machine. A unit is about a millisecond.
# This much is for one edit, and as much again for two.
FULL = 6000
# For a student who has already been told what is wrong, unless that would not pay for a dozen builds. It is all for
# one edit: so little hardly ever finds two.
REDUCED = 1200
MAX_PROOFS = 4


class Spent(Exception):
    """The part of the search that was under way ends."""


class Budget:
    def __init__(self, build_cost: int, *, reduced: bool) -> None:
        self.left = min(FULL, max(REDUCED, 12 * build_cost)) if reduced else FULL
        self._for_two = 0 if reduced else FULL

    def renew(self) -> None:
        """For the search for two edits."""
        self.left = self._for_two

    def charge(self, cost: int) -> None:
        """Raises Spent, before the work is done, if nothing is left."""
        if self.left <= 0:
            raise Spent
        self.left -= cost
