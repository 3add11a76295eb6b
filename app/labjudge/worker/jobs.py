"""The two ends that every kind of job has in the database: reading it, and storing its result or trying again."""

from labjudge.db import leases, workers
from labjudge.db.database import Db
from labjudge.db.leases import Lease
from labjudge.worker.kinds import KINDS, ClaimedJob
from labjudge.worker.work import Result, failure_in

MAX_FAILURES = 3
MAX_TAKEOVERS = 10
RETRY_SECONDS = 0.5
# The fault may lie in this machine, such as a full disk, so other workers get time to try first.
RETRY_AFTER_COLLEAGUES_SECONDS = 20


def read_job(db: Db, lease: Lease, cores: int) -> ClaimedJob:
    return KINDS[lease.kind](db, lease, cores)


def store_result(db: Db, job: ClaimedJob, result: Result, worker: str) -> str:
    """Returns one word for what became of the job: `returned`, `late`, or what its kind says."""
    lease = job.lease
    with leases.briefly_writing(db):
        if job.is_outdated(db):
            leases.give_back(db, lease)
            return "returned"
        if failure_in(result) and lease.failures + 1 < MAX_FAILURES and lease.takeovers < MAX_TAKEOVERS:
            shared = workers.has_colleagues(db, lease.worker_id, lease.language)
            leases.give_back_failed(db, lease, RETRY_AFTER_COLLEAGUES_SECONDS if shared else RETRY_SECONDS)
            return "returned"
        return job.store(db, result, worker) if leases.finish(db, lease) else "late"
