import os
import re
import signal
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import httpx

from labjudge.db.database import open_database
from labjudge.domain.settings import Settings
from labjudge.services.accounts.credentials import session_actor
from labjudge.services.accounts.signing_in import sign_in
from labjudge.services.scores.scores import class_scores
from labjudge.services.teaching.comments import list_comments
from labjudge.services.teaching.mistake_notes import notes_on
from labjudge.services.teaching.mistakes import mistake_groups
from labjudge.services.teaching.statistics import assignment_statistics


def test_the_demo_serves_a_graded_class_and_leaves_nothing_behind(tmp_path):
    own = {"LABJUDGE_DATA_DIR": str(tmp_path / "mine"), "LABJUDGE_DATABASE_URL": f"sqlite:///{tmp_path}/mine.db"}
    words = [sys.executable, "-m", "labjudge", "demo", "--port", "0"]
    with subprocess.Popen(words, env=os.environ | own, stdout=subprocess.PIPE, text=True) as demo:
        try:
            said = "".join(takewhile(lambda line: "Ctrl+C" not in line, demo.stdout))
            assert httpx.get(re.search(r"http://\S+", said)[0] + "/healthz", timeout=60).status_code == 200
            open_files = (link.resolve() for link in Path(f"/proc/{demo.pid}/fd").iterdir())
            folder = next(file.parent for file in open_files if file.parent.name.startswith("labjudge-demo-"))
            with open_database(Settings(data_dir=folder)) as database, database.session() as db:
                check_the_class(
                    db, *(session_actor(db, sign_in(db, *pair, "")) for pair in re.findall(r": +(\w+)  (\S+)", said))
                )
        finally:
            demo.send_signal(signal.SIGHUP)
    assert demo.returncode == 0
    assert not folder.exists()
    assert not list(tmp_path.iterdir())


def check_the_class(db, ta, student):
    scores = class_scores(db, ta, "lab")
    assert len({row.total for row in scores.items}) > 3
    for column in scores.assignments:
        found = assignment_statistics(db, ta, "lab", column.slug)
        assert found.solved and found.tests and found.not_submitted and len(found.days) > 1
    largest = mistake_groups(db, ta, "lab", scores.assignments[-1].slug).items[0]
    assert largest.size > 1 and largest.diagnosis and largest.counterexample
    (own,) = (member.submission_id for member in largest.members if member.user == student.login)
    assert notes_on(db, student, own) and list_comments(db, student, own).items
