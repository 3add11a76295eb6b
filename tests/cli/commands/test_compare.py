import subprocess
import sys

import pytest

from labjudge.cli.commands.compare import MAX_FILE_BYTES
from labjudge.puzzles.samotnik.board import to_case
from labjudge.puzzles.samotnik.files import PACKED_FROM_BYTES
from tests.fixtures.puzzles import CENTRE, OFF_LINUX, printed, undone

BOARDS = undone(to_case(CENTRE, 1))


def run(*words, stdin=""):
    command = [sys.executable, "-c", OFF_LINUX, "compare", *words]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)


@pytest.fixture
def compare(tmp_path):
    def compare(expected, actual, *words):
        (tmp_path / "expected").write_bytes(expected)
        (tmp_path / "actual").write_bytes(actual)
        return run(tmp_path / "expected", tmp_path / "actual", *words)

    return compare


def test_shuffled_boards_saved_by_powershell_are_the_same(compare):
    done = compare(printed(BOARDS), printed(BOARDS[::-1], "crlf, trimmed").decode().encode("utf-16"))
    assert (done.returncode, done.stdout) == (0, "The same.\n")


def test_a_difference_is_counted_and_drawn(compare):
    done = compare(printed(BOARDS), printed([*BOARDS[:3], BOARDS[0]]), "--checker", "boards")
    assert done.returncode == 1
    assert "Expected 4 boards, got 4: 1 missing, 0 extra, 1 repeated." in done.stdout
    assert " .  *  *  .  .  .  ." in done.stdout


def test_a_slip_of_format_is_quoted_in_the_chosen_language(compare):
    done = compare(printed(BOARDS), b"Podaj:\n" + printed(BOARDS), "--lang", "pl")
    assert done.returncode == 1
    assert done.stdout.startswith("Błąd formatu.")
    assert "„Podaj:”" in done.stdout


def test_large_files_are_compared_exactly(compare):
    copies = PACKED_FROM_BYTES // len(printed(BOARDS)) + 1
    expected, actual = printed(BOARDS) * copies, printed(BOARDS[::-1]) * copies
    assert compare(expected, actual).returncode == 0
    assert (
        "1 missing, 1 extra, 0 repeated"
        in compare(expected, actual[:-500] + actual[-500:].replace(b"*", b".", 1)).stdout
    )


@pytest.mark.parametrize(
    ("words", "status"),
    [(["tokens", "--ignore-case", "--float-tolerance", "0.1"], 0), (["tokens", "--ignore-case"], 1), (["exact"], 1)],
)
def test_another_checker_is_chosen_by_name(compare, words, status):
    assert compare(b"YES 1.0\n", b"yes\n1.05\n", "--checker", *words).returncode == status


def test_the_output_may_come_through_a_pipe(tmp_path):
    (tmp_path / "expected").write_bytes(printed(BOARDS))
    assert run(tmp_path / "expected", "-", stdin=printed(BOARDS[::-1]).decode()).returncode == 0


def test_bad_input_gets_one_sentence_and_exit_status_2(tmp_path):
    with (tmp_path / "huge").open("wb") as sparse:
        sparse.truncate(10 * MAX_FILE_BYTES)
    refusals = {
        "gone": [tmp_path / "gone", "-"],
        "directory": [tmp_path, "-"],
        "1 GiB": [tmp_path / "huge", "-"],
        "unordered-lines": ["a", "b", "--checker", "lines"],
        "only with --checker tokens": ["a", "b", "--ignore-case"],
    }
    for says, words in refusals.items():
        done = run(*words)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert says in done.stderr
