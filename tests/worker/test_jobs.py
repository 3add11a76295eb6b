from dataclasses import replace

from sqlalchemy import select, update

from labjudge.db import leases, queue, workers
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.submissions import Run, Submission
from labjudge.domain.messages import catalogue, say
from labjudge.domain.reports import Explanation, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.worker import jobs
from labjudge.worker.identity import identify
from labjudge.worker.jobs import MAX_FAILURES
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import claim, let_time_pass, made_up, play, queued_jobs, seen, store, sums_version

pytestmark = on_both_databases
DIED = say("worker.died", cause="Killed")


def test_the_third_failure_is_a_judge_error_with_no_score(site):
    submission = site.submit("student1")
    outcomes = []
    for _ in range(MAX_FAILURES):
        outcomes.append(store(site, claim(site), DIED))
        let_time_pass(site, 60)
    found = seen(site, submission)
    assert outcomes == ["returned", "returned", "judge_error"]
    assert (found.status, found.score, found.report.failure) == ("done", None, str(DIED))


def test_a_passing_failure_and_dead_servers_leave_no_trace_in_the_grade(site):
    submission = site.submit("student1")
    for _ in range(5):
        claim(site, "killed")
        leases.take_over(site.db, ["killed"])
    store(site, claim(site), replace(made_up(None, "judge_error"), failure=DIED))
    store(site, claim(site, "w2"), made_up(100))
    assert (seen(site, submission).score, site.db.scalars(select(Run.verdict)).all()) == (100, ["accepted"])


def test_a_worker_that_failed_on_a_job_leaves_it_to_a_colleague_first(site):
    site.submit("student1")
    with site.db.writing():
        workers.report_in(site.db, replace(identify(1), languages=("python",)))
    store(site, claim(site, "full disk"), DIED)
    let_time_pass(site, 1)
    assert claim(site, "full disk") is None
    assert claim(site, "sound")


def test_an_explanation_that_fails_leaves_the_verdict_as_it_is(site):
    for failure in (DIED, Explanation(failure=DIED)):
        submission = site.submit("student1")
        play(site, made_up(50), failure)
        found = seen(site, submission)
        assert (found.status, found.verdict, found.score, found.report.diagnosis) == ("done", "wrong_answer", 50, None)


def test_no_later_job_replaces_a_score(site):
    submission = site.graded("student1", 70)
    for result in (DIED, made_up(100)):
        with site.db.writing():
            queue.enqueue(site.db, site.db.get_one(Submission, submission))
        play(site, result)
        assert (seen(site, submission).score, queued_jobs(site)) == (70, [])


def test_a_trial_run_is_not_explained(site):
    trial = site.submit("student1", trial=True)
    play(site, made_up(None, "wrong_answer"))
    assert (seen(site, trial).status, seen(site, trial).verdict) == ("done", "wrong_answer")


def test_a_verdict_from_a_version_that_was_replaced_meanwhile_is_not_stored(sums):
    submission = sums.submit("student1", slug="sums")
    lease = claim(sums)
    job = jobs.read_job(sums.db, lease, 1)
    mended = sums_version(sums, (7, 8))
    with sums.db.writing():
        sums.db.execute(update(Assignment).where(Assignment.slug == "sums").values(version_digest=mended))
    assert jobs.store_result(sums.db, job, made_up(0), "test") == "returned"
    play(sums, made_up(100))
    assert (seen(sums, submission).score, seen(sums, submission).version) == (100, mended)


def test_a_mistake_keeps_its_key_when_a_message_is_worded_anew(site, monkeypatch):
    crash = TestResult("t1", Verdict.RUNTIME_ERROR, message=say("crash.exit_code", code=3))
    report = replace(made_up(0, "runtime_error"), tests=(crash,))
    site.graded("student1", report=report)
    monkeypatch.setitem(catalogue("crash"), "exit_code", {"en": "Status {code}.", "pl": "Kod {code}."})
    site.graded("student2", report=report)
    site.graded("ta1", report=replace(report, tests=(replace(crash, message=say("crash.exit_code", code=4)),)))
    first, second, other = site.db.scalars(select(Run.outputs_digest).order_by(Run.id))
    assert first == second != other
