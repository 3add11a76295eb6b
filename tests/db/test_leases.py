import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from labjudge.db import leases, workers
from labjudge.db.clock import Clock
from labjudge.db.failures import Unavailable
from labjudge.db.leases import LEASE_SECONDS
from labjudge.db.tables.submissions import Run
from labjudge.services.access import OPERATOR
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.worker.identity import identify
from labjudge.worker.worker import SWEEP_SECONDS, TICK_SECONDS
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import claim, let_time_pass, made_up, queued_jobs, seen, store, until


@on_both_databases
def test_a_lease_is_timed_by_the_database_whatever_the_workers_clock_says(site, monkeypatch):
    site.submit("student1")
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now + 10**6)
    claim(site)
    assert (
        now + LEASE_SECONDS - 1 < queued_jobs(site)[0].lease_ends_at <= site.db.scalar(select(Clock())) + LEASE_SECONDS
    )
    assert leases.take_over(site.db) == 0


@on_both_databases
def test_a_silent_workers_job_is_taken_over_and_its_late_result_refused(site):
    submission = site.submit("student1")
    frozen = claim(site, "frozen")
    assert claim(site, "other") is None
    let_time_pass(site, 30 - SWEEP_SECONDS - TICK_SECONDS)
    assert (leases.take_over(site.db), seen(site, submission).status) == (1, "queued")
    taken = claim(site, "other")
    with site.db.writing():
        assert leases.renew(site.db, "frozen", {frozen.token: (0, 0)}) == set()
        leases.give_back(site.db, frozen)
    assert store(site, frozen, made_up(0)) == "late"
    assert [store(site, taken, made_up(100)) for _ in range(2)] == ["accepted", "late"]
    assert (seen(site, submission).score, site.db.scalar(select(func.count(Run.id)))) == (100, 1)


@on_both_databases
def test_a_renewed_lease_is_not_taken_over_unless_its_worker_is_known_to_be_dead(site):
    site.submit("student1")
    lease = claim(site)
    let_time_pass(site, LEASE_SECONDS + 1)
    with site.db.writing():
        assert leases.renew(site.db, "w1", {lease.token: (0, 0)}) == {lease.token}
    assert [leases.take_over(site.db, dead) for dead in ([], ["w2"], ["w1"])] == [0, 0, 1]


def test_an_old_lease_has_no_hold_on_a_new_job_that_got_the_same_number(site):
    site.submit("student1")
    old = claim(site)
    store(site, old, made_up(100))
    site.submit("student2")
    assert claim(site).job_id == old.job_id
    assert store(site, old, made_up(0)) == "late"


@pytest.mark.parametrize("database_kind", ["postgresql"])
def test_a_worker_that_freezes_in_the_middle_of_storing_does_not_keep_the_job_locked(site, monkeypatch):
    submission = site.submit("student1")
    lease = claim(site)
    let_time_pass(site, LEASE_SECONDS + 1)
    monkeypatch.setattr(leases, "LEASE_SECONDS", 1)
    with pytest.raises((Unavailable, DBAPIError)), site.database.session() as frozen, leases.briefly_writing(frozen):
        monkeypatch.undo()
        leases.finish(frozen, lease)
        until(lambda: leases.take_over(site.db))
    leases.take_over(site.db)  # on a busy machine it may have been cut off before it locked anything
    assert claim(site, "other").submission_id == submission


@on_both_databases
def test_one_students_jobs_of_every_kind_leave_a_slot_free_for_others(site):
    site.submit("student1")
    store(site, claim(site), made_up(50))
    start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
    site.submit("student1", trial=True)
    site.submit("student1")
    held = [claim(site, worker, slots=3) for worker in ("w1", "w2")]
    assert claim(site, "w3", slots=3) is None
    other = site.submit("student2")
    assert claim(site, "w3", slots=3).submission_id == other
    for lease, kind in zip(held, ("explanation", "rejudge"), strict=True):
        store(site, lease, made_up(100))
        assert (claim(site, slots=3).kind, claim(site, slots=3)) == (kind, None)


@on_both_databases
def test_workers_that_claim_at_once_leave_a_slot_free_too(site):
    for _ in range(6):
        site.submit("student1")

    def take(worker):
        with site.database.session() as db:
            return leases.claim(db, worker, {"python": 2})

    with ThreadPoolExecutor(6) as threads:
        for _ in range(5):
            (held,) = filter(None, threads.map(take, "abcdef"))
            with site.db.writing():
                leases.give_back(site.db, held)


def test_a_language_has_the_slots_of_the_workers_that_grade_it(site):
    me = replace(identify(2), languages=("python", "java"))
    with site.db.writing():
        for worker in (me, replace(identify(3), languages=("python", "c"))):
            workers.report_in(site.db, worker)
    assert workers.slots_in_all(site.db, me) == {"python": 5, "java": 2, workers.ANY_LANGUAGE: 5}
