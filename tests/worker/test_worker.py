import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from sqlalchemy import select, update

from labjudge.db import leases
from labjudge.db.failures import Unavailable
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.jobs import Job
from labjudge.db.tables.submissions import Run
from labjudge.db.tables.versions import PackageChunk
from labjudge.domain.errors import JudgeFailure
from labjudge.services.access import OPERATOR
from labjudge.services.site.operations import operations
from labjudge.worker import grader, identity, jobs
from labjudge.worker import worker as worker_module
from labjudge.worker.worker import Worker
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import RIGHT, SLOW, WRONG, children, done, queued_jobs, seen, until


def busy_slot(worker, failures=0):
    """Once its program runs."""

    def running():
        slots = [slot for slot in worker._busy if slot.lease.failures == failures and slot.grader.usable]
        return slots and children(slots[0].grader._process.pid) and slots[0]

    return until(running)


@contextmanager
def worker_process(site):
    process = subprocess.Popen([sys.executable, "-m", "labjudge", "worker", "--slots", "1"], env=os.environ | site.env)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@on_both_databases
def test_a_worker_with_nothing_but_the_database_grades_and_explains(sums, tmp_path, monkeypatch):
    monkeypatch.setenv("LABJUDGE_CACHE_DIR", str(tmp_path / "empty"))
    right, wrong = sums.submit("student1", RIGHT, slug="sums"), sums.submit("student2", WRONG, slug="sums")
    trial = sums.submit("student2", WRONG, slug="sums", trial=True)
    with Worker(sums.database, slots=1):
        found = [done(sums, each) for each in (right, wrong, trial)]
    assert [(each.verdict, each.score) for each in found] == [
        ("accepted", 100),
        ("wrong_answer", 50),
        ("accepted", None),
    ]
    assert operations(sums.db, OPERATOR).workers == []


def test_a_job_that_kills_its_process_three_times_is_a_judge_error_and_the_worker_goes_on(sums):
    deadly = sums.submit("student1", SLOW, slug="sums")
    with Worker(sums.database, slots=1) as worker:
        for failures in range(jobs.MAX_FAILURES):
            os.kill(busy_slot(worker, failures).grader._process.pid, signal.SIGKILL)
        found = done(sums, deadly)
        assert (found.verdict, found.score) == ("judge_error", None)
        assert "died" in found.report.failure
        assert done(sums, sums.submit("student2", RIGHT, slug="sums")).score == 100


def test_a_job_that_outlived_too_many_whole_workers_is_not_run_again(sums):
    unlucky, deadly = (sums.submit(login, RIGHT, slug="sums") for login in ("student1", "student2"))
    with sums.db.writing():
        for submission, takeovers in ((unlucky, jobs.MAX_TAKEOVERS - 1), (deadly, jobs.MAX_TAKEOVERS)):
            sums.db.execute(update(Job).where(Job.submission_id == submission).values(takeovers=takeovers))
    with Worker(sums.database, slots=1):
        assert (done(sums, unlucky).verdict, done(sums, deadly).verdict) == ("accepted", "judge_error")


def test_a_frozen_grading_process_is_replaced(sums, monkeypatch):
    submission = sums.submit("student1", RIGHT, slug="sums")
    frozen = grader.Grader()
    os.kill(frozen._process.pid, signal.SIGSTOP)
    worker = Worker(sums.database, slots=1)
    monkeypatch.setattr(grader, "SILENCE_SECONDS", 1)
    with monkeypatch.context() as patch:
        patch.setattr(worker_module, "Grader", lambda: frozen)
        worker.start()
    until(lambda: not frozen.usable)
    monkeypatch.undo()
    assert done(sums, submission).score == 100
    worker.stop()


def test_stopping_gives_back_a_long_job_unmarked(sums):
    submission = sums.submit("student1", SLOW, slug="sums")
    with Worker(sums.database, slots=1) as worker:
        process = busy_slot(worker).grader._process
        worker.stop(grace_seconds=0)
    [job] = until(lambda: seen(sums, submission).status == "queued" and queued_jobs(sums))
    assert (job.failures, job.takeovers, process.wait()) == (0, 0, -signal.SIGKILL)


def test_a_signal_sent_to_the_whole_service_is_no_failure_of_the_job(sums):
    sums.submit("student1", SLOW, slug="sums")
    with Worker(sums.database, slots=1) as worker:
        first = busy_slot(worker)
        os.kill(first.grader._process.pid, signal.SIGTERM)
        [job] = until(lambda: [job for job in queued_jobs(sums) if job.lease != first.lease.token])
        worker.stop(grace_seconds=0)
    assert (job.failures, job.takeovers) == (0, 1)


def test_a_worker_stops_grading_a_job_that_it_has_lost(sums, monkeypatch):
    monkeypatch.setattr(worker_module, "RENEW_SECONDS", 0)
    sums.submit("student1", SLOW, slug="sums")
    with Worker(sums.database, slots=1) as worker:
        process = busy_slot(worker).grader._process
        with sums.db.writing():
            sums.db.execute(update(Job).values(lease="another's", worker_id="another"))
        until(lambda: not worker._busy)
    assert (process.wait(), queued_jobs(sums)[0].lease) == (-signal.SIGKILL, "another's")


def test_a_killed_workers_job_is_taken_over_on_its_machine_before_the_lease_ends(sums):
    sums.submit("student1", SLOW, slug="sums")
    with worker_process(sums) as killed:
        until(lambda: queued_jobs(sums)[0].lease and any(map(children, children(killed.pid))))
        orphans = children(killed.pid)
    with sums.db.writing():
        sums.db.execute(update(Job).values(lease_ends_at=Job.lease_ends_at + 10**6))
    with Worker(sums.database, slots=1) as worker:
        assert busy_slot(worker).lease.takeovers == 1
        worker.stop(grace_seconds=0)
    until(lambda: not any(map(identity.process_mark, orphans)))


def test_sigterm_lets_the_work_in_hand_finish_or_go_back(sums):
    submission = sums.submit("student1", RIGHT, slug="sums")
    with worker_process(sums) as process:
        until(lambda: seen(sums, submission).status != "queued")
        process.terminate()
        assert process.wait() == 0
    assert (seen(sums, submission).status, seen(sums, submission).score) in (("done", 100), ("queued", None))
    assert operations(sums.db, OPERATOR).workers == []


@pytest.mark.parametrize("lacking", ["compiler", "sandbox"])
def test_a_worker_that_cannot_grade_a_job_leaves_it_and_says_so(sums, monkeypatch, lacking):
    def no_sandbox():
        raise JudgeFailure("sandbox.no_stage")

    submission = sums.submit("student1", RIGHT, slug="sums")
    monkeypatch.setattr(worker_module, "RENEW_SECONDS", 0)
    worker = Worker(sums.database, slots=1)
    with monkeypatch.context() as patch:
        if lacking == "compiler":
            patch.setattr(identity, "LANGUAGES", {"c": identity.LANGUAGES["c"]})
        else:
            patch.setattr(identity, "tier", no_sandbox)
        worker.start()
        until(lambda: operations(sums.db, OPERATOR).workers)
        assert operations(sums.db, OPERATOR).unserved_languages == ["python"]
    assert done(sums, submission).score == 100
    worker.stop()


def test_a_result_is_kept_through_an_outage_of_the_database(sums, monkeypatch):
    real_finish, outages = leases.finish, [Unavailable("database.busy")]

    def finish(db, lease):
        if outages:
            raise outages.pop()
        return real_finish(db, lease)

    monkeypatch.setattr(leases, "finish", finish)
    with Worker(sums.database, slots=1):
        assert done(sums, sums.submit("student1", RIGHT, slug="sums")).score == 100
    assert (outages, len(sums.db.scalars(select(Run.id)).all())) == ([], 1)


def test_a_damaged_problem_is_a_judge_error(sums, tmp_path, monkeypatch):
    monkeypatch.setenv("LABJUDGE_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setattr(jobs, "MAX_FAILURES", 1)
    with sums.db.writing():
        sums.db.execute(update(PackageChunk).values(content=b"rot"))
    with Worker(sums.database, slots=1):
        found = done(sums, sums.submit("student1", RIGHT, slug="sums"))
    assert (found.verdict, found.score) == ("judge_error", None)


def test_a_lone_job_gets_every_idle_core_and_one_of_many_gets_one(sums, monkeypatch):
    monkeypatch.setattr(worker_module, "usable_cores", lambda: 2)
    for login, cores in (("student1", [2]), ("student2", [1, 1])):
        sums.submit(login, SLOW, slug="sums")
        with Worker(sums.database, slots=2) as worker:
            until(lambda cores=cores: len(worker._busy) == len(cores))
            assert [slot.cores for slot in worker._busy] == cores
            worker.stop(grace_seconds=0)
        until(lambda: not any(job.lease for job in queued_jobs(sums)))


def test_a_c_file_written_in_cpp_is_compiled_only_while_the_assignment_allows_cpp(sums):
    program = b'#include <stdio.h>\nint main() { int a, b; int &c = a; scanf("%d %d", &a, &b); printf("%d", c + b); }'
    with Worker(sums.database, slots=1):
        for languages, verdict in ((None, "accepted"), (("c",), "compile_error")):
            with sums.db.writing():
                sums.db.execute(update(Assignment).values(languages=languages))
            assert done(sums, sums.submit("student1", program, "main.c", slug="sums")).verdict == verdict
