from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.fixtures.databases import on_both_databases

ASSIGNMENT = "/api/v1/courses/lab/assignments/samotnik"
SETTINGS = f"{ASSIGNMENT}/settings"


@on_both_databases
def test_of_several_changes_to_what_was_read_once_only_one_is_made(site):
    ta = site.client("ta1")
    read = {"If-Match": ta.get(SETTINGS).headers["etag"]}
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(lambda limit: ta.patch(SETTINGS, json={"attempt_limit": limit}, headers=read), [1, 2, 3])
        )
    assert sorted(reply.status_code for reply in replies) == [200, 412, 412]
    assert ta.get(SETTINGS).json() in [reply.json() for reply in replies]


def test_an_address_without_a_get_has_the_tag_of_the_one_above_it(site):
    ta, student = site.client("ta1"), f"{ASSIGNMENT}/students/student1"
    read = {"If-Match": "W/" + ta.get(student).headers["etag"]}
    assert ta.put(f"{student}/manual-points", json={"points": 5}, headers=read).status_code == 200
    assert ta.delete(f"{student}/manual-points", headers=read).json()["code"] == "api.outdated"


@pytest.mark.parametrize(("caller", "status"), [(None, 401), ("student1", 403), ("other_ta", 404)])
def test_a_tag_opens_nothing(site, caller, status):
    read = {"If-Match": site.client("ta1").get(SETTINGS).headers["etag"]}
    assert site.client(caller).patch(SETTINGS, json={"hidden": True}, headers=read).status_code == status


@pytest.mark.parametrize("feedback", ["staff", "everything", 7])
def test_the_error_for_feedback_offers_only_what_students_may_get(site, feedback):
    reply = site.client("ta1").patch(SETTINGS, json={"feedback": feedback})
    assert (reply.status_code, "score, tests or full" in reply.text, "staff" in reply.text) == (422, True, False)
