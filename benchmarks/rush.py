"""A deadline: 500 students upload within ten seconds, at random moments, while the server grades on the same cores.

In a browser, each posts the form, loads the submission's page and then polls as often as the page asks. Through the
API, each polls once a second. The students are simulated on this machine too, over bare sockets, to cost little.
An upload's time runs from the moment at which it was due, so a client that falls behind hides no delay.
"""

import asyncio
import itertools
import json
import random
import re
import resource
import statistics
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.class_site import Member, Server, enrol, new_site, serving
from benchmarks.rows import Row
from labjudge.db.tables.people import Role
from labjudge.db.tables.submissions import Upload
from labjudge.domain.paths import bundled
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.web.pages.browser.csrf import token_for

STUDENTS = 500
SECONDS = 10
TARGET_SECONDS = 0.2
PROGRAM = bundled("reference") / "samotnik/accepted/beginner.pas"
ASSIGNMENT = "/courses/lab/assignments/samotnik"


@dataclass
class Tally:
    acknowledged: list[float] = field(default_factory=list)
    others: list[float] = field(default_factory=list)
    failed: int = 0


class Student:
    def __init__(self, server: Server, member: Member, tally: Tally, program: Path) -> None:
        self.program = program.read_text("utf-8")
        self.server, self.member, self.tally = server, member, tally
        self.headers = f"Authorization: Bearer {member.token}\r\nCookie: labjudge_session={member.session}\r\n"

    async def connect(self) -> None:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.server.port)

    async def upload(self, path: str, due: float, **fields: str) -> tuple[str, str]:
        parts = [f'name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
        parts.append(f'name="file"; filename="main.pas"\r\n\r\n{{ {self.member.id} }}\n{self.program}')
        body = "".join(f"--cut\r\nContent-Disposition: form-data; {part}\r\n" for part in parts) + "--cut--\r\n"
        reply = await self._ask(f"POST {path}", "Content-Type: multipart/form-data; boundary=cut\r\n", body.encode())
        self.tally.acknowledged.append(_clock() - due)
        return reply

    async def get(self, path: str) -> str:
        began = _clock()
        _, body = await self._ask(f"GET {path}", "", b"")
        self.tally.others.append(_clock() - began)
        return body

    async def _ask(self, what: str, headers: str, body: bytes) -> tuple[str, str]:
        head = f"{what} HTTP/1.1\r\nHost: 127.0.0.1\r\n{self.headers}{headers}Content-Length: {len(body)}\r\n\r\n"
        self.writer.write(head.encode() + body)
        head = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower()
        length = re.search(r"content-length: (\d+)", head)
        content = await self.reader.readexactly(int(length[1]) if length else 0)
        if int(head.split()[1]) >= 400:
            raise ConnectionError(head)
        return head, content.decode()


async def through_the_api(student: Student, due: float, end: float) -> None:
    _, body = await student.upload(f"/api/v1{ASSIGNMENT}/submissions", due)
    path = f"/api/v1/submissions/{json.loads(body)['id']}"
    while json.loads(body)["status"] != "done" and _clock() + 1 < end:
        await asyncio.sleep(1)
        body = await student.get(path)


async def in_a_browser(student: Student, due: float, end: float) -> None:
    form = {"csrf_token": token_for(student.member.session), "form_id": str(student.member.id)}
    head, _ = await student.upload(ASSIGNMENT, due, **form)
    path = head.split("location: ")[1].split()[0]
    polling = _polling(await student.get(path))
    while polling and _clock() + polling[1] < end:
        await asyncio.sleep(polling[1])
        fragment = await student.get(polling[0])
        polling = (_polling(fragment) or polling) if fragment else _polling(await student.get(path))


def _polling(html: str) -> tuple[str, float] | None:
    """The address that a page polls, and its pause."""
    found = re.search(r'hx-get="([^"]+/progress[^"]*)"\s+hx-trigger="\D*([\d.]+)(m?s)', html)
    return (found[1].replace("&amp;", "&"), float(found[2]) / (1000 if found[3] == "ms" else 1)) if found else None


Way = Callable[[Student, float, float], Awaitable[None]]


def measure() -> list[Row]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4 * STUDENTS), most))
    return [_row("in browsers", in_a_browser), _row("through the API", through_the_api)]


def _row(how: str, way: Way) -> Row:
    with new_site() as db:
        update_settings(db, OPERATOR, "lab", "samotnik", {"attempt_limit": 10})
        members = enrol(db, Role.STUDENT, STUDENTS + 5)
        with serving(db) as server:
            alone = asyncio.run(upload_within(5, server, members[STUDENTS:], way))
            tally = asyncio.run(upload_within(SECONDS, server, members[:STUDENTS], way))
        lost = len(members) - (db.scalar(select(func.count()).select_from(Upload)) or 0)
    slow, other = (statistics.quantiles(times, n=20)[-1] for times in (tally.acknowledged, tally.others))
    return Row(
        f"500 students upload within 10 s {how}, and poll",
        f"95% acknowledged in {slow * 1000:.0f} ms; 95% of {len(tally.others):,} reads in {other * 1000:.0f} ms",
        f"{statistics.median(alone.acknowledged) * 1000:.0f} ms on an idle server",
        f"{tally.failed} refused, {lost} lost",
        "none refused or lost; 95% within 200 ms",
        not tally.failed and not lost and slow < TARGET_SECONDS,
    )


async def upload_within(
    seconds: float, server: Server, members: list[Member], way: Way, programs: Sequence[Path] = (PROGRAM,)
) -> Tally:
    tally, chance, start = Tally(), random.Random(1), _clock()

    async def one(student: Student, due: float) -> None:
        await asyncio.sleep(due - _clock())
        await student.connect()
        try:
            await way(student, due, start + seconds + 2)
        except (OSError, EOFError):
            tally.failed += 1
        finally:
            student.writer.close()

    students = (Student(server, member, tally, each) for member, each in zip(members, itertools.cycle(programs)))
    await asyncio.gather(*(one(student, start + chance.uniform(0, seconds)) for student in students))
    return tally


def _clock() -> float:
    return asyncio.get_running_loop().time()
