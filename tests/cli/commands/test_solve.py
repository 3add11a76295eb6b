import subprocess
import sys

import pytest

from labjudge.cli.commands.solve import MAX_INPUT_BYTES
from labjudge.domain.paths import bundled
from tests.fixtures.puzzles import OFF_LINUX

SAMOTNIK, JIGSAW = (bundled("testcases") / name / "sample" for name in ("samotnik", "jigsaw"))
BOARD = (SAMOTNIK / "1.in").read_bytes()


def solve(*words, stdin=b"", start=("-c", OFF_LINUX)):
    return subprocess.run([sys.executable, *start, "solve", *words], input=stdin, capture_output=True, check=False)


@pytest.mark.parametrize(
    "stdin",
    [BOARD, BOARD.replace(b"  \n", b"\n") + b"\n", BOARD.decode().replace("\n", "\r\n").encode("utf-16")],
    ids=["clean", "trimmed", "utf-16"],
)
def test_samotnik_gets_the_samples_answer_however_the_board_was_saved(stdin):
    done = solve("samotnik", "1", stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, (SAMOTNIK / "1.ans").read_bytes(), b"")


def test_the_answer_follows_a_setting():
    done = solve("samotnik", "2", "--set", "duplicates=once", stdin=(SAMOTNIK / "2.in").read_bytes())
    assert done.stdout * 2 == (SAMOTNIK / "2.ans").read_bytes()


def test_the_most_moves_allowed_may_have_an_empty_answer():
    done = solve("samotnik", "47", stdin=BOARD.replace(b".", b"*"))
    assert (done.returncode, done.stdout) == (0, b"")


def test_jigsaw_is_solved():
    assert solve("jigsaw", stdin=(JIGSAW / "1.in").read_bytes()).stdout == (JIGSAW / "1.ans").read_bytes()


def test_hanoi_does_not_wait_for_input():
    command = [sys.executable, "-m", "labjudge", "solve", "hanoi", "2", "1", "3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.read() == b"1 --> 2\n1 --> 3\n2 --> 3\n"


def test_a_folders_reference_runs_in_the_sandbox(tmp_path):
    labjudge = ("-m", "labjudge")
    subprocess.run([sys.executable, *labjudge, "problem", "new", "own", "--from", "hanoi"], cwd=tmp_path, check=True)
    assert solve(tmp_path / "own", "1", "3", "2", start=labjudge).stdout == b"3 --> 2\n"


@pytest.mark.parametrize(
    ("words", "stdin", "says"),
    [
        (["samotnik", "1"], BOARD.replace(b"*", b"o"), "Line 4"),
        (["samotnik", "-1"], BOARD, "“-1”"),
        (["samotnik", "1"], b" " * (MAX_INPUT_BYTES + 1), "64 MiB"),
        (["hanoi", "64", "1", "3"], b"", "from 1 to 20"),
        (["chess"], b"", "chess"),
    ],
    ids=range(5),
)
def test_bad_input_gets_one_sentence_and_exit_status_2(words, stdin, says):
    done = solve(*words, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)
    assert says in done.stderr.decode()
