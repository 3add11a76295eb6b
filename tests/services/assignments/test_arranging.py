import html
import json
import re

from tests.fixtures.databases import on_both_databases
from tests.fixtures.work import LAB, SAMOTNIK, ok


@on_both_databases
def test_every_old_short_name_goes_on_working_and_is_kept_from_other_assignments(site):
    ta = site.client("ta1")
    ok(ta.put(f"{SAMOTNIK}/slug", json={"slug": "Pegs"}))
    assert ok(ta.put(f"{SAMOTNIK}/slug", json={"slug": "lab1"}))["former_slugs"] == ["pegs", "samotnik"]
    assert ok(ta.get(f"/api/v1/submissions/{site.submit('student1', slug='pegs')}"))["assignment"] == "lab1"
    assert ok(ta.get(f"{LAB}/audit?assignment=samotnik"))["items"][0]["details"]["slug"]["to"] == "lab1"
    taken = [
        ta.post(f"{LAB}/assignments", json={"slug": "pegs", "problem": "hanoi"}),
        ta.put(f"{LAB}/assignments/hanoi/slug", json={"slug": "samotnik"}),
        ta.put(f"{LAB}/assignments/hanoi/slug", json={"slug": "lab1"}),
    ]
    assert [each.json()["code"] for each in taken] == ["assignments.former_slug"] * 2 + ["assignments.exists"]
    assert site.client("other_ta").get("/api/v1/courses/other/assignments/pegs").status_code == 404
    assert ok(ta.put(f"{SAMOTNIK}/slug", json={"slug": "samotnik"}))["former_slugs"] == ["lab1", "pegs"]


def test_a_form_that_was_opened_before_a_renaming_is_saved(site, visit):
    ta, address = visit("ta1"), "/courses/lab/staff/assignments/samotnik/settings"
    shown = html.unescape(re.search(r'name="shown" value="([^"]*)"', ta.get(address).text)[1])
    ok(site.client("ta1").put(f"{SAMOTNIK}/slug", json={"slug": "pegs"}))
    assert ta.post(address, json.loads(shown) | {"shown": shown, "attempt_limit": "3"}).status_code == 303
    assert ok(site.client("ta1").get(f"{LAB}/assignments/pegs/settings"))["attempt_limit"] == 3


@on_both_databases
def test_assignments_keep_the_order_that_staff_give_them_and_a_new_one_comes_last(site):
    ta = site.client("ta1")
    ok(ta.put(f"{LAB}/assignment-order", json={"slugs": ["samotnik", "jigsaw"]}))
    ok(ta.post(f"{LAB}/assignments", json={"slug": "again", "problem": "hanoi"}))
    listed = ok(site.client("student1").get(f"{LAB}/assignments"))["items"], ok(ta.get(f"{LAB}/scores"))["assignments"]
    assert [[each["slug"] for each in items] for items in listed] == [["samotnik", "jigsaw", "hanoi", "again"]] * 2
    assert ta.put(f"{LAB}/assignment-order", json={"slugs": ["hanoi", "Hanoi"]}).status_code == 422


def test_an_assignment_outside_the_total_keeps_its_score_and_is_in_no_total(site, visit):
    ta = site.client("ta1")
    site.graded("student1", 40)
    site.graded("student1", 25, slug="hanoi")
    ok(ta.patch(f"{SAMOTNIK}/settings", json={"outside_total": True}))
    row = ok(ta.get(f"{LAB}/scores"))["items"][0]
    assert (row["scores"]["samotnik"], row["total"], row["visible_total"]) == (40, 25, 25)
    assert "Total 25 / 200" in " ".join(re.sub("<[^>]*>", " ", visit("student1").get("/courses/lab").text).split())
    assert "samotnik (not in the total)" in visit("ta1").get("/courses/lab/staff/scores").text
