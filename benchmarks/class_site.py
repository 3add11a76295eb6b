"""A made-up class on a real server, on loopback, for the benchmarks of the web."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.releases import THIS_CHECKOUT, Release
from labjudge.db.database import Db
from labjudge.db.tables.people import CredentialKind, Membership, Role, User
from labjudge.domain.settings import Settings
from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.accounts.credentials import issue
from labjudge.services.groups import GroupNames
from labjudge.services.site.site import open_site

GROUPS = 20


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    token: str
    session: str


@dataclass(frozen=True, slots=True)
class Server:
    port: int
    pid: int

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def new_site() -> Iterator[Db]:
    with (
        tempfile.TemporaryDirectory(prefix="labjudge-benchmark-") as folder,
        open_site(Settings(data_dir=Path(folder), database_url=None)) as database,
        database.session() as db,
    ):
        yield db


def enrol(db: Db, role: Role, count: int) -> list[Member]:
    course_id = staff_course(db, OPERATOR, "lab").id
    users = [User(login=f"{role}{number:05}", name=f"Made-up {role} {number}") for number in range(count)]
    with db.writing():
        groups = GroupNames(db, course_id)
        db.add_all(users)
        db.flush()
        for user in users:
            group = groups.find_or_add(f"G{user.id % GROUPS}")
            db.add(Membership(course_id=course_id, user_id=user.id, role=role, lab_group=group))
        groups.save()
        kinds = (CredentialKind.TOKEN, CredentialKind.SESSION)
        return [Member(user.id, *(issue(db, kind, user.id, days=1)[0] for kind in kinds)) for user in users]


def serving(db: Db, *options: str) -> AbstractContextManager[Server]:
    return serving_folder(db.settings.data_dir, *options)


@contextmanager
def serving_folder(data_dir: Path, *options: str, release: Release = THIS_CHECKOUT) -> Iterator[Server]:
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in ("LABJUDGE_DATABASE_URL", "LABJUDGE_PUBLIC_URL")
    }
    env |= release.env | {"LABJUDGE_DATA_DIR": str(data_dir), "LABJUDGE_LANG": "en"}
    command = [sys.executable, "-m", "labjudge", "serve", "--port", "0", *options]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            assert process.stdout
            server = Server(int(process.stdout.readline().split("127.0.0.1:")[1].split(",")[0]), process.pid)
            httpx.get(f"{server.url}/healthz", timeout=60, trust_env=False)
            time.sleep(1)  # for the worker's processes to start
            yield server
        finally:
            process.terminate()
