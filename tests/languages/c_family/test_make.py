import socket
import subprocess

import pytest

from labjudge.domain.verdicts import Verdict
from tests.fixtures.kinds import hand_in

MAIN = '#include <stdio.h>\nint main(void) { int spare; printf("%d\\n", FIVE); return 0; }\n'
MAKEFILE = "sum: main.c\r\n\tgcc -DFIVE=5 -fsanitize=address -o sum main.c\r\n"


def test_a_makefile_as_people_save_it_builds_its_target(kind, tier):
    files = {"lab/makefile.txt": MAKEFILE, "lab/main.c": MAIN, "lab/try.c": "int main() { broken }"}
    report = hand_in(kind("makefile"), files)
    assert (report.verdict, report.remarks) == (Verdict.ACCEPTED, ()), report


def test_the_problems_flags_reach_a_compiler_that_the_makefile_names_itself(kind):
    folder = kind("makefile", {"problem.toml": '[build.c]\nmake = "sum"\nflags = "-Wall -Werror"'})
    report = hand_in(folder, {"Makefile": MAKEFILE, "main.c": MAIN})
    assert (report.verdict, "spare" in report.compile_log) == (Verdict.COMPILE_ERROR, True)


@pytest.mark.parametrize(
    ("makefile", "words"),
    [
        (None, "you sent no Makefile"),
        ("all:\n\ttrue\n", "no such target"),
        ("sum:\n    gcc main.c\n", "begin with a tab"),
        ("sum:\n\techo 'echo 5' > sum\n", "no compiled program called sum"),
        ("sum:\n\t-ln -s /usr/bin/true sum\n", "no compiled program called sum"),
    ],
)
def test_a_makefile_that_builds_no_program_is_explained(kind, makefile, words):
    report = hand_in(kind("makefile"), {"main.c": MAIN} | ({"Makefile": makefile} if makefile else {}))
    assert (report.verdict, words in report.compile_log) == (Verdict.COMPILE_ERROR, True), report


def test_a_makefile_that_is_ignored_is_said_to_be(kind):
    report = hand_in(kind("program"), {"Makefile": MAKEFILE, "main.c": MAIN})
    assert "Your Makefile was not used" in report.compile_log + str(report.remarks[0])


def test_a_makefile_reaches_nothing_outside_and_leaves_nothing_running(kind, tier, tmp_path):
    folder = kind("makefile", {"secret/1.in": "7 canary_7f3\n"})
    tmp_path.chmod(0o777)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        commands = [
            f"cat {folder}/secret/1.in",
            f"touch {tmp_path}/written",
            f"bash -c 'echo >/dev/tcp/127.0.0.1/{listener.getsockname()[1]}'",
            "(setsid sleep 2.71828 || sleep 2.71828) >/dev/null 2>&1 &",
            "sleep 0.1; echo tried",
        ]
        makefile = "sum:\n" + "".join(f"\t-@{command}\n" for command in commands)
        report = hand_in(folder, {"Makefile": makefile, "main.c": MAIN})
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "tried" in report.compile_log
    assert "canary_7f3" not in report.compile_log
    assert not (tmp_path / "written").exists()
    assert subprocess.run(["pgrep", "-f", "^sleep 2.71828"], check=False).returncode == 1
