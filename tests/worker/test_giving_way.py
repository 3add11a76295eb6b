from sqlalchemy import update

from labjudge.db import leases
from labjudge.db.tables.jobs import Job, JobKind
from labjudge.worker import giving_way, kinds
from labjudge.worker.work import Grading
from labjudge.worker.worker import Worker
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import LANGUAGES, RIGHT, SLOW, WRONG, claim, done, made_up, play, queued_jobs, until


def await_explanation(site, *logins, program=WRONG):
    submissions = [site.submit(login, program, slug="sums") for login in logins]
    play(site, *[made_up(50)] * len(logins))
    return submissions


def holds_up(site, lease, slots, seconds=0):
    return leases.holds_up_a_verdict(site.db, lease, dict.fromkeys(LANGUAGES, slots), seconds)


@on_both_databases
def test_only_a_verdict_that_has_waited_is_held_up(sums):
    await_explanation(sums, "student1", "student2")
    explaining = claim(sums)
    assert not holds_up(sums, explaining, slots=1)
    sums.submit("student2", RIGHT, slug="sums")
    assert not holds_up(sums, explaining, slots=1, seconds=600)
    with sums.db.writing():
        sums.db.execute(update(Job).values(queued_at=Job.queued_at - 601))
    assert holds_up(sums, explaining, slots=1, seconds=600)


@on_both_databases
def test_a_student_at_their_share_of_slots_is_held_up_by_their_own_explanation_alone(sums):
    await_explanation(sums, "student1", "student2")
    own, anothers = claim(sums, slots=2), claim(sums, slots=2)
    sums.submit("student1", RIGHT, slug="sums")
    assert (holds_up(sums, own, slots=2), holds_up(sums, anothers, slots=2)) == (True, False)


@on_both_databases
def test_a_job_that_gave_way_goes_behind_the_others(sums):
    first, second = await_explanation(sums, "student1", "student2")
    lease = claim(sums)
    with sums.db.writing():
        leases.give_way(sums.db, lease)
    assert [lease.submission_id, claim(sums).submission_id, claim(sums).submission_id] == [first, second, first]


def test_a_long_explanation_leaves_the_only_slot_to_a_verdict_and_is_taken_up_again(sums, monkeypatch):
    class Endless(kinds.ExplanationJob):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.work = Grading(self.work.version, self.work.upload)  # of a program that sleeps

    monkeypatch.setitem(kinds.KINDS, JobKind.EXPLANATION, Endless)
    monkeypatch.setattr(giving_way, "PATIENCE_SECONDS", 0)
    await_explanation(sums, "student1", program=SLOW)
    with Worker(sums.database, slots=1) as worker:
        stopped = until(lambda: queued_jobs(sums)[0].lease)
        assert done(sums, sums.submit("student2", RIGHT, slug="sums")).score == 100
        [job] = until(lambda: [job for job in queued_jobs(sums) if job.lease not in (None, stopped)])
        worker.stop(grace_seconds=0)
    assert (job.kind, job.failures, job.takeovers) == (JobKind.EXPLANATION, 0, 0)
