import random
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import event, insert

from labjudge.db.tables.courses import Counting, PenaltyPeriod
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Refusal
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR, staff_assignment
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.audit import audit_log
from labjudge.services.courses.people import update_person
from labjudge.services.paging import Paging
from labjudge.services.scores import marks
from labjudge.services.scores.scores import class_scores
from labjudge.services.standings.counting import FREE_VERDICTS, Graded, Rules
from labjudge.services.standings.standings import standings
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


@pytest.mark.parametrize("counting", Counting)
def test_narrowing_in_sql_gives_what_the_rules_give_on_every_submission(site, counting):
    configure(site, counting=counting, deadline=DEADLINE, late_penalty=25, late_penalty_per=PenaltyPeriod.HOUR)
    chance, assignment = random.Random(1), staff_assignment(site.db, OPERATOR, "lab", "samotnik")
    results = [(verdict, score) for verdict in ("wrong_answer", "format_error") for score in (0, 50, 75, 100)]
    results += [("compile_error", 0), ("compile_error", 0), ("judge_error", None), (None, None)]
    with site.db.writing():
        for number in range(60):
            site.add(f"s{number}")
    users = [user_id for _, user_id in standings(site.db, [assignment])]
    rows = []
    for number in range(1, 280):
        verdict, score = chance.choice(results)
        when = {"id": number, "created_at": DEADLINE + chance.randint(-4, 2) * HOUR, "trial": chance.random() < 0.1}
        whose = {"assignment_id": assignment.id, "user_id": chance.choice(users)}
        file = {"filename": "a.c", "language": "c", "size": 1, "sha256": ""}
        rows.append(when | whose | file | {"verdict": verdict and Verdict(verdict), "score": score})
    with site.db.writing():
        site.db.connection().execute(insert(Submission), rows)

    for (_, user_id), standing in standings(site.db, [assignment]).items():
        own = [row for row in rows if row["user_id"] == user_id and not row["trial"]]
        graded = [Graded(*(row[name] for name in Graded._fields)) for row in own if row["score"] is not None]
        counted = Rules.of(assignment).choose(graded, DEADLINE)
        assert (standing.submission, standing.score) == (
            (counted.submission.id, counted.points) if counted else (None, None)
        )
        assert (standing.submissions, standing.ungraded) == (len(own), len(own) - len(graded))
        assert standing.attempts == sum(row["verdict"] not in FREE_VERDICTS for row in own)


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
