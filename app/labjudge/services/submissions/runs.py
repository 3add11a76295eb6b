"""Storing what grading found. Each function works inside its caller's transaction."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict

from sqlalchemy import insert

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.tables.submissions import Run, RunExplanation, RunTest, Submission
from labjudge.domain.reports import Explanation, Report
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.exceptions import uncaught_exception
from labjudge.services.submissions.mistake_keys import told_key


def add_run(db: Db, submission_id: int, report: Report, version: str, settings: Mapping[str, str], worker: str) -> Run:
    """Beside the submission's others. It does not count until the submission points at it."""
    run = Run(
        submission_id=submission_id,
        version_digest=version,
        problem_settings=dict(settings),
        verdict=report.verdict,
        score=report.score,
        max_score=report.max_score,
        compiler=report.compiler,
        outputs_digest=_outputs_digest(report),
        worker=worker,
        report=report,
    )
    db.add(run)
    db.flush()
    if report.tests:
        rows = [
            {"run_id": run.id, "position": position, "name": test.name, "verdict": test.verdict}
            for position, test in enumerate(report.tests)
        ]
        db.execute(insert(RunTest), rows)
    return run


def store_verdict(db: Db, run: Run) -> None:
    """A score that the submission already has stays: only a rejudge that someone has seen may change it."""
    submission = db.get_one(Submission, run.submission_id, with_for_update={"key_share": True})
    if submission.score is not None:
        return
    submission.count(run)
    # What a few samples suggest may be false, and trial runs are free, so they get no hints.
    if run.report.needs_explanation and not submission.trial:
        queue.enqueue_explanation(db, submission, run.id)


def add_explanation(db: Db, run_id: int, explanation: Explanation) -> None:
    """A run that has one keeps it."""
    code = explanation.diagnosis.code if explanation.diagnosis else None
    adding = db.insert(RunExplanation).on_conflict_do_nothing()
    db.execute(
        adding,
        {"run_id": run_id, "diagnosis_code": code, "mistake_key": told_key(explanation), "explanation": explanation},
    )


def _outputs_digest(report: Report) -> str | None:
    if report.verdict in (Verdict.ACCEPTED, Verdict.COMPILE_ERROR, Verdict.JUDGE_ERROR):
        return None
    # Right answers may differ from one another, and that is no part of a mistake.
    failed = [
        (test.name, test.verdict, test.message if test.verdict is Verdict.RUNTIME_ERROR else test.digest)
        for test in report.tests
        if test.verdict is not Verdict.ACCEPTED
    ]
    # Every exception has the same message, as that must be safe for a secret test.
    if exception := uncaught_exception(report.tests):
        failed.append((exception.code, Verdict.RUNTIME_ERROR, exception.title))
    # Notes are stored under this, so it takes a message's code and parameters, and not its wording, which may change.
    return hashlib.sha256(json.dumps(failed, default=asdict, sort_keys=True).encode()).hexdigest()
