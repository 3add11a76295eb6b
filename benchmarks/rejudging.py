"""A rejudge through the service, against compiling and running the same programs with no sandbox and no checking."""

import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.fleet import new_fleet, variant
from benchmarks.rows import Row
from labjudge.db.tables.submissions import Run
from labjudge.domain.verdicts import Verdict
from labjudge.problems.loading import open_problem
from labjudge.sandbox.tiers import usable_cores

SUBMISSIONS = 300
TARGET = 1.3
QUICK_TARGET = 1.2
# As the page of a rejudge does.
POLL_SECONDS = 1
# How a TA would compile and run each by hand.
BARE = {
    "beginner.pas": (["fpc", "-O1", "-omain"], ["./main"]),
    "beginner.c": (["gcc", "-O2", "-o", "main"], ["./main"]),
    "beginner.cpp": (["g++", "-O2", "-o", "main"], ["./main"]),
    "beginner.py": (None, ["/usr/bin/python3", "beginner.py"]),
    "Beginner.java": (["javac"], ["java", "Beginner"]),
}


def measure(submissions: int = SUBMISSIONS) -> list[Row]:
    """Java's start-up could hide the service's own cost, so the quickest languages are also measured alone."""
    return [*measure_mixed(submissions), *measure_quick(submissions // 3)]


def measure_mixed(submissions: int = SUBMISSIONS) -> list[Row]:
    return [_compare(submissions, list(BARE), "in five languages", TARGET)]


def measure_quick(submissions: int = SUBMISSIONS // 3) -> list[Row]:
    return [_compare(submissions, ["beginner.pas", "beginner.c"], "in Pascal and C alone", QUICK_TARGET)]


def _compare(count: int, names: list[str], which: str, target: float) -> Row:
    programs = [(names[number % len(names)], number) for number in range(count)]
    with new_fleet() as fleet:
        fleet.server()
        for name, number in programs:
            fleet.upload(f"accepted/{name}", number)
        fleet.drain()
        began = datetime.now(UTC)
        rejudge = fleet.ask(fleet.ta, "POST", "courses/lab/rejudges", json={})
        while rejudge["status"] == "running":
            time.sleep(POLL_SECONDS)
            rejudge = fleet.ask(fleet.ta, "GET", f"rejudges/{rejudge['id']}")
        [(ended,)] = fleet.rows(select(func.max(Run.created_at)))
        served = (ended - began).total_seconds()
        accepted = fleet.count(Run.id, Run.verdict == Verdict.ACCEPTED)
    if accepted != 2 * count:
        raise SystemExit(f"only {accepted} of {2 * count} runs were accepted")
    bare = _bare(programs)
    return Row(
        f"Rejudging {count} submissions {which}, through the service",
        f"{served:.1f} s",
        f"{bare:.1f} s to compile and run them bare on all cores",
        f"{served / bare:.2f}×",
        f"at most {target}×",
        served / bare <= target,
    )


def _bare(programs: list[tuple[str, int]]) -> float:
    cases = [test.case() for test in open_problem("samotnik").tests]

    def one(name: str, number: int) -> None:
        compiler, program = BARE[name]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_bytes(variant(f"accepted/{name}", number))
            if compiler:
                subprocess.run([*compiler, name], cwd=folder, capture_output=True, check=True)
            for case in cases:
                subprocess.run([*program, *case.args], cwd=folder, input=case.stdin, stdout=subprocess.PIPE, check=True)

    began = time.perf_counter()
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(one, *zip(*programs, strict=True)))
    return time.perf_counter() - began
