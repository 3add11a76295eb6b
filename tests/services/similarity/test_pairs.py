from pathlib import Path

import pytest
from sqlalchemy import func, select

from labjudge.db import leases
from labjudge.db.tables.jobs import ANY_LANGUAGE
from labjudge.db.tables.similarity import SimilarPair
from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Evidence, Report, TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.lifecycle import copies, erasing, tidying
from labjudge.services.similarity.pairs import review_pair
from tests.fixtures.confined_tas import confine
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import let_time_pass, queued_jobs, store
from tests.fixtures.similarity import compare_now, copy_of, hand_in, own_work

SIMILARITY = "/api/v1/courses/lab/assignments/samotnik/similarity"
PUBLIC_SOLUTION = Path(__file__).parents[3] / "reference/samotnik/accepted/beginner.c"


@pytest.fixture
def ring(site):
    """student2, of the group B, and copier, of A, have copied student1, of A. Five others have not."""
    site.add("copier", lab_group="A")
    for seed, login in enumerate(("student1", "copier", "student2")):
        hand_in(site, login, copy_of(own_work(0), seed) if seed else own_work(0))
    for seed in range(1, 6):
        site.add(f"own{seed}", lab_group="B")
        hand_in(site, f"own{seed}", own_work(seed))
    return site


def standing_out(pairs):
    return {(pair.a.user, pair.b.user or pair.b.name) for pair in pairs if pair.stands_out}


def printing(output):
    test = TestResult("t1", Verdict.WRONG_ANSWER, digest=output, evidence=Evidence(actual=excerpt(output.encode())))
    return Report("samotnik", "", "c", Verdict.WRONG_ANSWER, 0, 100, tests=(test,))


@on_both_databases
def test_copies_stand_out_as_pairs_and_a_cluster_and_no_score_changes(ring):
    ta = ring.client("ta1")
    scores = ta.get("/api/v1/courses/lab/scores").json()
    assert standing_out(compare_now(ring)) == {("student1", "copier"), ("student1", "student2"), ("copier", "student2")}
    (cluster,) = ta.get(f"{SIMILARITY}/clusters").json()["items"]
    assert [member["user"] for member in cluster["members"]] == ["student1", "copier", "student2"]
    check = ta.get(SIMILARITY).json()
    assert (check["status"], check["programs"], check["uploads_since"]) == ("done", 8, 0)
    assert ta.get("/api/v1/courses/lab/scores").json() == scores


def test_a_later_upload_does_not_hide_the_copy_that_earned_the_points(ring):
    hand_in(ring, "copier", own_work(77), score=10)
    assert ("student1", "copier") in standing_out(compare_now(ring))


def test_a_copy_of_the_problems_own_solution_is_found_and_shown(ring):
    ring.add("reader")
    hand_in(ring, "reader", copy_of(PUBLIC_SOLUTION.read_text()))
    (pair,) = [pair for pair in compare_now(ring) if pair.stands_out and pair.a.user == "reader"]
    evidence = ring.client("ta1").get(f"{SIMILARITY}/pairs/{pair.key}").json()
    assert evidence["pair"]["b"]["origin"] == "solution"
    assert list(evidence["b"]["files"].values()) == [PUBLIC_SOLUTION.read_text()]
    assert evidence["passages"]


def test_an_earlier_year_is_compared_but_shown_only_to_those_who_teach_it(ring):
    copies.copy_course(ring.db, OPERATOR, "lab", "next")
    for login, role in (("heir", "student"), ("own1", "student"), ("new_ta", "ta"), ("ta1", "ta")):
        ring.add(login, role, course="next")
    hand_in(ring, "heir", copy_of(own_work(2)), course="next")
    hand_in(ring, "own1", own_work(1), course="next")
    pairs = compare_now(ring, "next")
    assert standing_out(pairs) == {("heir", "own2")}
    address = f"{SIMILARITY}/pairs/{pairs[0].key}".replace("/lab/", "/next/")
    assert ring.client("ta1").get(address).json()["b"]["files"] == {"main.c": own_work(2)}
    unseen = ring.client("new_ta").get(address)
    assert (unseen.json()["b"], unseen.json()["pair"]["b"]["course"]) == (None, "lab")
    assert "own2" not in unseen.text
    tidying.delete_course(ring.db, OPERATOR, "lab", "lab")
    assert ring.client("new_ta").get(address).status_code == 404


def test_a_confined_ta_sees_only_pairs_within_their_groups(ring):
    confine(ring)
    across = next(pair for pair in compare_now(ring) if (pair.a.user, pair.b.user) == ("student1", "student2"))
    ta = ring.client("ta_of_a")
    listed = ta.get(f"{SIMILARITY}/pairs").json()["items"]
    assert {(pair["a"]["user"], pair["b"]["user"]) for pair in listed if pair["b"]["user"]} == {("student1", "copier")}
    assert ta.get(f"{SIMILARITY}/clusters").json()["items"] == []
    assert ta.get(f"{SIMILARITY}/pairs/{across.key}").status_code == 404
    assert ta.patch(f"{SIMILARITY}/pairs/{across.key}", json={"dismissed": True}).status_code == 404


@on_both_databases
def test_a_dismissal_and_a_note_outlast_later_checks_but_do_not_cover_a_new_upload(ring):
    key = next(pair.key for pair in compare_now(ring) if (pair.a.user, pair.b.user) == ("student1", "copier"))
    ta = ring.client("ta1")
    for _ in range(2):
        assert ta.patch(f"{SIMILARITY}/pairs/{key}", json={"dismissed": True, "note": "One team."}).json()["dismissed"]
    assert ("student1", "copier") not in standing_out(compare_now(ring))
    hand_in(ring, "copier", own_work(0), score=100.5, verdict="accepted")
    assert ta.get(SIMILARITY).json()["uploads_since"] == 1
    assert ("student1", "copier") in standing_out(compare_now(ring))
    (kept,) = ta.get(f"{SIMILARITY}/pairs?show=dismissed").json()["items"]
    assert (kept["key"], kept["note"], kept["reviewer"], kept["outdated"]) == (key, "One team.", "ta1", True)
    log = ta.get("/api/v1/courses/lab/audit")
    assert [each["action"] for each in log.json()["items"] if each["details"] == {"pair": key}] == [
        "pair.noted",
        "pair.dismissed",
    ]
    assert "One team." not in log.text


def test_a_wrong_output_is_evidence_only_if_few_share_it(ring):
    for login in ("student1", "copier", "own1", "own2"):
        hand_in(ring, login, own_work(9), 0, report=printing("usual"))
    sent = [hand_in(ring, login, own_work(9), 0, report=printing("odd")) for login in ("student1", "copier")]
    key = next(pair.key for pair in compare_now(ring) if (pair.a.user, pair.b.user) == ("student1", "copier"))
    assert ring.client("ta1").get(f"{SIMILARITY}/pairs/{key}").json()["shared_mistakes"] == [
        {"a_submission_id": sent[0], "b_submission_id": sent[1], "students": 2, "test": "t1", "output": "odd"}
    ]


def test_it_is_queued_once_and_behind_uploads_and_a_failure_keeps_the_last_result(ring):
    before, ta = compare_now(ring), ring.client("ta1")
    assert [ta.post(SIMILARITY).json()["status"] for _ in range(2)] == ["queued", "queued"]
    upload = ring.submit("student1")
    assert len(queued_jobs(ring)) == 2
    slots = {"python": 1, ANY_LANGUAGE: 1}
    assert leases.claim(ring.db, "w1", slots).submission_id == upload
    while store(ring, leases.claim(ring.db, "w1", slots), verbatim("The disk is full.")) == "returned":
        let_time_pass(ring, 60)
    check = ta.get(SIMILARITY).json()
    assert (check["status"], check["failure"]) == ("failed", "The disk is full.")
    assert ta.get(f"{SIMILARITY}/pairs").json()["total"] == len(before)


@on_both_databases
def test_erasing_and_deleting_take_pairs_along_even_during_a_check(ring):
    noted = next(pair for pair in compare_now(ring) if pair.b.user == "copier")
    review_pair(ring.db, ring.actor("ta1"), "lab", "samotnik", noted.key, note="Ask them.")
    pairs = compare_now(ring, meanwhile=lambda: erasing.erase_person(ring.db, OPERATOR, "copier", "copier"))
    assert standing_out(pairs) == {("student1", "student2")}
    assert not any(pair.note for pair in pairs)
    ring.client("ta1").post(SIMILARITY)
    tidying.delete_assignment(ring.db, OPERATOR, "lab", "samotnik", "samotnik")
    assert (ring.db.scalar(select(func.count()).select_from(SimilarPair)), queued_jobs(ring)) == (0, [])
