import os
import signal
import threading
import time
from pathlib import Path

import pytest

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB, MIB, Limits
from labjudge.sandbox.facts import Exceeded
from labjudge.sandbox.policy import CHECKER
from labjudge.sandbox.sandbox import Sandbox

ROOMY = Limits(10_000)


def python(code, limits=ROOMY, **options):
    with Sandbox() as box:
        return box.run(["/usr/bin/python3", "-S", "-c", code], limits, **options)


def test_input_arguments_and_files_reach_the_command_and_its_output_comes_back(tier):
    with Sandbox(files={"deep/kept": b"one "}) as box:
        facts = box.run(
            ["/usr/bin/cat", "deep/kept", "-", "a/b c"], ROOMY, stdin=b"\0two ", files=[("a/b c", b"three")]
        )
        assert (facts.succeeded, facts.stdout) == (True, b"one \0two three")
        assert box.run(["/usr/bin/ls"], ROOMY).stdout == b"deep\n"


def test_an_empty_argument_stays_an_argument():
    with Sandbox() as box:
        assert box.run(["/usr/bin/printf", "<%s>", "", "ż", ""], ROOMY).stdout == "<><ż><>".encode()


def test_a_signal_is_told_from_the_exit_code_that_a_shell_would_give_it(tier):
    crashed, exited = python("import os; os.kill(os.getpid(), 11)"), python("raise SystemExit(139)")
    assert (crashed.exit_code, crashed.signal) == (None, signal.SIGSEGV)
    assert (exited.exit_code, exited.signal) == (139, None)


@pytest.mark.parametrize(
    ("code", "limits", "exceeded"),
    [
        ("while True: pass", Limits(100), Exceeded.CPU),
        ("import time; time.sleep(60)", Limits(100), Exceeded.WALL),
        ("x = b'a' * (64 << 20)", Limits(10_000, memory_bytes=32 * MIB), Exceeded.MEMORY),
        ("bytearray(5 << 30)", ROOMY, Exceeded.MEMORY),
        ("while True: print('a' * 999)", Limits(10_000, output_bytes=MIB), Exceeded.OUTPUT),
        (
            "import _thread, time\nfor _ in range(5): _thread.start_new_thread(time.sleep, (60,))\ntime.sleep(60)",
            Limits(10_000, threads=4),
            Exceeded.THREADS,
        ),
    ],
    ids=["processor", "wall", "memory", "one huge request", "output", "threads"],
)
def test_each_limit_is_told_from_the_others(tier, code, limits, exceeded):
    assert python(code, limits).exceeded is exceeded


def test_output_of_exactly_the_limit_passes_and_one_byte_more_does_not():
    limits = Limits(10_000, output_bytes=1000)
    assert python("print('a' * 999)", limits).stdout == b"a" * 999 + b"\n"
    assert python("print('a' * 1000)", limits).exceeded is Exceeded.OUTPUT


def test_memory_is_the_commands_own_and_not_the_judges():
    ballast = b"a" * (64 * MIB)
    with Sandbox() as box:
        assert box.run(["/usr/bin/true"], ROOMY).memory_kib * KIB < len(ballast) / 8


def test_a_flood_on_stderr_costs_nothing_and_only_its_two_ends_are_kept(tier):
    facts = python("import sys; sys.stderr.write('start' + 'x' * 3_000_000 + 'end')", Limits(10_000, output_bytes=KIB))
    assert (facts.succeeded, facts.stderr_size) == (True, 3_000_008)
    assert (facts.stderr[:5], len(facts.stderr)) == (b"start", 32 * KIB)
    assert (facts.stderr_end[-3:], len(facts.stderr_end)) == (b"end", 64 * KIB)


def test_a_checker_finds_its_feedback_folder_empty_on_each_run(tier):
    with Sandbox(CHECKER) as box:
        assert box.run(["/usr/bin/tee", "feedback/first"], ROOMY, stdin=b"1").succeeded
        assert box.run(["/usr/bin/tee", "feedback/second"], ROOMY, stdin=b"2").succeeded
        assert box.collect(lambda _: True) == {"feedback/second": b"2"}


def test_a_checker_can_make_a_temporary_file(tier):
    with Sandbox(CHECKER) as box:
        assert box.run(["/usr/bin/mktemp"], ROOMY).stdout.startswith(b"feedback/")


def test_a_command_that_cannot_start_is_the_judges_failure(tier):
    with Sandbox() as box, pytest.raises(JudgeFailure, match="absent: No such file"):
        box.run(["./absent"], ROOMY)


def test_a_file_cannot_be_staged_outside_the_working_folder():
    with pytest.raises(JudgeFailure, match="outside the working folder"):
        Sandbox(files={"../escape": b""})


def only_child(pid):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                    return int(stat.parent.name)
            except OSError:
                continue
    raise AssertionError(f"{pid} started nothing")


def test_a_program_killed_from_outside_is_run_again(monkeypatch):
    monkeypatch.setenv("LABJUDGE_SANDBOX", "inner")
    with Sandbox() as box:
        supervisor = box._supervisor._process.pid
        killer = threading.Thread(target=lambda: os.kill(only_child(supervisor), signal.SIGKILL))
        killer.start()
        facts = box.run(["/usr/bin/sleep", "1.5"], ROOMY)
        killer.join()
    assert facts.succeeded


def test_a_sandbox_leaves_no_descriptor_and_no_folder(tier):
    python("")
    before = len(list(Path("/proc/self/fd").iterdir()))
    folder = Path(python("import os; print(os.getcwd(), end='')").stdout.decode())
    assert folder.name.startswith("work-")
    assert not folder.exists()
    assert len(list(Path("/proc/self/fd").iterdir())) <= before


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/dev/stderr"])
def test_opening_a_stream_again_erases_nothing(tier, name):
    script = f"""
import os
for letter, flags in zip(b"abcd", (os.O_WRONLY | os.O_TRUNC, os.O_WRONLY | os.O_APPEND, os.O_RDWR, os.O_WRONLY)):
    os.write({2 if "err" in name else 1}, b"-")
    os.write(os.open("{name}", flags | os.O_CREAT), bytes([letter]))"""
    facts = python(script)
    assert facts.stdout + facts.stderr == b"-a-b-c-d"


def test_output_far_larger_than_a_pipe_comes_back_whole(tier):
    assert python("for n in range(500_000): print(n)").stdout.split() == [b"%d" % n for n in range(500_000)]
