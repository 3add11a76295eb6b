COURSE = "/api/v1/courses/lab"
ASSIGNMENT = f"{COURSE}/assignments/samotnik"


def test_a_withdrawal_needs_a_reason_is_logged_once_and_frees_an_attempt(site):
    ta, student = site.client("ta1"), site.client("student1")
    ta.patch(f"{ASSIGNMENT}/settings", json={"attempt_limit": 1})
    sent, trial = site.graded("student1", 70, "format_error"), site.submit("student1", trial=True)

    def withdraw(submission, reason):
        return ta.put(f"/api/v1/submissions/{submission}/withdrawal", json={"reason": reason}).status_code

    def upload():
        return student.post(f"{ASSIGNMENT}/submissions", files={"file": ("a.py", b"print(1)")}).status_code

    assert (upload(), withdraw(sent, " "), withdraw(trial, "Why")) == (409, 422, 409)
    assert (withdraw(sent, "Wrong file"), withdraw(sent, "Wrong file")) == (200, 200)
    seen = student.get(f"/api/v1/submissions/{sent}").json()
    assert (seen["withdrawal_reason"], seen["points"], seen["uses_attempt"]) == ("Wrong file", None, False)
    assert ta.get(f"{COURSE}/submissions").json()["total"] == ta.get(f"{ASSIGNMENT}/mistakes").json()["total"] == 0
    assert [entry["action"] for entry in ta.get(f"{COURSE}/audit").json()["items"]].count("submission.withdrawn") == 1
    assert upload() == 202
