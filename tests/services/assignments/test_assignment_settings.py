import pytest

from labjudge.services.assignments.assignment_settings import MAX_ATTEMPTS, MAX_GROUP_DEADLINES
from tests.fixtures.databases import on_both_databases

ASSIGNMENT = "/api/v1/courses/lab/assignments/samotnik"
SETTINGS = f"{ASSIGNMENT}/settings"


def groups(count):
    return {"group_deadlines": {f"G{number}": "2030-01-01T00:00" for number in range(count)}}


@on_both_databases
def test_a_change_touches_only_what_it_names(site):
    ta = site.client("ta1")
    first = {"deadline": "2027-03-28T23:59", "group_deadlines": {"A": "2027-03-27T23:59", "B": "2027-04-01T10:00Z"}}
    ta.patch(SETTINGS, json=first | {"attempt_limit": MAX_ATTEMPTS, "languages": ["c", "pascal", "c"]})
    settings = ta.patch(SETTINGS, json={"group_deadlines": {"B": None}, "attempt_limit": None}).json()
    assert settings["deadline"] == "2027-03-28T21:59:00Z"
    assert settings["group_deadlines"] == {"A": "2027-03-27T22:59:00Z"}
    assert (settings["attempt_limit"], settings["languages"]) == (None, ["pascal", "c"])
    own = [site.client(login).get(ASSIGNMENT).json()["deadline"] for login in ("student1", "student2")]
    assert own == ["2027-03-27T22:59:00Z", "2027-03-28T21:59:00Z"]


def test_saving_the_settings_as_they_are_logs_nothing(site):
    ta = site.client("ta1")
    settings, log = (
        ta.patch(SETTINGS, json=groups(MAX_GROUP_DEADLINES)).json(),
        ta.get("/api/v1/courses/lab/audit").json(),
    )
    del settings["problem_choices"]
    assert ta.patch(SETTINGS, json=settings).status_code == 200
    assert ta.get("/api/v1/courses/lab/audit").json() == log


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"feedback": "staff"}, "score, tests or full"),
        ({"late_penalty": 101}, "0 to 100"),
        ({"late_penalty": "NaN"}, "0 to 100"),
        ({"attempt_limit": 0}, "from 1"),
        ({"attempt_limit": 10**30}, "from 1"),
        ({"languages": []}, "one language"),
        ({"languages": ["cobol"]}, "pascal"),
        ({"deadline": "2027-03-28T02:30"}, "clocks go forward"),
        ({"opens_at": "2027-01-02T00:00", "group_deadlines": {"A": "2027-01-01T00:00"}}, "must open before"),
        ({"problem_settings": {"duplicates": "twice"}}, "keep, once, either"),
        ({"problem_settings": {"colour": "red"}}, "no setting"),
        ({"dedline": None}, "dedline"),
        (groups(5 * MAX_GROUP_DEADLINES), "At most"),
    ],
)
def test_one_wrong_setting_is_named_and_nothing_changes(site, changes, words):
    ta = site.client("ta1")
    before = ta.get(SETTINGS).json()
    reply = ta.patch(SETTINGS, json={"title": "Changed"} | changes)
    assert (reply.status_code, words in reply.json()["detail"]) == (422, True)
    assert ta.get(SETTINGS).json() == before


def test_the_statement_follows_the_setting_for_duplicates_and_the_readers_language(site):
    student = site.client("student1")
    before = student.get(f"{ASSIGNMENT}/statement").json()
    site.client("ta1").patch(SETTINGS, json={"problem_settings": {"duplicates": "once"}})
    after = student.get(f"{ASSIGNMENT}/statement").json()
    assert before["text"] != after["text"]
    assert before["samples"] != after["samples"]
    assert all(sample["name"].startswith("sample/") for sample in after["samples"])
    assert "Samotnik wstecz" in student.get(f"{ASSIGNMENT}/statement/file?lang=pl").text
