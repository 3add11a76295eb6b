"""A new run beside the old one."""

import math

from labjudge.db.database import Db
from labjudge.db.tables.rejudges import Outcome, RejudgeItem
from labjudge.db.tables.submissions import Run
from labjudge.domain.reports import Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.services.rejudges.items import TestChange


def store_comparison(db: Db, rejudge_id: int, new: Run) -> None:
    item = db.get_one(RejudgeItem, (rejudge_id, new.submission_id))
    old = db.get_one(Run, item.old_run_id)
    outcome = _outcome(old, new)
    # Even the same failure is explained anew: a later release, or another setting, may have more to say of it.
    item.new_run_id, item.outcome, item.needs_explanation = new.id, outcome, new.report.needs_explanation
    item.cpu_ms = sum(test.cpu_ms for test in new.report.tests)
    if outcome is Outcome.CHANGED and (test := first_difference(old.report, new.report)):
        item.test, item.test_old_verdict, item.test_new_verdict = test.name, test.old_verdict, test.new_verdict


def first_difference(old: Report, new: Report) -> TestChange | None:
    """A test that was added or removed and passes is the last resort."""
    before, after = ({test.name: test for test in report.tests} for report in (old, new))
    differing = [
        TestChange(
            name, before[name].verdict if name in before else None, after[name].verdict if name in after else None
        )
        for name in after | before
        if _earned(before.get(name)) != _earned(after.get(name))
    ]
    return min(differing, key=_is_harmless, default=None)


def _is_harmless(test: TestChange) -> bool:
    return {test.old_verdict, test.new_verdict} == {None, Verdict.ACCEPTED}


def _earned(test: TestResult | None) -> object:
    return test and (test.verdict, test.parts, test.points)


def _outcome(old: Run, new: Run) -> Outcome:
    if new.score is None:
        return Outcome.ERROR
    same = old.verdict is new.verdict and old.score is not None and math.isclose(old.score, new.score, abs_tol=1e-9)
    return Outcome.SAME if same else Outcome.CHANGED
