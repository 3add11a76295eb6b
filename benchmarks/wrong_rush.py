"""Whether explanations delay verdicts: in a rush of which half is wrong programs, and when they fill every slot."""

import asyncio
import itertools
import time
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func, select

from benchmarks import rush
from benchmarks.class_site import enrol, new_site, serving
from benchmarks.fleet import SOLUTIONS, Fleet, new_fleet, wait
from benchmarks.rows import Row
from benchmarks.timing import medians
from labjudge.db.tables.jobs import Job, JobKind
from labjudge.db.tables.people import Role
from labjudge.db.tables.submissions import Run, Submission
from labjudge.domain.verdicts import Verdict

STUDENTS = 100
MOST_SLOWER = 1.2
MOST_SECONDS_MORE = 4
RIGHT, WRONG = "accepted/beginner.pas", "wrong_answer/never-from-the-left.pas"
# An explanation runs it hundreds of times.
SLOW_TO_EXPLAIN = b"import time\ntime.sleep(0.1)\n" + (SOLUTIONS / "wrong_answer/each-state-once.py").read_bytes()


def measure(students: int = STUDENTS) -> list[Row]:
    return [*measure_crowd(students), *measure_slot()]


def measure_crowd(students: int = STUDENTS) -> list[Row]:
    all_right, _ = _rush(students, [SOLUTIONS / RIGHT])
    verdicts, explanations = _rush(students, [SOLUTIONS / RIGHT, SOLUTIONS / WRONG])
    return [
        Row(
            f"{students} students upload at a rush's rate, and half are wrong: the longest wait for a verdict",
            f"{verdicts:.1f} s",
            f"{all_right:.1f} s when all are right",
            f"{verdicts / all_right:.2f}×",
            f"at most {MOST_SLOWER}×",
            verdicts <= MOST_SLOWER * all_right,
        ),
        Row("The last explanation, after the last upload", f"{explanations:.1f} s"),
    ]


def _rush(students: int, programs: list[Path]) -> tuple[float, float]:
    """In seconds: the longest wait for a verdict, and the time from the last upload to an empty queue."""
    with new_site() as db:
        members = enrol(db, Role.STUDENT, students)
        with serving(db) as server:
            seconds = rush.SECONDS * students / rush.STUDENTS
            asyncio.run(rush.upload_within(seconds, server, members, rush.through_the_api, programs))
            wait(lambda: not db.scalar(select(func.count(Job.id))))
            ended = datetime.now(UTC)
        times = (Submission.created_at.label("sent"), Run.created_at.label("graded"))
        runs = db.execute(select(*times, Run.verdict).join(Run, Run.id == Submission.run_id)).all()
    expected = [program.parent.name for program in itertools.islice(itertools.cycle(programs), students)]
    if sorted(run.verdict for run in runs) != sorted(expected):
        raise SystemExit("an upload of the rush was lost, or got another verdict")
    longest = max(run.graded - run.sent for run in runs)
    return longest.total_seconds(), (ended - max(run.sent for run in runs)).total_seconds()


def measure_slot() -> list[Row]:
    numbers = itertools.count()
    with new_fleet() as fleet:
        fleet.server(LABJUDGE_SLOTS="1")
        (idle,) = medians(lambda: _wait_for_acceptance(fleet, next(numbers)), rounds=3)
        file = {"file": ("slow.py", SLOW_TO_EXPLAIN)}
        fleet.ask(fleet.students[-1], "POST", f"{rush.ASSIGNMENT.lstrip('/')}/submissions", files=file)
        explaining = (Job.id, Job.kind == JobKind.EXPLANATION)
        wait(lambda: fleet.count(*explaining, Job.lease.is_not(None)), 120)
        began = time.perf_counter()
        _wait_for_acceptance(fleet, next(numbers))
        behind = time.perf_counter() - began
        if not fleet.count(*explaining):
            raise SystemExit("the explanation ended before the verdict: it was too short, or it did not give way")
    row = Row(
        "Upload to verdict while the only slot is in a long explanation",
        f"{behind:.1f} s",
        f"{idle:.1f} s on an idle server",
        f"{behind - idle:.1f} s more",
        f"at most {MOST_SECONDS_MORE} s more",
        behind - idle <= MOST_SECONDS_MORE,
    )
    return [row]


def _wait_for_acceptance(fleet: Fleet, number: int) -> None:
    sent = fleet.upload(RIGHT, number)
    wait(lambda: fleet.count(Submission.id, Submission.id == sent, Submission.verdict == Verdict.ACCEPTED), 180)
