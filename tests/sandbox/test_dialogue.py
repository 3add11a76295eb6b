import pytest

from labjudge.domain.limits import MIB, Limits
from labjudge.sandbox.facts import Exceeded
from labjudge.sandbox.parts import terminal_library
from labjudge.sandbox.policy import Policy, Quota
from labjudge.sandbox.sandbox import Sandbox

LIMITS = Limits(10_000, memory_bytes=64 * MIB)


@pytest.fixture
def box(tier):
    with Sandbox(Policy(dialogue=True)) as box:
        yield box


def python(code):
    return ["/usr/bin/python3", "-Sc", f"import os, sys, time\n{code}"]


@pytest.mark.parametrize("stream", ["sys.stdin", "open('/dev/stdin')", "open(os.dup(0))"])
def test_a_command_waits_when_it_reads_and_not_when_it_sleeps(box, stream):
    script = f"given = {stream}; print('a'); time.sleep(0.05); print('b'); print(given.readline(), repr(given.read()))"
    with box.converse(python(script), LIMITS, terminal=True) as command:
        assert (command.waits, command.hear()) == (True, b"a\nb\n")
        command.tell(b"c\n")
        assert (command.waits, command.hear()) == (True, b"")
        command.end_input()
        assert command.hear() == b"c\n ''\n"
        assert box.facts_of(command, LIMITS).succeeded


def test_input_longer_than_a_pipe_arrives_whole(box):
    assert box.run(python("print(len(sys.stdin.read()))"), LIMITS, stdin=bytes(MIB)).stdout == b"1048576\n"


def test_a_command_that_is_told_nothing_is_stuck_unless_another_thread_speaks(box):
    with box.converse(python("input()"), LIMITS) as command:
        command.tell(b"")
        assert command.is_stuck
    script = "import threading; threading.Timer(0.2, os.write, (1, b'late')).start(); input()"
    with box.converse(python(script), LIMITS) as command:
        while not (heard := command.hear()) and command.waits:
            command.tell(b"")
        assert (heard, command.waits) == (b"late", True)


def test_a_command_is_measured_while_another_thread_of_it_waits_for_the_judge(box):
    script = "import threading; threading.Timer(0.1, lambda: (b'x' * 100_000_000, time.sleep(5))).start(); input()"
    with box.converse(python(script), LIMITS) as command:
        command.tell(b"")
        assert box.facts_of(command, LIMITS).exceeded is Exceeded.MEMORY
    assert box.run(python("print(input())"), LIMITS, stdin=b"next\n").stdout == b"next\n"


def test_a_dialogue_grants_nothing_else(box, canary):
    before = canary.state()
    script = f"""
for attempt in (
    lambda: open({str(canary.path)!r}), lambda: open({str(canary.path)!r}, 'w'), lambda: open('new', 'w'),
    lambda: open(os.environ['LD_PRELOAD'], 'a'), lambda: os.listdir(os.path.dirname(os.environ['LD_PRELOAD'])),
    lambda: os.fork() or os._exit(0), *(lambda number=number: os.fstat(number) for number in range(3, 64)),
):
    try: attempt()
    except OSError: continue
    print('got through')"""
    with box.converse(python(script), LIMITS, terminal=True) as command:
        facts = box.facts_of(command, LIMITS)
    assert (facts.succeeded, facts.stdout, canary.state()) == (True, b"", before)


def test_a_plain_program_cannot_read_the_terminals_library(tier):
    with Sandbox() as box:
        assert box.run(python(f"open({terminal_library()!r})"), LIMITS).exit_code == 1


def test_a_quota_holds_in_a_dialogue(tier):
    with (
        Sandbox(Policy(dialogue=True, quota=Quota(files=2))) as box,
        box.converse(python("for n in range(int(input())): open(str(n), 'w')"), LIMITS) as command,
    ):
        command.tell(b"20\n")
        assert box.facts_of(command, LIMITS).exceeded is Exceeded.FILES
