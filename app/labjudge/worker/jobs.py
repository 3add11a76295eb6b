"""A job's two ends in the database: reading what is to be done, and storing what came of it."""

from sqlalchemy import select

from labjudge.db import leases, workers
from labjudge.db.database import Db
from labjudge.db.leases import Lease
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.jobs import JobKind
from labjudge.db.tables.rejudges import RejudgeItem
from labjudge.db.tables.submissions import Run, Submission, Upload
from labjudge.db.tables.versions import ProblemVersion
from labjudge.domain.messages import Message
from labjudge.domain.reports import Explanation, Report
from labjudge.domain.verdicts import Verdict
from labjudge.services.rejudges.comparing import store_comparison
from labjudge.services.submissions import runs
from labjudge.worker.tasks import Result, Task, failure_in

MAX_FAILURES = 3
MAX_TAKEOVERS = 10
RETRY_SECONDS = 0.5
# The fault may lie in this machine, such as a full disk, so other workers get time to try first.
RETRY_AFTER_COLLEAGUES_SECONDS = 20


def read_task(db: Db, lease: Lease, cores: int) -> Task:
    upload = (
        select(Submission.filename, Submission.language, Submission.trial, Upload.content, Upload.languages)
        .join(Submission.upload)
        .where(Submission.id == lease.submission_id)
    )
    match lease.kind:
        case JobKind.VERDICT:
            query = upload.add_columns(Assignment.version_digest, Assignment.problem_settings)
            query = query.join(Submission.assignment)
        case JobKind.REJUDGE:
            query = upload.add_columns(RejudgeItem.version_digest, RejudgeItem.problem_settings)
            query = query.join(RejudgeItem, RejudgeItem.submission_id == Submission.id)
            query = query.where(RejudgeItem.rejudge_id == lease.rejudge_id)
        case JobKind.EXPLANATION:
            query = upload.add_columns(Run.version_digest, Run.problem_settings, Run.report)
            query = query.join(Run, Run.id == lease.run_id)
    row = db.execute(query).one()
    return Task(
        package=row.version_digest,
        file_name=row.filename,
        content=row.content,
        language=row.language,
        allowed=row.languages,
        settings=row.problem_settings,
        samples_only=row.trial,
        cores=cores,
        report=row.report if lease.kind is JobKind.EXPLANATION else None,
    )


def store_result(db: Db, lease: Lease, task: Task, result: Result, worker: str) -> str:
    """Returns one word for what became of the job: a verdict, `explained`, `unexplained`, `returned` or `late`."""
    with leases.briefly_writing(db):
        if lease.kind is JobKind.VERDICT and _is_outdated(db, lease, task):
            leases.give_back(db, lease)
            return "returned"
        if failure_in(result) and lease.failures + 1 < MAX_FAILURES and lease.takeovers < MAX_TAKEOVERS:
            shared = workers.has_colleagues(db, lease.worker_id, task.language)
            leases.give_back_failed(db, lease, RETRY_AFTER_COLLEAGUES_SECONDS if shared else RETRY_SECONDS)
            return "returned"
        if not leases.finish(db, lease):
            return "late"
        if lease.run_id is not None:
            if not isinstance(result, Explanation):
                return "unexplained"  # the verdict stands as it is
            runs.add_explanation(db, lease.run_id, result)
            return "explained"
        assert not isinstance(result, Explanation)
        report = result if isinstance(result, Report) else _judge_error(db, task, result)
        run = runs.add_run(db, lease.submission_id, report, task.package, task.settings, worker)
        if lease.rejudge_id is None:
            runs.store_verdict(db, run)
        else:
            store_comparison(db, lease.rejudge_id, run)
        return report.verdict.value


def _is_outdated(db: Db, lease: Lease, task: Task) -> bool:
    """The problem was changed during the grading. A rejudge begun since then has passed over this submission.

    The lock makes a change that comes now wait for the result, so that the next rejudge finds it.
    """
    published = (
        select(Assignment.version_digest, Assignment.problem_settings)
        .join_from(Submission, Assignment)
        .where(Submission.id == lease.submission_id)
        .with_for_update(read=True, of=Assignment)
    )
    return tuple(db.execute(published).one()) != (task.package, task.settings)


def _judge_error(db: Db, task: Task, failure: Message) -> Report:
    version = db.get_one(ProblemVersion, task.package)
    return Report(
        version.name, version.digest, task.language, Verdict.JUDGE_ERROR, None, version.max_score, failure=failure
    )
