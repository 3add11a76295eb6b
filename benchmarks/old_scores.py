"""The scores of 1,000 students and 50,000 submissions, against release 1.0.0 on the same data, through real servers.

That release makes the site, so it has no rubrics, and this checkout upgrades a copy. It remembered nothing between
calls, and this checkout does, so the calls that memory cannot help are timed too.
"""

import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import httpx
from sqlalchemy import select

from benchmarks.class_site import serving_folder
from benchmarks.releases import THIS_CHECKOUT, Release, first_release
from benchmarks.rows import Row
from benchmarks.scores import change_a_submission_in
from labjudge.db.tables.courses import Assignment
from labjudge.domain.settings import Settings
from labjudge.services.site.site import open_site

TIMES_FASTER = 2
SCORES = "/api/v1/courses/lab/scores"
_MAKE_A_SITE = """
import random, sys
from pathlib import Path
from benchmarks.class_site import Role, Settings, enrol, open_site
from benchmarks.scores import STUDENTS, USUAL, add_assignments, add_submissions
with open_site(Settings(data_dir=Path(sys.argv[1]), database_url=None)) as database, database.session() as db:
    add_submissions(db, enrol(db, Role.STUDENT, STUDENTS), add_assignments(db), USUAL, random.Random(1))
    print(enrol(db, Role.TA, 1)[0].token)
"""


def measure(rounds: int = 7) -> list[Row]:
    with first_release() as old:
        token = old.python("-c", _MAKE_A_SITE, old.top / "old").decode().strip()
        upgraded = shutil.copytree(old.top / "old", old.top / "new")
        with (
            open_site(Settings(data_dir=upgraded, database_url=None)) as database,
            database.session() as db,
            _client(THIS_CHECKOUT, upgraded, token) as now,
            _client(old, old.top / "old", token) as then,
        ):
            assignment_ids = list(db.scalars(select(Assignment.id)))

            def pair(changed: int) -> tuple[float, float]:
                change_a_submission_in(db, assignment_ids[:changed])
                return _timed(now), _timed(then)

            def in_turns(changed: int) -> Iterator[float]:
                return map(statistics.median, zip(*(pair(changed) for _ in range(rounds)), strict=True))

            row = partial(_row, "Scores of 1,000 students and 50,000 submissions")
            rows = [
                row("a server's first call", *pair(0)),
                row("every assignment has changed", *in_turns(len(assignment_ids))),
                row("one assignment has changed", *in_turns(1)),
                row("nothing has changed", *in_turns(0)),
            ]
            if _scores(now) != _scores(then):
                raise SystemExit("the two releases give different scores")
    return rows


@contextmanager
def _client(release: Release, data_dir: Path, token: str) -> Iterator[httpx.Client]:
    with (
        serving_folder(data_dir, "--no-worker", release=release) as server,
        httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client,
    ):
        client.headers["Authorization"] = f"Bearer {token}"
        client.get("/api/v1/courses").raise_for_status()  # what any first request sets up is not the scores' cost
        yield client


def _timed(client: httpx.Client) -> float:
    began = time.perf_counter()
    client.get(SCORES).raise_for_status()
    return time.perf_counter() - began


def _scores(client: httpx.Client) -> dict[str, object]:
    return {row["user"]: row["scores"] for row in client.get(SCORES).json()["items"]}


def _row(work: str, when: str, now: float, then: float) -> Row:
    figures = (f"{now * 1000:.0f} ms", f"{then * 1000:.0f} ms in release 1.0.0", f"{then / now:.2f}× as fast")
    return Row(f"{work}: {when}", *figures, f"at least {TIMES_FASTER}×", then >= TIMES_FASTER * now)
