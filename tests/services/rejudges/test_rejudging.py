import pytest
from sqlalchemy import func, select, update

from labjudge.db.tables.courses import Assignment, AssignmentVersion
from labjudge.db.tables.submissions import Run
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.messages import say, verbatim
from labjudge.domain.reports import Diagnosis, Explanation, Finding
from labjudge.domain.verdicts import Verdict
from labjudge.services import audit
from labjudge.services.access import OPERATOR, staff_assignment
from labjudge.services.assignments import publishing
from labjudge.services.paging import Paging
from labjudge.services.rejudges import deciding, preview
from labjudge.services.rejudges.deciding import apply_rejudge, discard_rejudge, undo_rejudge
from labjudge.services.rejudges.effects import ScoreChange
from labjudge.services.rejudges.items import TestChange
from labjudge.services.rejudges.starting import MAX_RUNNING_REJUDGES, RejudgeFilter, start_rejudge
from labjudge.services.scores import marks
from labjudge.services.scores.scores import class_scores
from labjudge.worker.worker import Worker
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import WRONG, claim, done, made_up, play, queued_jobs, seen, store, sums_version, until

DIED = say("worker.died", cause="Killed")
HINT = Explanation(Diagnosis("wrong_depth", verbatim("One move too few.")))


def start(site, key=None, **filters):
    return start_rejudge(site.db, site.actor("ta1"), "lab", RejudgeFilter(**filters), key)


def read(site, rejudge):
    return preview.read_rejudge(site.db, site.actor("ta1"), rejudge)


def scores(site, slug="samotnik"):
    return [row.scores[slug] for row in class_scores(site.db, OPERATOR, "lab").items]


def rejudged(site, *results, **filters):
    rejudge = start(site, **filters)
    play(site, *results)
    return rejudge


@on_both_databases
def test_no_score_changes_until_the_preview_is_applied_and_undoing_brings_it_back(site):
    hurt = site.graded("student1", report=made_up(100, "accepted", "accepted"))
    site.graded("student2", report=made_up(100, "accepted", "accepted"))
    rejudge = rejudged(site, made_up(60, "accepted", "time_limit"))
    assert (read(site, rejudge).status, read(site, rejudge).finished, read(site, rejudge).total) == ("running", 1, 2)
    with pytest.raises(Conflict, match="still running"):
        apply_rejudge(site.db, OPERATOR, rejudge)
    play(site, made_up(100, "accepted", "accepted"))
    found = read(site, rejudge)
    [change] = found.changed
    assert (change.submission, change.old_score, change.new_score, change.counted) == (hurt, 100, 60, True)
    assert change.first_difference == TestChange("t2", Verdict.ACCEPTED, Verdict.TIME_LIMIT)
    assert (found.status, found.can_apply, scores(site)) == ("done", True, [100, 100])
    for decide, expected in ((apply_rejudge, 60), (undo_rejudge, 100), (apply_rejudge, 60)):
        decide(site.db, OPERATOR, rejudge)
        decide(site.db, OPERATOR, rejudge)
        assert (scores(site), seen(site, hurt).report.score) == ([expected, 100], expected)
        assert read(site, rejudge).scores == [ScoreChange("samotnik", "student1", "Student1", 100, 60, False)]
    actions = [entry.action for entry in audit.audit_log(site.db, OPERATOR, "lab", Paging(4)).items]
    assert actions == ["rejudge.applied", "rejudge.undone", "rejudge.applied", "rejudge.started"]
    assert site.db.scalar(select(func.count(Run.id))) == 4


@on_both_databases
def test_a_judge_error_never_replaces_a_score_neither_by_applying_nor_by_undoing(site):
    site.graded("student1", 80)
    site.graded("student2", verdict="judge_error")
    rejudge = rejudged(site, DIED, made_up(100))
    failed = preview.rejudged_submissions(site.db, OPERATOR, rejudge, outcome="error").items
    assert ([item.failure for item in failed], read(site, rejudge).changes) == ([str(DIED)], 1)
    for decide in (apply_rejudge, undo_rejudge):
        decide(site.db, OPERATOR, rejudge)
        assert scores(site) == [80, 100]


@on_both_databases
def test_the_preview_says_whose_score_would_change_and_an_override_stays(site):
    for login, score in (("student1", 100), ("student1", 90), ("student2", 100), ("student2", 20)):
        site.graded(login, score)
    marks.set_override(site.db, OPERATOR, "lab", "samotnik", "student2", 77, "oral defence")
    rejudge = rejudged(site, *(made_up(score, "time_limit") for score in (10, 90, 50, 20)))
    assert [(each.user, each.new_score, each.overridden) for each in read(site, rejudge).scores] == [
        ("student2", 50, True),
        ("student1", 90, False),
    ]
    apply_rejudge(site.db, OPERATOR, rejudge)
    assert scores(site) == [90, 77]


@on_both_databases
def test_applying_is_all_or_nothing(site, monkeypatch):
    site.graded("student1")
    rejudge = rejudged(site, made_up(0))
    monkeypatch.setattr(deciding, "record", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        apply_rejudge(site.db, OPERATOR, rejudge)
    assert (scores(site), read(site, rejudge).status, queued_jobs(site)) == ([100, None], "done", [])


@on_both_databases
def test_a_discarded_rejudge_stops_and_cannot_be_applied(site):
    site.graded("student1")
    site.graded("student2")
    rejudge = start(site)
    lease = claim(site)
    discard_rejudge(site.db, OPERATOR, rejudge)
    assert (store(site, lease, made_up(0)), queued_jobs(site), read(site, rejudge).status) == ("late", [], "discarded")
    for decide in (apply_rejudge, undo_rejudge):
        with pytest.raises(Conflict):
            decide(site.db, OPERATOR, rejudge)


@on_both_databases
def test_a_preview_that_another_rejudge_has_outdated_is_not_applied_and_undoing_goes_in_order(site):
    site.graded("student1")
    first, twin, other = (rejudged(site, made_up(score, "time_limit")) for score in (60, 60, 30))
    apply_rejudge(site.db, OPERATOR, first)
    with pytest.raises(Conflict, match="out of date"):
        apply_rejudge(site.db, OPERATOR, other)
    apply_rejudge(site.db, OPERATOR, twin)
    assert (read(site, first).can_undo, f"Rejudge {twin} was applied" in read(site, first).obstacle) == (False, True)
    with pytest.raises(Conflict, match="undo it instead"):
        discard_rejudge(site.db, OPERATOR, twin)
    for rejudge, expected in ((twin, 60), (first, 100)):
        undo_rejudge(site.db, OPERATOR, rejudge)
        assert scores(site)[0] == expected


def test_a_rejudge_is_not_applied_after_the_settings_have_changed(site):
    site.graded("student1")
    rejudge = rejudged(site, made_up(70))
    with site.db.writing():
        site.db.execute(update(Assignment).values(problem_settings={"duplicates": "once"}))
    with pytest.raises(Conflict, match="have changed"):
        apply_rejudge(site.db, OPERATOR, rejudge)


@on_both_databases
def test_even_the_same_failure_is_explained_anew_once_the_rejudge_is_applied(site):
    same, different = (site.graded(login, report=made_up(50), explanation=HINT) for login in ("student1", "student2"))
    rejudge = rejudged(site, made_up(50), made_up(20, "runtime_error"))
    assert queued_jobs(site) == []
    apply_rejudge(site.db, OPERATOR, rejudge)
    assert (seen(site, different).status, seen(site, different).report.diagnosis) == ("running", None)
    finding = Finding("exception", "main.py", 1, verbatim("Line 1 raises."), verbatim("An exception"))
    play(site, Explanation(findings=(finding,)), HINT)
    assert (seen(site, same).status, seen(site, same).report.findings[0].line) == ("done", 1)
    assert (seen(site, different).status, seen(site, different).report.diagnosis.code) == ("done", "wrong_depth")


def test_filters_choose_among_the_courses_graded_submissions(sums):
    worse, best, other = sums.graded("student1", 40), sums.graded("student1"), sums.graded("student2", 10, slug="sums")
    sums.graded("student1", trial=True)
    sums.graded("other_student", course="other")
    sums.submit("student2")
    for filters, expected in (
        ({}, [worse, best, other]),
        ({"assignment": "sums"}, [other]),
        ({"user": "Student1"}, [worse, best]),
        ({"verdict": Verdict.WRONG_ANSWER}, [worse, other]),
        ({"only_counted": True}, [best, other]),
        ({"only_counted": True, "user": "student1", "verdict": Verdict.WRONG_ANSWER}, []),
    ):
        items = preview.rejudged_submissions(sums.db, OPERATOR, start(sums, **filters)).items
        assert [item.submission for item in items] == expected
    listed = preview.list_rejudges(sums.db, OPERATOR, "lab").items
    assert [(each.status, each.total, each.created_by) for each in listed[:2]] == [
        ("done", 0, "ta1"),
        ("running", 2, "ta1"),
    ]


@pytest.mark.parametrize(
    ("filters", "words"),
    [
        ({"assignment": "nope"}, "no assignment"),
        ({"user": "other_student"}, "nobody"),
        ({"user": ""}, "nobody"),
        ({"verdict": Verdict.NOT_RUN}, "Only a test"),
        ({"version": "abc"}, "name its assignment"),
        ({"assignment": "samotnik", "version": ""}, "not the start"),
    ],
)
def test_a_filter_that_names_nothing_is_refused_and_not_ignored(site, filters, words):
    with pytest.raises(Refusal, match=words):
        start(site, **filters)
    assert preview.list_rejudges(site.db, OPERATOR, "lab").total == 0


@on_both_databases
def test_a_repeated_request_starts_one_rejudge_and_only_so_many_may_run(site):
    site.graded("student1")
    first = start(site, "key")
    for _ in range(MAX_RUNNING_REJUDGES - 1):
        start(site)
    assert start(site, "key") == first
    with pytest.raises(Refusal, match="other filters"):
        start(site, "key", user="student1")
    with pytest.raises(Conflict, match="running"):
        start(site)


def test_an_unpublished_version_is_really_run_across_a_restart_and_applied_once_published(sums):
    stricter = sums_version(sums, (3, 4), (5, -6), (-1, -1), (0, -9))
    with pytest.raises(NotFound):
        start(sums, assignment="sums", version=stricter)
    with sums.db.writing():
        assignment = staff_assignment(sums.db, OPERATOR, "lab", "sums")
        sums.db.add(AssignmentVersion(assignment_id=assignment.id, version_digest=stricter))
    with Worker(sums.database, slots=1) as worker:
        done(sums, sums.submit("student1", WRONG, slug="sums"))
        rejudge = start(sums, assignment="sums", version=stricter[:8])
        worker.stop(grace_seconds=0)
    with Worker(sums.database, slots=1):
        until(lambda: read(sums, rejudge).status == "done")
    [change] = read(sums, rejudge).changed
    assert (change.new_score, change.first_difference) == (25, TestChange("secret/g2/1", None, Verdict.WRONG_ANSWER))
    with pytest.raises(Conflict, match="publish it"):
        apply_rejudge(sums.db, OPERATOR, rejudge)
    publishing.publish_version(sums.db, OPERATOR, "lab", "sums", stricter)
    apply_rejudge(sums.db, OPERATOR, rejudge)
    assert scores(sums, "sums") == [25, None]
