import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from labjudge.db import leases, queue
from labjudge.db.tables.submissions import Submission
from labjudge.db.waking import woken
from labjudge.domain.reports import Explanation
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.teaching.judge_errors import retry_submission
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import LANGUAGES, claim, made_up, play, seen, store

pytestmark = on_both_databases


def test_a_student_who_uploads_fifty_times_delays_nobody_else(site):
    flood = [site.submit("ta1") for _ in range(50)]
    play(site, *[made_up(100)] * 5)
    assert claim(site).submission_id == flood[5]
    first, second, other = site.submit("student1"), site.submit("student1"), site.submit("student2")
    assert [queue.progress(site.db, each).ahead for each in (flood[5], first, other, second)] == [0, 0, 1, 3]
    assert [claim(site).submission_id for _ in range(5)] == [first, other, flood[6], second, flood[7]]


def test_verdicts_and_trials_come_before_explanations_and_those_before_rejudges(site):
    rejudged = site.graded("student1")
    start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
    wrong = site.submit("student1")
    play(site, made_up(50))
    trial, fresh = site.submit("student2", trial=True), site.submit("student1")
    order = [(lease.kind, lease.submission_id) for lease in iter(lambda: claim(site), None)]
    assert order == [("verdict", trial), ("verdict", fresh), ("explanation", wrong), ("rejudge", rejudged)]


def test_no_place_in_the_queue_tells_a_student_that_an_earlier_upload_of_theirs_failed(site):
    failed = site.graded("student1", report=made_up(None, Verdict.JUDGE_ERROR))
    _, second_wrong = site.submit("student1"), site.submit("student1")
    play(site, made_up(50), made_up(50))
    retry_submission(site.db, OPERATOR, failed)
    trial, other = site.submit("student1", trial=True), site.submit("student2")
    assert [queue.progress(site.db, each).ahead for each in (trial, other, second_wrong)] == [0, 1, 0]
    assert [claim(site).submission_id for _ in range(3)] == [trial, other, failed]


def test_a_small_rejudge_does_not_wait_for_the_end_of_a_large_one(site):
    for login in ["student1"] * 6 + ["student2"]:
        site.graded(login)
    large, small = (start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter(user=user)) for user in (None, "student2"))
    assert [claim(site).rejudge_id for _ in range(4)] == [large, large, small, large]


def test_a_submission_is_done_when_its_verdict_and_its_explanation_are_both_there(site):
    submission = site.submit("student1")
    assert seen(site, submission).status == "queued"
    lease = claim(site)
    with site.db.writing():
        leases.renew(site.db, "w1", {lease.token: (3, 8)})
    assert (seen(site, submission).status, seen(site, submission).progress) == (
        "running",
        queue.Progress(0, 3, 8, False),
    )
    store(site, lease, made_up(50))
    halfway = seen(site, submission)
    assert (halfway.status, halfway.score, halfway.progress.explaining) == ("running", 50, True)
    play(site, Explanation())
    assert (seen(site, submission).status, queue.progress(site.db, submission)) == ("done", None)


def test_workers_that_claim_at_once_never_get_the_same_job(site):
    submissions = [site.submit("ta1") for _ in range(30)]

    def claim_all(worker):
        with site.database.session() as db:
            slots = dict.fromkeys(LANGUAGES, 1)
            return [lease.submission_id for lease in iter(lambda: leases.claim(db, worker, slots), None)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(each for claimed in pool.map(claim_all, "abcd") for each in claimed) == submissions


def test_a_worker_passes_over_a_language_that_it_lacks(site):
    python, c = site.submit("student1"), site.submit("student1", b"int main(){}", "main.c")
    assert claim(site, languages=["c"]).submission_id == c
    assert claim(site, languages=["c"]) is None
    assert claim(site, languages=["python"]).submission_id == python


def test_a_job_wakes_workers_when_it_is_committed_and_vanishes_if_it_is_not(site):
    submission, alarm = site.db.get_one(Submission, site.graded("student1")), threading.Event()
    with pytest.raises(ZeroDivisionError), site.db.writing():
        queue.enqueue(site.db, submission)
        raise ZeroDivisionError
    assert claim(site) is None
    with woken(site.database, alarm):
        if not site.database.sqlite:
            alarm.wait()  # it rings once when it begins to listen
            alarm.clear()
        site.submit("student1")
        assert alarm.is_set()
