"""What a second worker adds, and what one submission costs PostgreSQL, from which its limit can be worked out."""

import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from sqlalchemy import event, select, text
from starlette.testclient import TestClient

from benchmarks.fleet import Fleet, family, new_fleet, variant
from benchmarks.rows import Row
from labjudge.db import leases
from labjudge.db.tables.submissions import Run
from labjudge.domain.reports import Explanation
from labjudge.domain.verdicts import Verdict
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.web.app import create_app
from labjudge.worker import jobs

SUBMISSIONS = 100
RIGHT, WRONG = "accepted/beginner.pas", "wrong_answer/never-from-the-left.pas"


def measure(submissions: int = SUBMISSIONS) -> list[Row]:
    with new_fleet("postgresql") as fleet:
        fleet.server("--no-worker")
        size, cpu = _database_bytes(fleet), _database_cpu(fleet)
        one, two = (_throughput(fleet, workers, submissions) for workers in (1, 2))
        graded = fleet.count(Run.id, Run.verdict == Verdict.ACCEPTED)
        if graded != fleet.count(Run.id):
            raise SystemExit("a correct program was not accepted")
        size, cpu = (_database_bytes(fleet) - size) / graded, (_database_cpu(fleet) - cpu) / graded
        counted = {solution: _statements(fleet, solution) for solution in (RIGHT, WRONG)}
    return [
        Row(
            "Two workers of one slot on PostgreSQL",
            f"{two:.1f} submissions/s",
            f"{one:.1f}/s with one",
            f"{two / one:.2f}×",
        ),
        Row(
            "PostgreSQL's share of one accepted submission, with fsync off",
            f"{cpu * 1000:.0f} ms of processor time, {size / 1024:.0f} KiB",
            f"{1000 / one:.0f} ms for a slot to grade it",
            f"one core serves {1 / cpu:.0f} submissions/s, or {1 / cpu / one:.0f} busy slots",
        ),
        Row("From upload to done: an accepted submission", counted[RIGHT]),
        Row("From upload to done: a wrong one, with its explanation", counted[WRONG]),
    ]


def _throughput(fleet: Fleet, count: int, submissions: int) -> float:
    """Timed from the first results, so that starting the workers is left out."""
    before, warming = fleet.count(Run.id), 2 * count
    for number in range(submissions + warming):
        fleet.upload(RIGHT, number)
    workers = [fleet.worker("--slots", "1") for _ in range(count)]
    while fleet.count(Run.id) < before + warming + submissions:
        time.sleep(1)
    for worker in workers:
        worker.stop()
    times = sorted(at for (at,) in fleet.rows(select(Run.created_at)))[before + warming - 1 :]
    return submissions / (times[-1] - times[0]).total_seconds()


def _statements(fleet: Fleet, solution: str) -> str:
    """The worker's own steps, taken in this process with a real report, so that they can be counted."""
    source = read_upload(Path(solution).name, variant(solution, 0))
    results = iter((grade(open_problem("samotnik"), source), Explanation()))
    client = TestClient(create_app(fleet.database), headers={"Authorization": f"Bearer {fleet.students[0].token}"})
    seen: Counter[str] = Counter()
    listeners = {
        name: lambda *_, name=name: seen.update([name]) for name in ("before_cursor_execute", "commit", "begin")
    }
    for name, listener in listeners.items():
        event.listen(fleet.database.engine, name, listener)
    file = {"file": (source.name, variant(solution, 0))}
    client.post("/api/v1/courses/lab/assignments/samotnik/submissions", files=file).raise_for_status()
    with fleet.database.session() as db:
        while leases.count_waiting(db, "", {"pascal": 1}, 1) and (lease := leases.claim(db, "", {"pascal": 1})):
            job = jobs.read_job(db, lease, 1)
            db.close()
            jobs.store_result(db, job, next(results), "")
    for name, listener in listeners.items():
        event.remove(fleet.database.engine, name, listener)
    return (
        f"{seen['before_cursor_execute']} statements in {seen['begin']} transactions, {seen['commit']} of which write"
    )


def _database_bytes(fleet: Fleet) -> int:
    return fleet.rows(text("SELECT pg_database_size(current_database())"))[0][0]


def _database_cpu(fleet: Fleet) -> float:
    """Of PostgreSQL's processes, living and ended."""
    ticks = 0
    for pid in family(int((fleet.postgres.folder / "data/postmaster.pid").read_text().split()[0])):
        with suppress(OSError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")
