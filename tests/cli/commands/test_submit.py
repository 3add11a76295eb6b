import json
import subprocess
import sys

import pytest
from starlette.responses import PlainTextResponse

from labjudge.languages.uploads import MAX_UPLOAD_BYTES
from labjudge.services.submissions.submissions import list_submissions
from labjudge.worker.worker import Worker
from tests.fixtures.queue import RIGHT, WRONG, serving

OFF_LINUX = """
import sys
import httpx, typer
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "sqlalchemy", "labjudge.judge"]))
from labjudge.cli.main import main
main()
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "zadanie ż.py").write_bytes(WRONG)
    return tmp_path / "zadanie ż.py"


def test_it_waits_for_the_report_and_needs_nothing_that_only_linux_has(sums, program, command_line):
    with serving(sums.app) as url, Worker(sums.database, slots=1):
        env = {"LABJUDGE_URL": f"{url}/", "LABJUDGE_TOKEN": f"{sums.tokens['student1']}\r\n"}
        words = [sys.executable, "-c", OFF_LINUX, "submit", "sums", program]
        ended = subprocess.run(words, env=env, capture_output=True, text=True, check=False)
        assert (ended.returncode, ended.stderr.splitlines()[0]) == (1, "zadanie ż.py is handed in, as submission 1.")
        assert "Wrong answer" in ended.stdout
        assert command_line("submit", "sums", program, "--trial", **env)[1].startswith("The trial run passed.")
        status, out, _ = command_line("submit", "sums", program, "--trial", "--json", **env)
    assert (status, json.loads(out)["trial"], len(json.loads(out)["report"]["tests"])) == (0, True, 1)


def test_an_upload_whose_answer_was_lost_is_sent_again_and_makes_one_submission(sums, program, command_line):
    lost = []

    async def swallow(message):
        lost.append(message)

    async def proxy(scope, receive, send):
        if scope["method"] == "POST" and not lost:
            await sums.app(scope, receive, swallow)
            await PlainTextResponse("Bad Gateway", 502)(scope, receive, send)
        else:
            await sums.app(scope, receive, send)

    program.write_bytes(RIGHT)
    with serving(proxy) as url, Worker(sums.database, slots=1):
        status, _, err = command_line(
            "submit", "sums", program, LABJUDGE_URL=url, LABJUDGE_TOKEN=sums.tokens["student1"]
        )
    assert (status, lost[0]["status"], "502" in err) == (0, 202, True)
    assert list_submissions(sums.db, sums.actor("student1"), "lab", "sums").total == 1


def test_what_cannot_be_handed_in_gets_one_sentence(site, program, tmp_path, command_line):
    (tmp_path / "empty.py").touch()
    (tmp_path / "huge.py").write_bytes(b"#" * (MAX_UPLOAD_BYTES + 1))
    with serving(site.app) as url:
        for words, token, cause in (
            (["samotnik", tmp_path / "empty.py"], site.tokens["student1"], "empty.py"),
            (["samotnik", tmp_path / "huge.py"], site.tokens["student1"], "1 MiB"),
            (["samotnik", tmp_path / "missing.py"], site.tokens["student1"], "missing.py"),
            (["samotnik", tmp_path], site.tokens["student1"], "zip"),
            (["samotnk", program], site.tokens["student1"], "samotnik"),
            (["samotnik", program], site.tokens["admin"], "--course: lab, other"),
            (["samotnik", program], "revoked", "token"),
        ):
            status, out, err = command_line("submit", *words, LABJUDGE_URL=url, LABJUDGE_TOKEN=token)
            assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True), err


def test_the_first_releases_client_is_not_told_that_a_withheld_upload_without_points_is_late(site):
    sent = site.graded("student1", at="2026-01-10T10:00Z")
    settings = {"deadline": "2026-01-01T00:00Z", "late_penalty": 10, "results_on_hold": True}
    site.client("ta1").patch("/api/v1/courses/lab/assignments/samotnik/settings", json=settings).raise_for_status()
    student, address = site.client("student1"), f"/api/v1/submissions/{sent}"
    old, usual = student.get(address, headers={"User-Agent": "labjudge/1.0.0"}).json(), student.get(address).json()
    assert (usual["late"], usual["points"]) == (True, None)
    assert old == usual | {"late": False}


def test_a_late_upload_whose_results_are_withheld_is_told_of_its_samples_and_its_penalty(sums, program, command_line):
    settings = {"deadline": "2026-01-01T00:00Z", "late_penalty": 10, "results_on_hold": True}
    sums.client("ta1").patch("/api/v1/courses/lab/assignments/sums/settings", json=settings).raise_for_status()
    with serving(sums.app) as url, Worker(sums.database, slots=1):
        status, out, _ = command_line(
            "submit", "sums", program, LABJUDGE_URL=url, LABJUDGE_TOKEN=sums.tokens["student1"]
        )
    assert (status, "Results are withheld" in out, "10%" in out, "Wrong answer" in out) == (0, True, True, False), out
