import csv
import io

import pytest
from sqlalchemy import event, insert

from labjudge.db.tables.people import Membership, Role, User
from labjudge.db.tables.rubrics import Given, RubricMarks
from labjudge.services.access import OPERATOR, staff_assignment
from tests.fixtures.databases import on_both_databases

pytestmark = on_both_databases

COURSE = "/api/v1/courses/lab"
TASK = f"{COURSE}/assignments/samotnik"
STUDENT = f"{TASK}/students/student1"


def rubric(site, suffix="", **worths):
    criteria = [{"name": name, "points": points} for name, points in worths.items()]
    return site.client("ta1").put(f"{TASK}/rubric{suffix}", json={"criteria": criteria})


def mark(site, note=None, **points):
    return site.client("ta1").patch(f"{STUDENT}/rubric-marks", json={"points": points, "note": note})


def score(site, reader="ta1"):
    marks = site.client(reader).get(STUDENT).json()
    return marks["standing"]["score"], marks["score_out_of"]


def test_criteria_raise_the_maximum_and_add_to_manual_points_which_keep_their_value(site):
    site.graded("student1", 40)
    site.client("ta1").put(f"{STUDENT}/manual-points", json={"points": 3})
    rubric(site, Style=10, Tests=5)
    assert score(site) == (43, 115)
    mark(site, Style=7.5)
    mark(site, tests=0)
    assert score(site, "student1") == (50.5, 115)
    scores = site.client("ta1").get(f"{COURSE}/scores").json()
    assert scores["items"][0]["scores"]["samotnik"] == 50.5
    assert {each["slug"]: each["max_score"] for each in scores["assignments"]}["samotnik"] == 115
    mark(site, Style=None, Tests=None)
    assert score(site) == (43, 115)


def test_a_change_of_worth_keeps_each_share_is_previewed_and_can_be_taken_back_exactly(site):
    rubric(site, Style=3, Tests=5)
    mark(site, Style=1, Tests=5)
    (move,) = rubric(site, "/dry-run", Style=10, Tests=5).json()["scores"]
    assert (move["old_score"], move["new_score"], move["new_max_score"]) == (6, 8.33, 115)
    assert score(site) == (6, 108)
    rubric(site, Style=10, Tests=5)
    mark(site, Style=3.33)  # as a form that shows it sends it back
    assert score(site) == (8.33, 115)
    rubric(site, Style=300, Tests=5)
    assert score(site) == (105, 405)


def test_a_renamed_criterion_keeps_its_marks_and_a_removed_one_loses_them(site):
    style, _ = rubric(site, Style=10, Tests=5).json()["criteria"]
    mark(site, Style=4, Tests=5)
    criteria = [style | {"name": "Readability"}, {"name": "Style", "points": 1}]
    site.client("ta1").put(f"{TASK}/rubric", json={"criteria": criteria}).raise_for_status()
    assert score(site) == (4, 111)
    rubric(site, Readability=10, Tests=5)
    assert score(site) == (4, 115)


@pytest.mark.parametrize(
    ("send", "reason"),
    [
        (lambda site: mark(site, Style=1, Tests=5.5), "“Tests” takes from 0 to 5 points"),
        (lambda site: mark(site, Style=-1), "“Style” takes from 0 to 10 points"),
        (lambda site: mark(site, Speed=1), "no criterion “Speed”"),
        (lambda site: rubric(site, Style=0), "must be worth from"),
        (lambda site: rubric(site, Style=1, STYLE=2), "is there twice"),
    ],
)
def test_bad_points_are_refused_by_name_and_change_nothing(site, send, reason):
    rubric(site, Style=10, Tests=5)
    reply = send(site)
    assert (reply.status_code, reason in reply.text) == (422, True)
    assert score(site) == (None, 115)


def test_marks_and_new_comments_are_kept_back_and_released_together(site):
    ta, student = site.client("ta1"), site.client("student1")
    comments = f"/api/v1/submissions/{site.graded('student1', 40)}/comments"
    rubric(site, Style=10)
    ta.post(comments, json={"text": "Early help."})
    ta.post(f"{TASK}/marking/keep-back").raise_for_status()
    addresses = (STUDENT, TASK, f"{COURSE}/assignments", f"{COURSE}/news", comments, comments.removesuffix("/comments"))
    before = [student.get(address).json() for address in addresses]

    mark(site, "Tidy.", Style=7)
    ta.put(f"{STUDENT}/manual-points", json={"points": 2, "note": "Bonus"})
    ta.post(comments, json={"text": "Why?", "line": 1})
    ta.put(f"{STUDENT}/override", json={"score": 60, "reason": "Defended"})
    assert [student.get(address).json() for address in addresses] == before
    assert [each["text"] for each in student.get(comments).json()["items"]] == ["Early help."]
    row = ta.get(f"{COURSE}/scores").json()["items"][0]
    assert (row["total"], row["visible_total"]) == (60, 40)

    ta.delete(f"{STUDENT}/override")
    ta.post(f"{TASK}/marking/release").raise_for_status()
    assert score(site, "student1") == (49, 110)
    assert student.get(STUDENT).json()["rubric_note"] == "Tidy."
    assert student.get(comments).json()["total"] == 2
    actions = {entry["action"] for entry in ta.get(f"{COURSE}/audit").json()["items"]}
    assert {"rubric.changed", "marks.given", "marks.kept_back", "marks.released"} <= actions


def test_the_list_says_when_another_submission_counts_than_the_one_that_was_marked(site):
    def state():
        return site.client("ta1").get(f"{TASK}/marking").json()["items"][0]["state"]

    rubric(site, Style=10, Tests=5)
    steps = [
        lambda: None,
        lambda: site.graded("student1", 40),
        lambda: mark(site, Style=1),
        lambda: mark(site, Tests=1),
        lambda: site.graded("student1", 100, content=b"print(2)\n"),
        lambda: mark(site),
    ]
    states = [(step(), state())[1] for step in steps]
    assert states == ["nothing_handed_in", "unmarked", "begun", "marked", "superseded", "marked"]


def test_the_export_has_a_column_for_each_criterion(site):
    site.graded("student1", 40)
    rubric(site, Style=10, Tests=5)
    mark(site, Style=7.5)
    sheet = site.client("ta1").get(f"{COURSE}/exports/scores").content.decode("utf-8-sig")
    row = next(csv.DictReader(io.StringIO(sheet)))
    parts = ("", ": automatic", ": rubric", ": rubric: Style", ": rubric: Tests")
    assert [row[f"samotnik{part}"] for part in parts] == ["47.5", "40", "7.5", "7.5", ""]


@pytest.mark.parametrize(
    "address", [f"{COURSE}/scores?limit=5000", f"{COURSE}/exports/scores", f"{TASK}/marking?limit=5000"]
)
def test_a_thousand_marked_students_take_no_more_queries_than_two(site, address):
    def queries():
        sent = []
        listener = lambda *call: sent.append(call)  # noqa: E731
        event.listen(site.database.engine, "before_cursor_execute", listener)
        reply = site.client("ta1").get(address).raise_for_status()
        event.remove(site.database.engine, "before_cursor_execute", listener)
        return len(sent), reply.text.count("7.25")

    (style,) = rubric(site, Style=10).json()["criteria"]
    mark(site, Style=1)
    few, _ = queries()
    assignment, ids = staff_assignment(site.db, OPERATOR, "lab", "samotnik"), range(1000, 2000)
    member = {"course_id": assignment.course_id, "role": Role.STUDENT}
    marks = {"assignment_id": assignment.id, "points": 7.25, "given": {style["id"]: Given(7.25, 10)}, "note": ""}
    with site.db.writing():
        site.db.execute(insert(User), [{"id": key, "login": f"s{key}"} for key in ids])
        site.db.execute(insert(Membership), [member | {"user_id": key} for key in ids])
        site.db.execute(insert(RubricMarks), [marks | {"user_id": key} for key in ids])
    many, marked = queries()
    assert many == few
    assert marked >= 1000
