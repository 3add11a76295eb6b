"""All that is known about one pair: both programs, where they match, who began when, and the mistakes they share."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import func, select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.similarity import SimilarityCheck
from labjudge.db.tables.submissions import HANDED_IN, Run, Submission
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor, staff_assignment
from labjudge.services.similarity.pairs import PairView, find_pair
from labjudge.services.submissions.sources import stored_upload
from labjudge.similarity.passages import Passage, bounded_passages
from labjudge.similarity.programs import Origin, Program

# A wrong output is rare if it came from no more than this many students, or this share of them.
_FEW_STUDENTS = 3
_SMALL_SHARE = 0.05
_MOST_MISTAKES = 5
_WRONG_OUTPUT = (Verdict.WRONG_ANSWER, Verdict.FORMAT_ERROR)


@dataclass(frozen=True, slots=True)
class ComparedProgram:
    language: str
    files: dict[str, str]
    first_upload_at: datetime | None
    """Of any program by this student for the assignment."""


@dataclass(frozen=True, slots=True)
class SharedMistake:
    """Each sent a program with the very same wrong output on every test that it failed."""

    a_submission_id: int
    b_submission_id: int
    students: int
    """Who did, these two included."""
    test: str
    """The first that they failed."""
    output: str
    """The start of what they printed for it."""


@dataclass(frozen=True, slots=True)
class PairEvidence:
    pair: PairView
    a: ComparedProgram
    b: ComparedProgram | None
    """None for an earlier year that the reader does not teach."""
    passages: list[Passage] | None
    """None if finding them would take too long."""
    shared_mistakes: list[SharedMistake]
    """The rarest first."""


def get_evidence(db: Db, actor: Actor, course: str, slug: str, key: str) -> PairEvidence:
    assignment = staff_assignment(db, actor, course, slug)
    pair, view = find_pair(db, actor, assignment, key)
    check = db.get_one(SimilarityCheck, assignment.id, populate_existing=True)
    own = db.get_one(Submission, pair.submission_id)
    other = db.get_one(Submission, pair.other_submission_id) if pair.other_submission_id else None
    a, b = _program(db, own), _program(db, other) if other else check.solutions[pair.solution or ""]
    passages = bounded_passages(a, b, check.common)
    if view.b.origin is Origin.EARLIER and view.b.submission_id is None:
        unnamed = passages and [replace(each, b=replace(each.b, file="")) for each in passages]
        return PairEvidence(view, _shown(db, a, own), None, unnamed, [])
    mistakes = _shared_mistakes(db, assignment, own, other) if other else []
    return PairEvidence(view, _shown(db, a, own), _shown(db, b, other), passages, mistakes)


def _program(db: Db, submission: Submission) -> Program:
    source = stored_upload(db, submission.id).source()
    return Program("", source.language.name, source.files)


def _shown(db: Db, program: Program, submission: Submission | None) -> ComparedProgram:
    if submission is None:
        return ComparedProgram(program.language, program.files, None)
    theirs = (Submission.assignment_id == submission.assignment_id) & (Submission.user_id == submission.user_id)
    return ComparedProgram(
        program.language, program.files, db.scalar(select(func.min(Submission.created_at)).where(theirs))
    )


def _shared_mistakes(db: Db, assignment: Assignment, own: Submission, other: Submission) -> list[SharedMistake]:
    """In any of their uploads: a copied mistake is usually mended by the last."""
    handed_in = HANDED_IN & Submission.assignment_id.in_([assignment.id, other.assignment_id])
    wrong = (
        select(Run.outputs_digest, Submission.user_id, func.min(Submission.id))
        .join_from(Submission, Run, Run.id == Submission.run_id)
        .where(handed_in, Run.verdict.in_(_WRONG_OUTPUT), Run.outputs_digest.is_not(None))
        .group_by(Run.outputs_digest, Submission.user_id)
    )
    made_by: dict[str | None, dict[int, int]] = defaultdict(dict)
    for digest, user_id, submission_id in db.execute(wrong):
        made_by[digest][user_id] = submission_id
    students = db.scalars(select(func.count(Submission.user_id.distinct())).where(handed_in)).one()
    few = max(_FEW_STUDENTS, _SMALL_SHARE * students)
    rare = [
        firsts for firsts in made_by.values() if {own.user_id, other.user_id} <= firsts.keys() and len(firsts) <= few
    ]
    return [
        _mistake(db, firsts[own.user_id], firsts[other.user_id], len(firsts))
        for firsts in sorted(rare, key=len)[:_MOST_MISTAKES]
    ]


def _mistake(db: Db, a_id: int, b_id: int, students: int) -> SharedMistake:
    report = db.scalars(
        select(Run.report).join(Submission, Run.id == Submission.run_id).where(Submission.id == a_id)
    ).one()
    test = next((test for test in report.tests if test.verdict in _WRONG_OUTPUT), None)
    output = test.evidence.actual.text if test and test.evidence and test.evidence.actual else ""
    return SharedMistake(a_id, b_id, students, test.name if test else "", output)
