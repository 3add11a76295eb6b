from datetime import timedelta

import pytest

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.scores import marks
from labjudge.services.teaching import appeals, comments, news
from tests.fixtures.databases import on_both_databases

pytestmark = on_both_databases

TASK = (OPERATOR, "lab", "samotnik")


@pytest.fixture
def look(site):
    """As a browser does: it gets the news, and then says that it has shown them."""

    def look(**options):
        student = site.actor("student1")
        shown = news.get_news(site.db, student, "lab")
        news.record_visit(site.db, student, "lab", shown.digest, **options)
        return [item.kind for item in shown.items]

    return look


def test_news_stays_through_one_visit_and_is_gone_by_the_next(site, look, monkeypatch):
    submission = site.graded("student1", 40)
    assert look() == []
    comments.add_comment(site.db, OPERATOR, submission, "Look here.")
    assert look() == look() == ["comments"]
    monkeypatch.setattr(news, "VISIT", timedelta(0))
    assert look() == []


def test_what_staff_do_is_news_and_the_students_own_upload_is_not(site, look):
    db = site.db
    update_settings(db, OPERATOR, "lab", "hanoi", {"hidden": True})
    appeal = appeals.open_appeal(db, site.actor("student1"), "lab", "samotnik", "Why?")
    look(dismiss=True)
    for change, told in [
        (lambda: site.graded("student1", 40), []),
        (lambda: update_settings(db, OPERATOR, "lab", "hanoi", {"hidden": False}), ["assignment"]),
        (lambda: update_settings(db, *TASK, {"deadline": news.now() - timedelta(days=1)}), ["deadline", "score"]),
        (lambda: marks.set_manual_points(db, *TASK, "student1", 5), ["marks"]),
        (lambda: marks.set_manual_points(db, *TASK, "student2", 5), []),
        (lambda: appeals.reply(db, OPERATOR, appeal.id, "Because."), ["answer"]),
        (lambda: appeals.close_appeal(db, OPERATOR, appeal.id), ["appeal_closed"]),
        (lambda: update_settings(db, *TASK, {"results_on_hold": True}), []),
        (lambda: update_settings(db, *TASK, {"results_on_hold": False}), ["results"]),
    ]:
        change()
        assert look(dismiss=True) == told


def test_what_came_after_the_page_was_shown_is_not_dismissed_with_it(site, look):
    student, submission = site.actor("student1"), site.graded("student1")
    shown = news.get_news(site.db, student, "lab")
    comments.add_comment(site.db, OPERATOR, submission, "Look here.")
    news.record_visit(site.db, student, "lab", shown.digest, dismiss=True)
    assert look() == ["comments"]
