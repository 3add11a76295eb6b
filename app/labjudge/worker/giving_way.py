"""An explanation may take two minutes and a comparison longer, so either leaves its slot to a verdict that waits."""

import time
from collections.abc import Sequence

from labjudge.db import leases, workers
from labjudge.db.database import Db
from labjudge.db.tables.jobs import JobKind
from labjudge.db.workers import Identity
from labjudge.worker.slot import Slot

# Of both the verdict's wait and the other job's run. Most explanations end sooner, and a stopped one's work is lost.
PATIENCE_SECONDS = 2
_LONG_KINDS = (JobKind.EXPLANATION, JobKind.SIMILARITY)


def slot_in_the_way(db: Db, worker: Identity, busy: Sequence[Slot]) -> Slot | None:
    """The one with the least work to lose. None while another is giving way, as that may be enough."""
    long_ago = time.monotonic() - PATIENCE_SECONDS
    lasting = [slot for slot in busy if slot.lease.kind in _LONG_KINDS and slot.began <= long_ago]
    if not lasting or any(slot.giving_way for slot in busy):
        return None
    slots = workers.slots_in_all(db, worker)
    youngest_first = sorted(lasting, key=lambda slot: slot.began, reverse=True)
    in_the_way = (slot for slot in youngest_first if leases.holds_up_a_verdict(db, slot.lease, slots, PATIENCE_SECONDS))
    return next(in_the_way, None)
