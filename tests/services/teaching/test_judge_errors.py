import pytest

from labjudge.domain.errors import Conflict
from labjudge.domain.messages import say
from labjudge.services.teaching.judge_errors import judge_errors, retry_judge_errors, retry_submission
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import made_up, play, seen


@on_both_databases
def test_a_ta_sees_their_courses_judge_errors_and_retries_each_once(site):
    ta, scored = site.actor("ta1"), site.graded("student1")
    first, second = site.submit("student1"), site.submit("student2")
    site.submit("other_student", course="other")
    play(site, *[say("worker.stuck")] * 3)
    assert [retry_submission(site.db, ta, first) for _ in range(2)] == [1, 0]
    listed = judge_errors(site.db, ta, "lab", lang="pl").items
    assert [(each.submission, each.retrying) for each in listed] == [(second, False), (first, True)]
    assert listed[0].failure == say("worker.stuck").render("pl")
    assert retry_judge_errors(site.db, ta, "lab") == 1
    play(site, made_up(100), made_up(100))
    assert (seen(site, first).score, judge_errors(site.db, ta, "lab").total) == (100, 0)
    with pytest.raises(Conflict):
        retry_submission(site.db, ta, scored)
