import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime

import httpx

from labjudge.domain.paths import bundled

SERVE = [sys.executable, "-m", "labjudge", "serve"]


@contextmanager
def serving(folder, lines, *options):
    """Yields a client and the first lines printed. SIGTERM must then end the server cleanly."""
    env = os.environ | {"LABJUDGE_DATA_DIR": str(folder)}
    with subprocess.Popen([*SERVE, "--port", "0", *options], env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = "".join(server.stdout.readline() for _ in range(lines))
            url = re.search(r"http://127\.0\.0\.1:\d+", printed)[0]
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                client.server = server
                yield client, printed
        finally:
            server.terminate()
        assert (server.stdout.read(), server.wait()) == ("", 0)


def test_the_first_start_prints_an_admin_once_and_an_upload_is_graded_after_a_restart(tmp_path):
    program = (bundled("reference") / "samotnik/accepted/beginner.pas").read_bytes()
    with serving(tmp_path, 5, "--no-worker") as (client, printed):
        secrets = dict(line.split() for line in printed.splitlines()[2:])
        password = {"login": secrets["login"], "password": secrets["password"]}
        assert client.post("/api/v1/sign-in", json=password).status_code == 201
        client.headers["Authorization"] = bearer = f"Bearer {secrets['token']}"
        client.post("/api/v1/courses/lab/assignments/samotnik/submissions", files={"file": ("a.pas", program)})
        assert client.get("/api/v1/operations").json()["workers"] == []
    with serving(tmp_path, 2) as (client, printed):
        assert "labjudge user link" in printed
        client.headers["Authorization"] = bearer
        while (submission := client.get("/api/v1/submissions/1").json())["status"] != "done":
            time.sleep(0.1)
    assert (submission["report"]["verdict"], submission["score"]) == ("accepted", 100)


def test_an_upload_is_not_dated_by_how_long_a_stalled_server_left_it_unread(tmp_path):
    with serving(tmp_path, 5, "--no-worker") as (client, printed), ThreadPoolExecutor() as threads:
        client.headers["Authorization"] = f"Bearer {printed.split()[-1]}"
        client.get("/healthz")
        client.server.send_signal(signal.SIGSTOP)
        try:
            address = "/api/v1/courses/lab/assignments/samotnik/submissions"
            upload = threads.submit(client.post, address, files={"file": ("a.py", b"print(1)")})
            time.sleep(0.5)
            deadline = datetime.now(UTC)
        finally:
            client.server.send_signal(signal.SIGCONT)
        submission = client.get(f"/api/v1/submissions/{upload.result().json()['id']}").json()
    assert datetime.fromisoformat(submission["created_at"]) < deadline


def test_a_port_in_use_gets_one_sentence_and_nothing_is_made(tmp_path):
    env = os.environ | {"LABJUDGE_DATA_DIR": str(tmp_path / "data")}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = subprocess.run([*SERVE, "--port", str(port)], env=env, capture_output=True, text=True, check=False)
    (sentence,) = done.stderr.splitlines()
    assert (done.returncode, f"Port {port} is in use" in sentence, list(tmp_path.iterdir())) == (2, True, [])


def test_each_trusted_proxy_that_can_never_match_is_named(tmp_path, monkeypatch):
    wrong = ["nginx", "10.0.0.5/24", "10.0.0.1:80", "*", "10.0.0.1 10.0.0.2"]
    monkeypatch.setenv("LABJUDGE_TRUSTED_PROXIES", ", ".join(["::1", "172.16.0.0/12", *wrong]))
    with serving(tmp_path, 5 + len(wrong), "--no-worker") as (client, printed):
        client.get("/healthz")
    assert re.findall("“(.*)” in LABJUDGE_TRUSTED_PROXIES can never match", printed) == wrong
