"""A throwaway site on either database, with real servers and workers that can be started, signalled and restarted."""

import os
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
from sqlalchemy import Executable, func, select

from benchmarks.class_site import Member, enrol
from benchmarks.timing import LABJUDGE
from labjudge.db.database import Database
from labjudge.db.tables.jobs import Job, WorkerRecord
from labjudge.db.tables.people import Role
from labjudge.domain.paths import bundled
from labjudge.domain.settings import Settings
from labjudge.services.site.site import open_site
from tests.fixtures.databases import Postgres

SOLUTIONS = bundled("reference") / "samotnik"
_COMMENTS = {".pas": "{{ {} }}", ".py": "# {}"}


class Node:
    """One `labjudge` command, in a process group of its own with the processes that it starts."""

    def __init__(self, words: list[str], env: dict[str, str], log: Path) -> None:
        self._words, self._env, self.log = words, env, log
        self.start()

    def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self._words, env=self._env, stdout=log, stderr=log, process_group=0)

    def signal(self, number: int, *, alone: bool = False) -> None:
        if self.process.returncode is None:  # once it has been waited for, its number may be another's
            (os.kill if alone else os.killpg)(self.process.pid, number)

    def stop(self) -> None:
        self.signal(signal.SIGCONT)
        self.signal(signal.SIGTERM, alone=True)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.signal(signal.SIGKILL)
        self.process.wait()


class Fleet:
    def __init__(self, folder: Path, database: Database, stack: ExitStack, postgres: Postgres | None) -> None:
        self.folder, self.database, self.postgres, self._stack = folder, database, postgres, stack
        with database.session() as db:
            self.students, [self.ta] = enrol(db, Role.STUDENT, 20), enrol(db, Role.TA, 1)
        self._http = stack.enter_context(httpx.Client(timeout=5, trust_env=False))
        self._urls: list[str] = []
        self._nodes = 0

    def server(self, *options: str, **env: str) -> Node:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._urls.append(f"http://127.0.0.1:{port}")
        return self._node(["serve", "--port", str(port), *options], env)

    def worker(self, *options: str, **env: str) -> Node:
        return self._node(["worker", *options], env)

    def ask(self, member: Member, method: str, path: str, **request: object) -> dict:
        """Goes round the servers until one answers, always under the same key."""
        headers = {"Authorization": f"Bearer {member.token}", "Idempotency-Key": str(uuid.uuid4())}
        give_up = time.monotonic() + 300
        while time.monotonic() < give_up:
            with suppress(httpx.TransportError):
                reply = self._http.request(method, f"{self._urls[0]}/api/v1/{path}", headers=headers, **request)
                if reply.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                    return reply.raise_for_status().json()
            self._urls.append(self._urls.pop(0))
            time.sleep(0.2)
        raise SystemExit(f"no server answered {method} {path}")

    def upload(self, solution: str, number: int) -> int:
        """By one of the students, with a comment that makes it unlike any other."""
        file = {"file": (Path(solution).name, variant(solution, number))}
        student = self.students[number % len(self.students)]
        return self.ask(student, "POST", "courses/lab/assignments/samotnik/submissions", files=file)["id"]

    def rows(self, query: Executable) -> list:
        with self.database.session() as db:
            return list(db.execute(query))

    def count(self, column: object, *conditions: object) -> int:
        return self.rows(select(func.count(column)).where(*conditions))[0][0]

    def wait_for_workers(self, count: int) -> None:
        wait(lambda: self.count(WorkerRecord.id) == count)

    def drain(self) -> None:
        wait(lambda: not self.count(Job.id))

    def _node(self, words: list[str], env: dict[str, str]) -> Node:
        self._nodes += 1
        settings, name = self.database.settings, f"{words[0]}{self._nodes}"
        own = {
            "LABJUDGE_DATABASE_URL": settings.database_url or "",
            "LABJUDGE_DATA_DIR": str(self.folder / name if settings.database_url else settings.data_dir),
            "LABJUDGE_UPLOADS_PER_MINUTE": "10000",
        }
        node = Node([LABJUDGE, *words], os.environ | own | env, self.folder / f"{name}.log")
        self._stack.callback(node.stop)
        return node


@contextmanager
def new_fleet(database_kind: str = "sqlite") -> Iterator[Fleet]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="labjudge-benchmark-")))
        postgres = Postgres() if database_kind == "postgresql" else None
        if postgres:
            stack.callback(postgres.stop)
        url = postgres.url(postgres.create()) if postgres else None
        database = stack.enter_context(open_site(Settings(data_dir=folder / "data", database_url=url)))
        yield Fleet(folder, database, stack, postgres)


def variant(solution: str, number: int) -> bytes:
    path = SOLUTIONS / solution
    return path.read_bytes() + f"\n{_COMMENTS.get(path.suffix, '// {}').format(number)}\n".encode()


def wait(ready: Callable[[], object], seconds: float = 3600) -> None:
    give_up = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > give_up:
            raise SystemExit("the site stopped making progress")
        time.sleep(0.05)


def family(pid: int) -> list[int]:
    """A process and all that descend from it."""
    found = [pid]
    for each in found:
        with suppress(OSError):
            for task in Path(f"/proc/{each}/task").iterdir():
                found += map(int, (task / "children").read_text().split())
    return found
