def test_a_trials_page_from_before_the_deadline_warns_before_it_submits_late(site, visit):
    trial, student = site.graded("student1", trial=True), visit("student1")
    page = f"/submissions/{trial}"
    assert 'name="unwarned"' in student.get(page).text
    late = {"deadline": "2026-01-01T00:00Z", "late_penalty": 50}
    site.client("ta1").patch("/api/v1/courses/lab/assignments/samotnik/settings", json=late).raise_for_status()

    assert student.post(f"{page}/submit", {"unwarned": "true"}).headers["location"] == page
    shown = student.get(page).text
    assert "Nothing was submitted: the deadline has passed" in shown
    assert 'name="unwarned"' not in shown
    assert student.post(f"{page}/submit").headers["location"] == f"/submissions/{trial + 1}"
