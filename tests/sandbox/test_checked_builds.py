import functools
import re
import shutil

import pytest

from labjudge.domain.limits import MIB, Limits
from labjudge.sandbox.facts import Exceeded
from labjudge.sandbox.policy import COMPILER, PROGRAM, Policy, Quota
from labjudge.sandbox.sandbox import Sandbox

LIMITS = Limits(20_000, memory_bytes=512 * MIB)
CHECKED = Policy(checked=True)
SANITIZERS = ("-fsanitize=address,undefined",)
SOURCE = b"""#include <stdlib.h>
#include <string.h>
int thrower(int depth) { int local[9] = {depth}; if (!depth) throw 1; return thrower(local[0] - 1); }
int main(int, char **words) {
    int *numbers = (int *)malloc(8);
    if (*words[1] == 'o') numbers[2] = 1;
    if (*words[1] == 'u' && numbers[0]) return 0;
    if (*words[1] == 'm') memset(malloc(atol(words[2])), 1, 128 << 20);
    if (*words[1] == 't') try { thrower(9); } catch (int) { char after[999]; memset(after, 0, sizeof after); }
}"""


@functools.cache
def compiled(flags):
    with Sandbox(COMPILER, files={"a.cpp": SOURCE}) as box:
        facts = box.run(["/usr/bin/g++", "-g", *flags, "a.cpp", "-o", "main"], LIMITS)
        assert facts.succeeded, facts.stderr
        return box.collect(lambda name: name == "main")


def sanitized(*args, policy=CHECKED, limits=LIMITS):
    with Sandbox(policy, files=compiled(SANITIZERS), executable={"main"}) as box:
        return box.run(["./main", *args], limits, env={"ASAN_OPTIONS": "detect_leaks=0:exitcode=77"})


def test_a_sanitizer_names_the_line_of_an_overrun(tier):
    facts = sanitized("overrun")
    assert (facts.exit_code, facts.exceeded) == (77, None)
    assert re.search(rb"heap-buffer-overflow .*a.cpp:6 in main", facts.stderr)


def test_a_right_program_that_throws_gets_no_report(tier):
    facts = sanitized("throw")
    assert (facts.succeeded, facts.stderr) == (True, b"")


@pytest.mark.parametrize("size", [128 * MIB, 5000 * MIB])
def test_a_checked_build_is_still_held_to_its_memory(tier, size):
    assert sanitized("memory", str(size), limits=Limits(20_000, memory_bytes=64 * MIB)).exceeded is Exceeded.MEMORY


def test_the_plain_policy_runs_no_sanitizer(tier):
    assert not sanitized("throw", policy=PROGRAM).succeeded


def test_valgrind_names_the_line_that_reads_an_unset_value(tier):
    valgrind = shutil.which("valgrind.bin") or shutil.which("valgrind")
    assert valgrind, "install the package valgrind"
    with Sandbox(Policy(checked=True, quota=Quota()), files=compiled(()), executable={"main"}) as box:
        facts = box.run([valgrind, "-q", "--vgdb=no", "./main", "unset"], LIMITS)
    assert facts.succeeded, facts
    assert b"uninitialised value" in facts.stderr
    assert b"main (a.cpp:7)" in facts.stderr
