from labjudge.services.access import OPERATOR
from labjudge.services.courses.people import update_person

ROSTER = "/api/v1/courses/lab/lti/roster"


def test_every_page_is_previewed_and_its_students_get_grades_without_a_launch(site, campus, platform):
    ta = site.client("ta1")
    preview = ta.post(f"{ROSTER}?dry_run=true", json={}).json()
    assert [(each["login"], each["change"]) for each in preview["roster"]["students"]] == [
        ("ann", "new"),
        ("bob.lis", "new"),
    ]
    assert ta.get("/api/v1/courses/lab/people/ann").status_code == 404
    assert ta.post(ROSTER, json={"digest": preview["digest"]}).json()["to_connect"] == preview["to_connect"] == 2
    site.graded("bob.lis", 40)
    assert campus.send() == [("bob", 40)]
    platform.people["ann"] = ("Ann Kowal", "ann@uni.example", "Learner")
    assert ta.post(ROSTER, json={"digest": preview["digest"]}).json()["code"] == "lti.list_changed"
    assert [each["change"] for each in ta.post(ROSTER, json={}).json()["roster"]["students"]] == [
        "updated",
        "unchanged",
    ]


def test_a_list_connects_neither_staff_nor_another_courses_student(site, campus, platform):
    update_person(site.db, OPERATOR, "lab", "ta1", {"email": "ta@uni.example"})
    update_person(site.db, OPERATOR, "other", "other_student", {"email": "other@uni.example"})
    platform.people["ann"] = ("Ta1", "ta@uni.example", "Learner")
    platform.people["bob"] = ("Other Student", "other@uni.example", "Learner")
    imported = site.client("ta1").post(ROSTER, json={}).json()
    assert (imported["to_connect"], "other_student, ta1" in imported["roster"]["notes"][-1]) == (0, True)
    assert all("cannot open it" in campus.launch(user).text for user in ("ann", "bob"))
