"""Fills a new site's course with made-up people and a few weeks of their work, through the ordinary services."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import cycle

from sqlalchemy import delete

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment, PenaltyPeriod
from labjudge.db.tables.jobs import Job
from labjudge.db.tables.people import Role
from labjudge.db.tables.submissions import Submission
from labjudge.domain.messages import Lang, say
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR, Actor, actor_of, find_user, staff_assignment, staff_course
from labjudge.services.accounts import passwords
from labjudge.services.assignments.assignment_settings import SettingsChanges, update_settings
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.courses import courses, people
from labjudge.services.demo.marking import begin_marking
from labjudge.services.demo.programs import Graded, graded_programs
from labjudge.services.names import plain_words
from labjudge.services.scores import marks
from labjudge.services.site.site import FIRST_COURSE as COURSE
from labjudge.services.submissions import runs, submitting
from labjudge.services.teaching import comments, mistake_notes, reviews
from labjudge.services.teaching.mistakes import mistake_groups
from labjudge.services.times import to_local

TA = "ta"
_GROUPS = ("L1", "L2", "L3")
# The family names are Polish for "example", "made up", "fictitious" and so on.
_GIVEN = """Ada Bartek Celina Darek Ewa Filip Gosia Henryk Iga Janek Kasia Łukasz
            Maja Norbert Ola Paweł Róża Staszek Tosia Tymon Ula Wojtek Zosia Zenon"""
_FAMILY = ("Przykładow", "Zmyślon", "Fikcyjn", "Próbn", "Umown", "Pozorn", "Testow")
# Days from today to each deadline, and the share of the class that has begun.
_WEEKS = ((-9, 0.96), (-3, 0.88), (3, 0.84))
_OPEN_DAYS = 14


@dataclass(frozen=True, slots=True)
class SignIn:
    login: str
    password: str


@dataclass(frozen=True, slots=True)
class DemoClass:
    ta: SignIn
    student: SignIn
    """One who has a note and a comment to read."""


def add_made_up_class(db: Db, lang: Lang = "en", progress: Callable[[int, int], None] | None = None) -> DemoClass:
    """Each program is graded once, and that run is stored for every student who hands in the same bytes."""
    assignments = assignments_of(db, staff_course(db, OPERATOR, COURSE))
    slugs = [assignment.slug for assignment in assignments]
    programs = graded_programs(slugs, progress)
    chance = random.Random(1)
    with db.writing():
        courses.update_course(db, OPERATOR, COURSE, {"title": say("demo.course").render(lang)})
        people.add_person(db, OPERATOR, COURSE, TA, Role.TA, name=say("demo.ta").render(lang))
        ta, students = actor_of(db, find_user(db, TA)), list(_students(db))
        uploads = []
        for assignment, (days, begun) in zip(assignments, cycle(_WEEKS)):
            deadline = _schedule(db, ta, assignment, days)
            own = [program for program in programs if program.problem == assignment.slug]
            for student in chance.sample(students, round(begun * len(students))) if own else ():
                uploads += [(at, student, program) for at, program in _attempts(chance, own, deadline)]
        for at, student, program in sorted(uploads, key=lambda upload: upload[0]):
            _hand_in(db, student, program, at)
        shown = _teach(db, ta, slugs, lang) or students[0].login
        begin_marking(db, ta, slugs[0], shown, lang)
        return DemoClass(_with_password(db, TA), _with_password(db, shown))


def _students(db: Db) -> Iterator[Actor]:
    for number, (given, family) in enumerate(zip(_GIVEN.split(), cycle(_FAMILY))):
        login = plain_words(given)[0]
        people.add_person(
            db,
            OPERATOR,
            COURSE,
            login,
            name=f"{given} {family}{'a' if given.endswith('a') else 'y'}",
            email=f"{login}@example.edu",
            lab_group=_GROUPS[number % len(_GROUPS)],
            student_id=f"{101 + number:06}",
        )
        yield actor_of(db, find_user(db, login))


def _schedule(db: Db, ta: Actor, assignment: Assignment, days: int) -> datetime:
    tonight = to_local(now(), assignment.course.time_zone).replace(hour=23, minute=59, second=0, microsecond=0)
    deadline = tonight + timedelta(days=days)
    changes: SettingsChanges = {
        "opens_at": deadline - timedelta(days=_OPEN_DAYS),
        "deadline": deadline,
        "group_deadlines": {_GROUPS[-1]: deadline + timedelta(days=1)},
        "late_penalty": 10,
        "late_penalty_per": PenaltyPeriod.DAY,
    }
    update_settings(db, ta, COURSE, assignment.slug, changes)
    return deadline


def _attempts(chance: random.Random, programs: Sequence[Graded], deadline: datetime) -> list[tuple[datetime, Graded]]:
    """A few slips, some far commoner than others; then, for half, a right program, if possible in the same language."""
    right = [program for program in programs if program.report.verdict is Verdict.ACCEPTED]
    wrong = [program for program in programs if program not in right] or right
    wrong.sort(key=lambda program: program.report.verdict is not Verdict.WRONG_ANSWER)
    tried = chance.choices(wrong, [1 / place for place in range(1, len(wrong) + 1)], k=chance.choice((1, 1, 2, 3)))
    if right and chance.random() < 0.5:
        tried.append(next((each for each in right if each.filename == tried[-1].filename), right[0]))
    opened = deadline - timedelta(days=_OPEN_DAYS)
    span = min(deadline + timedelta(days=2), now() - timedelta(hours=1)) - opened
    # Most of a class works towards the end.
    times = sorted(opened + span * chance.triangular(0, 1, 0.85) for _ in tried)
    return list(zip(times, tried, strict=True))


def _hand_in(db: Db, student: Actor, program: Graded, at: datetime) -> None:
    receipt = submitting.submit(db, student, COURSE, program.problem, program.filename, program.content, received_at=at)
    db.execute(delete(Job).where(Job.submission_id == receipt.id))
    version = staff_assignment(db, OPERATOR, COURSE, program.problem).version_digest
    run = runs.add_run(db, receipt.id, program.report, version, {}, "demo")
    db.get_one(Submission, receipt.id).count(run)
    if program.explanation:
        runs.add_explanation(db, run.id, program.explanation)


def _teach(db: Db, ta: Actor, slugs: Sequence[str], lang: Lang) -> str | None:
    """Returns the login of a student who got both the note and the comment."""
    past, slug = slugs[0], slugs[-1]
    words = {key: say(f"demo.{key}").render(lang) for key in ("note", "comment", "style", "illness")}
    only = reviews.SubmissionFilter(past, verdict=Verdict.ACCEPTED, counted=True)
    for solved in reviews.course_submissions(db, ta, COURSE, only).items[-3:]:
        reviews.set_reviewed(db, ta, solved.id, True)
        marks.set_manual_points(db, ta, COURSE, past, solved.user, 5, words["style"])
    groups = mistake_groups(db, ta, COURSE, slug).items
    if not groups:
        return None
    first, last = groups[0].members[0], groups[-1].members[-1]
    mistake_notes.set_note(db, ta, COURSE, slug, groups[0].key, words["note"])
    comments.add_comment(db, ta, first.submission_id, words["comment"])
    marks.set_extension(db, ta, COURSE, slug, last.user, now() + timedelta(days=7), reason=words["illness"])
    return first.user


def _with_password(db: Db, login: str) -> SignIn:
    sign_in = SignIn(login, passwords.random_password())
    find_user(db, login).password_hash = passwords.hash_password(sign_in.password)
    return sign_in
