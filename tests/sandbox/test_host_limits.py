import subprocess
import sys

import pytest

JUDGE = """
import resource, sys
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.sandbox.sandbox import Sandbox

limit, value = getattr(resource, f"RLIMIT_{sys.argv[1]}"), int(sys.argv[2])
resource.setrlimit(limit, (value, value if sys.argv[3] == "hard" else resource.getrlimit(limit)[1]))
try:
    with Sandbox() as box:
        print(box.run(["/usr/bin/python3", "-Sc", sys.argv[4]], Limits(60_000, threads=10_000)).exit_code)
except JudgeFailure as failure:
    print(failure.message.code, failure.message.params["option"])
"""


def judged_under(limit, value, kind, script):
    return subprocess.check_output([sys.executable, "-c", JUDGE, limit, str(value), kind, script], text=True).strip()


@pytest.mark.parametrize(
    ("limit", "value", "option"),
    [
        ("AS", 2**30, "-v"),
        ("DATA", 2**30, "-d"),
        ("STACK", 2**23, "-s"),
        ("FSIZE", 2**20, "-f"),
        ("CPU", 30, "-t"),
        ("NOFILE", 100, "-n"),
        ("NPROC", 5000, "-u"),
    ],
)
def test_a_hard_limit_below_what_a_run_needs_is_the_judges_failure(limit, value, option):
    assert judged_under(limit, value, "hard", "1 / 0") == f"sandbox.host_limit {option}"


def test_a_hard_limit_that_leaves_room_is_no_obstacle():
    assert judged_under("AS", 2**33, "hard", "pass") == "0"


def test_a_soft_limit_of_the_judge_does_not_reach_the_program():
    assert judged_under("DATA", 2**27, "soft", "bytes(200 << 20)") == "0"
