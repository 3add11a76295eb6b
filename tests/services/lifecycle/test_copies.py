import pytest

from labjudge.services.scores.rubrics import keep_marks_back, release_marks
from tests.fixtures.databases import on_both_databases
from tests.fixtures.work import LAB, SAMOTNIK, leave_work, ok, row_counts

COPY = "/api/v1/courses/next"


@on_both_databases
def test_a_copy_has_the_settings_with_dates_shifted_on_the_courses_clocks_and_no_people_or_work(site):
    admin = site.client("admin")
    leave_work(site, "student1")
    winter = {
        "deadline": "2027-03-01T23:59",
        "results_at": "2027-03-02T08:00",
        "group_deadlines": {"A": "2027-02-28T02:30"},
    }
    original = ok(admin.patch(f"{SAMOTNIK}/settings", json=winter | {"attempt_limit": 7, "outside_total": True}))
    order = ok(admin.put(f"{LAB}/assignment-order", json={"slugs": ["samotnik"]}))["slugs"]
    ok(admin.patch(LAB, json={"ta_access": "all_students"}))
    ok(admin.put(f"{LAB}/archived"))
    before = row_counts(site)

    copy = ok(admin.post(f"{LAB}/copies", json={"slug": "next", "title": "Next year", "shift_days": 28}))
    assert (copy["title"], copy["ta_access"], copy["archived"]) == ("Next year", "all_students", False)
    summer = {
        "deadline": "2027-03-29T21:59:00Z",
        "results_at": "2027-03-30T06:00:00Z",
        "group_deadlines": {"A": "2027-03-28T01:30:00Z"},  # the clocks skip 02:30 on that day
        "due_after_release": [],
    }
    assert ok(admin.get(f"{COPY}/assignments/samotnik/settings")) == original | summer
    assignments = ok(admin.get(f"{COPY}/assignments"))["items"]
    assert ([each["slug"] for each in assignments], assignments[0]["max_score"]) == (order, 110)
    grown = {name for name, count in row_counts(site).items() if count != before[name]}
    assert grown == {"courses", "assignments", "assignment_versions", "lab_groups", "group_deadlines", "audit_log"}


def test_what_staff_released_by_hand_waits_for_them_again(site):
    admin = site.client("admin")
    ok(admin.patch(f"{SAMOTNIK}/settings", json={"results_on_hold": True}))
    ok(admin.post(f"{SAMOTNIK}/release"))
    for step in (keep_marks_back, release_marks):
        step(site.db, site.actor("ta1"), "lab", "samotnik")
    ok(admin.post(f"{LAB}/copies", json={"slug": "next"}))
    copied = {each["slug"]: each for each in ok(admin.get(f"{COPY}/assignments"))["items"]}
    assert [copied["samotnik"][key] for key in ("withheld", "results_at", "marks_kept_back")] == [True, None, True]
    assert [copied["hanoi"][key] for key in ("withheld", "marks_kept_back")] == [False, False]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"slug": "other"}, "courses.exists"),
        ({"slug": "next", "shift_days": 10**12}, "lifecycle.shift"),
        ({"slug": "next", "shift_days": -3000}, "times.year"),
    ],
)
def test_a_refused_copy_leaves_nothing(site, body, code):
    admin = site.client("admin")
    ok(admin.patch(f"{SAMOTNIK}/settings", json={"deadline": "2001-01-01T12:00"}))
    before = row_counts(site)
    assert admin.post(f"{LAB}/copies", json=body).json()["code"] == code
    assert row_counts(site) == before
