from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from labjudge.db.tables.base import now
from labjudge.db.tables.jobs import Job
from labjudge.db.tables.submissions import Submission, Upload
from labjudge.domain.errors import Conflict, NotFound, Refusal, Throttled
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.assignments.assignments import get_assignment, list_assignments
from labjudge.services.audit import audit_log
from labjudge.services.scores.marks import set_extension
from labjudge.services.submissions.submissions import get_submission, list_submissions
from labjudge.services.submissions.submitting import submit, submit_for
from tests.fixtures.databases import on_both_databases

HOUR = timedelta(hours=1)


def configure(site, **changes):
    update_settings(site.db, OPERATOR, "lab", "samotnik", changes)


def stored(site):
    return {site.db.scalar(select(func.count()).select_from(table)) for table in (Submission, Upload, Job)}


def at_once(site, times, **options):
    actor = site.actor("student1")

    def upload(_):
        with site.database.session() as db:
            try:
                return submit(db, actor, "lab", "samotnik", "a.py", b"print(1)", **options).id
            except Conflict:
                return None

    with ThreadPoolExecutor(times) as threads:
        return list(threads.map(upload, range(times)))


def test_an_upload_that_takes_too_long_to_read_is_refused_and_not_stored(site, monkeypatch):
    monkeypatch.setattr("labjudge.services.submissions.submitting.READING_SECONDS", 0.01)
    with pytest.raises(Refusal, match="far more time"):
        submit(site.db, site.actor("student1"), "lab", "samotnik", "a.c", b'"" ' * 300_000)
    assert stored(site) == {0}


@on_both_databases
def test_uploads_sent_together_cannot_pass_the_attempt_limit(site):
    configure(site, attempt_limit=3)
    assert at_once(site, 12).count(None) == 9
    assert stored(site) == {3}


@on_both_databases
def test_retries_sent_together_make_one_submission(site):
    assert at_once(site, 8, idempotency_key="k") == [1] * 8
    assert stored(site) == {1}


def test_a_retry_is_answered_even_after_the_last_attempt_and_a_key_is_its_users_own(site):
    configure(site, attempt_limit=1)
    first = site.submit("student1", idempotency_key="k")
    assert site.submit("student1", idempotency_key="k") == first
    assert site.submit("student2", idempotency_key="k") != first
    with pytest.raises(Refusal, match="different upload"):
        site.submit("student1", b"print(2)", idempotency_key="k")


def test_compile_format_and_judge_errors_and_trials_use_no_attempt(site):
    configure(site, attempt_limit=1)
    for verdict in ("compile_error", "format_error", "judge_error"):
        site.graded("student1", 0, verdict)
    site.submit("student1", trial=True)
    site.graded("student1", 10)
    with pytest.raises(Conflict, match="no attempts left"):
        site.submit("student1")
    assert "no attempts left" in get_assignment(site.db, site.actor("student1"), "lab", "samotnik").closed
    site.submit("student1", trial=True)
    set_extension(site.db, OPERATOR, "lab", "samotnik", "student1", extra_attempts=1)
    site.submit("student1")
    with pytest.raises(Conflict):
        site.submit("student1")


def test_the_moment_of_arrival_decides_whether_an_upload_is_refused_as_late(site):
    deadline = now().replace(year=2025, month=7, day=1, hour=21, minute=59)
    configure(site, deadline=deadline, accept_late=False)
    site.submit("student1", received_at=deadline)
    with pytest.raises(Conflict, match="2025-07-01 23:59 CEST"):
        site.submit("student1", received_at=deadline + timedelta(microseconds=1))
    set_extension(site.db, OPERATOR, "lab", "samotnik", "student1", now() + HOUR)
    site.submit("student1")


@pytest.mark.parametrize("closed", [{"hidden": True}, {"opens_at": now() + 100 * HOUR}], ids=["hidden", "not open yet"])
def test_an_assignment_that_is_not_open_exists_for_staff_alone(site, closed):
    configure(site, **closed)
    assert "samotnik" not in [each.slug for each in list_assignments(site.db, site.actor("student1"), "lab").items]
    assert site.client("student1").get("/api/v1/courses/lab/assignments/samotnik/statement").status_code == 404
    with pytest.raises(NotFound):
        site.submit("student1", trial=True)
    site.submit("ta1")


def test_a_language_that_the_assignment_does_not_allow_is_refused(site):
    configure(site, languages=["c"])
    with pytest.raises(Refusal, match=r"main\.py"):
        site.submit("student1")
    site.submit("student1", b"int main(void) {}", "main.c")


@on_both_databases
def test_a_burst_is_taken_and_a_flood_waits_without_holding_up_others(site):
    site.submit("student1", received_at=now() - timedelta(seconds=61))
    for _ in range(site.settings.uploads_per_minute):
        site.submit("student1")
    with pytest.raises(Throttled) as refused:
        site.submit("student1", trial=True)
    assert 0 < refused.value.message.params["seconds"] <= 60
    site.submit("student2")


def test_a_ta_uploads_for_a_student_as_of_the_time_it_was_handed_in(site):
    configure(site, deadline=now() - HOUR, accept_late=False)
    upload = (site.db, site.actor("ta1"), "lab", "samotnik", "student1", "a.py", b"print(1)")
    handed_in = now() - 2 * HOUR
    seen = get_submission(site.db, site.actor("student1"), submit_for(*upload, submitted_at=handed_in).id)
    assert (seen.user, seen.uploaded_by, seen.created_at) == ("student1", "ta1", handed_in)
    assert audit_log(site.db, OPERATOR, "lab").items[0].action == "submission.uploaded"
    with pytest.raises(Refusal, match="future"):
        submit_for(*upload, submitted_at=now() + HOUR)


@on_both_databases
def test_the_history_shows_each_penalty_and_the_one_that_counts(site):
    configure(site, deadline=now() - HOUR, late_penalty=20)
    site.graded("student1", 50, at=now() - 2 * HOUR)
    site.graded("student1", 100)
    site.graded("student1", 90)
    site.submit("student1")
    history = list_submissions(site.db, site.actor("student1"), "lab", "samotnik").items
    assert [(each.status, each.late, each.points, each.counts) for each in history] == [
        ("queued", False, None, False),
        ("done", True, 72, False),
        ("done", True, 80, True),
        ("done", False, 50, False),
    ]
