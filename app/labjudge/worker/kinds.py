"""One type for each kind of job: what it reads from the database, and what it stores there.

A new kind needs a `JobKind`, a class here with its line in `KINDS`, and a `Work` for the grading process.
"""

from abc import ABC, abstractmethod

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.leases import Lease
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.jobs import JobKind
from labjudge.db.tables.rejudges import RejudgeItem
from labjudge.db.tables.submissions import Run, Submission
from labjudge.db.tables.versions import ProblemVersion
from labjudge.domain.messages import Message
from labjudge.domain.reports import Explanation, Report
from labjudge.domain.verdicts import Verdict
from labjudge.services.rejudges.comparing import store_comparison
from labjudge.services.similarity import checks
from labjudge.services.submissions import runs
from labjudge.services.submissions.sources import stored_upload
from labjudge.worker.work import Compared, Comparing, Explaining, Grading, Result, Version, Work


class ClaimedJob(ABC):
    """Making one reads its `work` from the database."""

    work: Work

    def __init__(self, db: Db, lease: Lease, cores: int) -> None:
        self.lease = lease

    def is_outdated(self, db: Db) -> bool:
        """If so, its result is dropped and it is done again."""
        return False

    @abstractmethod
    def store(self, db: Db, result: Result, worker: str) -> str:
        """In the transaction that ends the lease. Returns one word for the log."""


class VerdictJob(ClaimedJob):
    work: Grading

    def __init__(self, db: Db, lease: Lease, cores: int) -> None:
        super().__init__(db, lease, cores)
        columns = (Assignment.version_digest, Assignment.problem_settings, Submission.trial)
        self._published = select(*columns).join_from(Submission, Assignment).where(Submission.id == _submission(lease))
        row = db.execute(self._published).one()
        self.work = Grading(
            _version(db, row.version_digest, row.problem_settings),
            stored_upload(db, _submission(lease)),
            row.trial,
            cores,
        )

    def is_outdated(self, db: Db) -> bool:
        """The problem was changed during the grading. A rejudge begun since then has passed over this submission.

        The lock makes a change that comes now wait for the result, so that the next rejudge finds it.
        """
        row = db.execute(self._published.with_for_update(read=True, of=Assignment)).one_or_none()
        if row is None:  # it was deleted, and its job with it
            return False
        return _version(db, row.version_digest, row.problem_settings) != self.work.version

    def store(self, db: Db, result: Result, worker: str) -> str:
        run = _add_run(db, self.lease, self.work.version, result, worker)
        runs.store_verdict(db, run)
        return run.verdict.value


class RejudgeJob(ClaimedJob):
    work: Grading

    def __init__(self, db: Db, lease: Lease, cores: int) -> None:
        super().__init__(db, lease, cores)
        item = db.get_one(RejudgeItem, (lease.rejudge_id, _submission(lease)))
        self._rejudge_id = item.rejudge_id
        self.work = Grading(
            _version(db, item.version_digest, item.problem_settings),
            stored_upload(db, _submission(lease)),
            cores=cores,
        )

    def store(self, db: Db, result: Result, worker: str) -> str:
        run = _add_run(db, self.lease, self.work.version, result, worker)
        store_comparison(db, self._rejudge_id, run)
        return run.verdict.value


class ExplanationJob(ClaimedJob):
    def __init__(self, db: Db, lease: Lease, cores: int) -> None:
        super().__init__(db, lease, cores)
        columns = (Run.id, Run.version_digest, Run.problem_settings, Run.report)
        run = db.execute(select(*columns).where(Run.id == lease.run_id)).one()
        self._run_id: int = run.id
        version = _version(db, run.version_digest, run.problem_settings)
        setting = select(Assignment.line_to_change).join(Submission).where(Submission.id == _submission(lease))
        self.work = Explaining(version, stored_upload(db, _submission(lease)), run.report, db.scalars(setting).one())

    def store(self, db: Db, result: Result, worker: str) -> str:
        if not isinstance(result, Explanation):
            return "unexplained"  # the verdict stands as it is
        runs.add_explanation(db, self._run_id, result)
        return "explained"


class SimilarityJob(ClaimedJob):
    def __init__(self, db: Db, lease: Lease, cores: int) -> None:
        super().__init__(db, lease, cores)
        assignment = db.get_one(Assignment, lease.assignment_id)
        self._assignment_id, self._gathered = assignment.id, checks.gather(db, assignment)
        version = _version(db, assignment.version_digest, assignment.problem_settings)
        self.work = Comparing(version, self._gathered.programs)

    def store(self, db: Db, result: Result, worker: str) -> str:
        if isinstance(result, Message):
            checks.store_failure(db, self._assignment_id, result)
            return "failed"
        assert isinstance(result, Compared)
        checks.store_check(db, self._assignment_id, self._gathered, result.comparison, result.solutions)
        return "compared"


KINDS: dict[JobKind, type[ClaimedJob]] = {
    JobKind.VERDICT: VerdictJob,
    JobKind.REJUDGE: RejudgeJob,
    JobKind.EXPLANATION: ExplanationJob,
    JobKind.SIMILARITY: SimilarityJob,
}


def _submission(lease: Lease) -> int:
    assert lease.submission_id is not None
    return lease.submission_id


def _version(db: Db, digest: str, settings: dict[str, str]) -> Version:
    recorded = select(ProblemVersion.recorded_encodings).where(ProblemVersion.digest == digest)
    return Version(digest, settings, db.scalars(recorded).one())


def _add_run(db: Db, lease: Lease, version: Version, result: Result, worker: str) -> Run:
    assert isinstance(result, Report | Message)
    report = result if isinstance(result, Report) else _judge_error(db, lease, version, result)
    return runs.add_run(db, _submission(lease), report, version.digest, version.settings, worker)


def _judge_error(db: Db, lease: Lease, version: Version, failure: Message) -> Report:
    problem = db.get_one(ProblemVersion, version.digest)
    return Report(
        problem.name, problem.digest, lease.language, Verdict.JUDGE_ERROR, None, problem.max_score, failure=failure
    )
