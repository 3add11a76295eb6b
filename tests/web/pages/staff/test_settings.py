from datetime import UTC, datetime

import pytest

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import get_settings, update_settings
from tests.web.pages.staff.reading import HOME, fields, words

PAGE = f"{HOME}/assignments/samotnik/settings"
TYPED = {
    "title": "Week 1",
    "hidden": "true",
    "opens_at": "2027-03-20T08:00",
    "deadline": "2027-03-27T23:59",
    "deadline.A": "2027-03-28T23:59",
    "deadline.B": "",
    "late_penalty": "12,5",
    "late_penalty_per": "day",
    "attempt_limit": "3",
    "counting": "last",
    "feedback": "tests",
    "results_at": "2099-04-01T12:00",
    "languages": ["pascal", "c"],
    "problem.duplicates": "once",
}


def stored(site):
    with site.database.session() as db:
        return get_settings(db, OPERATOR, "lab", "samotnik")


def test_every_setting_is_saved_with_its_times_read_across_a_change_of_clocks(site, visit):
    ta = visit("ta1")
    assert TYPED.keys() - {"hidden"} <= fields(ta.get(PAGE), PAGE).keys()
    assert "start a rejudge" in words(ta.post(PAGE, TYPED, follow_redirects=True))
    now = stored(site)
    assert now.deadline == datetime(2027, 3, 27, 22, 59, tzinfo=UTC)
    assert now.group_deadlines == {"A": datetime(2027, 3, 28, 21, 59, tzinfo=UTC)}
    assert (now.title, now.hidden, now.accept_late, now.late_penalty) == ("Week 1", True, False, 12.5)
    assert (now.late_penalty_per, now.attempt_limit, now.counting, now.feedback) == ("day", 3, "last", "tests")
    assert (now.languages, now.problem_settings) == (("pascal", "c"), {"duplicates": "once"})
    assert now.results_at == datetime(2099, 4, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_saving_the_form_as_it_was_shown_changes_nothing(site, visit, lang):
    first_of_a_repeated_hour = datetime(2026, 10, 25, 0, 30, 59, tzinfo=UTC)
    awkward = {"deadline": first_of_a_repeated_hour, "late_penalty": 100 / 3, "group_deadlines": {}}
    awkward["group_deadlines"]['gone "x"'] = first_of_a_repeated_hour
    before = update_settings(site.db, OPERATOR, "lab", "samotnik", awkward)
    ta = visit("ta1")
    assert ta.post(PAGE, fields(ta.get(PAGE, headers={"Accept-Language": lang}), PAGE)).status_code == 303
    assert stored(site) == before


@pytest.mark.parametrize(
    ("slip", "reason"),
    [
        ({"late_penalty": "ten"}, "Penalty, in percent: “ten” is not a number."),
        ({"attempt_limit": "2.5"}, "Attempt limit: “2.5” is not a whole number."),
        ({"deadline.B": "2027-03-28T02:30"}, "2027-03-28 02:30"),
        ({"opens_at": "2028-01-01T00:00"}, "deadline"),
    ],
)
def test_a_refused_form_saves_nothing_and_keeps_all_that_was_typed(site, visit, slip, reason):
    before, ta = stored(site), visit("ta1")
    refused = ta.post(PAGE, TYPED | slip)
    assert refused.status_code == 422
    assert reason in refused.text.partition('role="alert"')[2].partition("</div>")[0]
    assert fields(refused, PAGE) == TYPED | slip | {"csrf_token": ta.token}
    assert stored(site) == before
