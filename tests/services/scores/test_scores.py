import random
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import event, update

from labjudge.db.database import open_database
from labjudge.db.tables.courses import Counting, PenaltyPeriod
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Refusal
from labjudge.services.access import OPERATOR, staff_assignment
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.audit import audit_log
from labjudge.services.courses.people import update_person
from labjudge.services.paging import Paging
from labjudge.services.scores import marks
from labjudge.services.scores.scores import class_scores
from labjudge.services.standings import tallies
from labjudge.services.standings.standings import standing_of, standings
from tests.fixtures.databases import on_both_databases

pytestmark = on_both_databases

DEADLINE = datetime(2026, 1, 10, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)


def configure(site, **changes):
    update_settings(site.db, OPERATOR, "lab", "samotnik", changes)


def scores(site, **options):
    return {row.user: row.scores["samotnik"] for row in class_scores(site.db, OPERATOR, "lab", **options).items}


def mark(site, function, *values, **named):
    return function(site.db, site.actor("ta1"), "lab", "samotnik", "student1", *values, **named)


def test_remembered_scores_follow_every_change_that_another_process_makes(site):
    configure(site, deadline=DEADLINE, late_penalty=25, late_penalty_per=PenaltyPeriod.HOUR)
    chance = random.Random(1)
    sent = [site.graded(login, 50, at=DEADLINE + n * HOUR) for login in ("student1", "student2") for n in (-2, -1, 1)]
    changes = [{"withdrawn": True}, {"withdrawn": False}, {"score": 100}, {"score": 10}, {"verdict": "format_error"}]
    seen = set()
    with open_database(site.settings) as elsewhere, elsewhere.session() as db:
        for _ in range(30):
            with db.writing():
                db.execute(update(Submission).filter_by(id=chance.choice(sent)).values(chance.choice(changes)))
            if chance.random() < 0.3:
                settings = {
                    "counting": chance.choice(list(Counting)),
                    "deadline": DEADLINE + chance.randint(-3, 1) * HOUR,
                }
                update_settings(db, OPERATOR, "lab", "samotnik", settings)
            site.db.expire_all()
            assignment = staff_assignment(site.db, OPERATOR, "lab", "samotnik")
            for (_, user_id), remembered in standings(site.db, [assignment]).items():
                assert remembered == standing_of(site.db, OPERATOR, assignment, user_id)
                seen.add(remembered.score)
    assert len(seen) > 3


def test_after_a_change_only_that_students_submissions_are_read_again(site, monkeypatch):
    site.graded("student1", 70), site.graded("student2", 40)
    scores(site)
    site.graded("student2", 90)
    read, histories = [], tallies.histories
    monkeypatch.setattr(tallies, "histories", lambda db, ids, users: read.extend(users) or histories(db, ids, users))
    assert scores(site) == scores(site) == {"student1": 70, "student2": 90}
    assert read == [site.actor("student2").id]


def test_scores_are_of_active_students_of_this_course_alone(site):
    site.graded("student1", 70)
    site.graded("student1", 100, trial=True)
    site.graded("student2", verdict="judge_error")
    site.graded("ta1")
    site.graded("other_student", course="other")
    assert scores(site) == {"student1": 70, "student2": None}
    assert scores(site, lab_group="B") == scores(site, paging=Paging(1, 1)) == {"student2": None}
    update_person(site.db, OPERATOR, "lab", "student1", {"active": False})
    assert scores(site) == {"student2": None}
    update_person(site.db, OPERATOR, "lab", "student1", {"active": True})
    assert scores(site)["student1"] == 70


def test_a_groups_deadline_a_move_and_an_extension_each_change_the_score_at_once(site):
    for login in ("student1", "student2"):
        site.graded(login, at=DEADLINE + HOUR)
    configure(site, deadline=DEADLINE, late_penalty=30)
    assert scores(site) == {"student1": 70, "student2": 70}
    configure(site, group_deadlines={"A": DEADLINE + HOUR})
    assert scores(site) == {"student1": 100, "student2": 70}
    update_person(site.db, OPERATOR, "lab", "student1", {"lab_group": "B"})
    assert scores(site) == {"student1": 70, "student2": 70}
    mark(site, marks.set_extension, DEADLINE + 2 * HOUR)
    assert scores(site) == {"student1": 100, "student2": 70}
    mark(site, marks.clear_extension)
    assert scores(site) == {"student1": 70, "student2": 70}


def test_an_extension_never_brings_a_deadline_forward(site):
    assert mark(site, marks.set_extension, DEADLINE).standing.deadline is None
    configure(site, deadline=DEADLINE + HOUR)
    assert mark(site, marks.get_marks).standing.deadline == DEADLINE + HOUR


def test_manual_points_add_up_and_an_override_outlives_a_new_upload(site):
    assert mark(site, marks.set_manual_points, 0.1, "style").standing.score == 0.1
    site.graded("student1", 0.2)
    assert scores(site)["student1"] == 0.3
    mark(site, marks.set_override, 0, "copied")
    site.graded("student1", 100)
    assert scores(site)["student1"] == 0
    assert mark(site, marks.clear_override).standing.score == 100.1
    assert mark(site, marks.clear_manual_points).standing.score == 100


def test_the_audit_log_says_who_changed_what_from_what(site):
    for score in (10, 20, 20):
        mark(site, marks.set_override, score, "oral defence")
    mark(site, marks.clear_override)
    log = audit_log(site.db, site.actor("ta1"), "lab", assignment="samotnik", user="student1", by="ta1").items
    assert [(entry.action, entry.details["score"]) for entry in log] == [
        ("override.cleared", {"from": 20, "to": None}),
        ("override.set", {"from": 10, "to": 20}),
        ("override.set", {"from": None, "to": 10}),
    ]
    assert audit_log(site.db, OPERATOR, "other", user="student1").items == []


def test_a_mark_that_makes_no_sense_is_refused(site):
    for score, reason in [
        (5, " "),
        (-1, "why"),
        (float("nan"), "why"),
        (marks.MAX_POINTS + 1, "why"),
        (5, "a\0"),
        (5, "x" * 2001),
    ]:
        with pytest.raises(Refusal):
            mark(site, marks.set_override, score, reason)
    assert scores(site)["student1"] is None
    assert mark(site, marks.set_override, marks.MAX_POINTS, "x" * 2000).standing.score == marks.MAX_POINTS


def test_the_number_of_queries_does_not_grow_with_the_class(site):
    def queries():
        sent = []
        listener = lambda *call: sent.append(call)  # noqa: E731
        event.listen(site.database.engine, "before_cursor_execute", listener)
        site.client("ta1").get("/api/v1/courses/lab/scores").raise_for_status()
        event.remove(site.database.engine, "before_cursor_execute", listener)
        return len(sent)

    site.graded("student1")
    few = queries()
    for number in range(8):
        site.add(f"s{number}")
        site.graded(f"s{number}", number)
    site.client("ta1").post(
        "/api/v1/courses/lab/assignments", json={"slug": "more", "problem": "samotnik"}
    ).raise_for_status()
    assert 0 < queries() == few
