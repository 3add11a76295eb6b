"""One job in a worker's hands, from its lease to its stored result."""

import logging
import threading
import time
from typing import BinaryIO

from labjudge.db import leases
from labjudge.db.database import Database
from labjudge.db.failures import Unavailable, plain_failures
from labjudge.db.leases import LEASE_SECONDS, Lease
from labjudge.db.packages import fetch_package
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import say
from labjudge.worker import jobs
from labjudge.worker.grader import Grader, Interrupted
from labjudge.worker.kinds import ClaimedJob
from labjudge.worker.work import Result, failure_in

_log = logging.getLogger(__name__)


class Slot:
    def __init__(self, database: Database, worker: str, lease: Lease, grader: Grader, cores: int) -> None:
        self._database = database
        self._worker = worker
        self._abandoned = threading.Event()
        self._storing = False
        self.giving_way = False
        self.began = time.monotonic()
        self.lease = lease
        self.grader = grader
        self.cores = cores

    def work(self) -> None:
        """Never raises. If not even the job can be given back, its lease runs out, and it is taken over."""
        about: dict[str, object] = {"kind": self.lease.kind.value, "submission": self.lease.submission_id}
        try:
            ending = self._grade_and_store(about)
            ms = round((time.monotonic() - self.began) * 1000)
            _log.info("job ended", extra=about | {"outcome": ending, "ms": ms})
        except Unavailable as error:
            _log.warning("job dropped", extra=about | {"reason": str(error)})
        except Exception:
            _log.exception("job dropped", extra=about)

    def abandon(self) -> None:
        """From any thread. A result that is already there is still offered to the database, once."""
        self._abandoned.set()
        if not self._storing:
            self.grader.interrupt()

    def give_way(self) -> None:
        """From any thread. The job will start afresh, after the others of its priority."""
        self.giving_way = True
        self.abandon()

    def _grade_and_store(self, about: dict[str, object]) -> str:
        with self._database.session() as db, plain_failures():
            job = jobs.read_job(db, self.lease, self.cores)
        try:
            result = self._grade(job)
        except Interrupted:
            with self._database.session() as db, leases.briefly_writing(db):
                if self.giving_way:
                    leases.give_way(db, self.lease)
                else:
                    # A signal from outside may be a watchdog's answer to this very job, so it cannot go on for ever.
                    leases.give_back(db, self.lease, as_takeover=not self._abandoned.is_set())
            return "interrupted"
        self._storing = True
        if failure := failure_in(result):
            _log.warning("judge failed", extra=about | {"reason": str(failure)})
        try:
            return self._store(job, result)
        except Unavailable:
            raise
        except Exception as error:
            _log.exception("result cannot be stored", extra=about)
            return self._store(job, say("worker.unexpected", error=type(error).__name__))

    def _grade(self, job: ClaimedJob) -> Result:
        if self.lease.takeovers >= jobs.MAX_TAKEOVERS:
            return say("worker.vanished", count=self.lease.takeovers)
        try:
            return self.grader.run(job.work, self._fetch)
        except JudgeFailure as failure:
            return failure.message

    def _fetch(self, package: str, target: BinaryIO) -> None:
        with self._database.session() as db, plain_failures():
            fetch_package(db, package, target)

    def _store(self, job: ClaimedJob, result: Result) -> str:
        """Waits out a short outage. Storing twice is harmless, as the first time ends the lease."""
        give_up = time.monotonic() + LEASE_SECONDS
        while True:
            try:
                with self._database.session() as db:
                    return jobs.store_result(db, job, result, self._worker)
            except Unavailable:
                if time.monotonic() > give_up or self._abandoned.wait(1):
                    raise
