"""Right programs that lean on the system, and so on what the sandbox lets through."""

import os

import pytest

from labjudge.domain.cases import Case
from labjudge.domain.verdicts import Verdict
from labjudge.languages.python import python
from labjudge.languages.running import Runner
from labjudge.languages.toolchain import Toolchain
from labjudge.problems.tasks.running import failure_of
from labjudge.sandbox.policy import Policy, Quota
from tests.fixtures.programs import LIMITS, built, printed, run

PRINT_SEVEN = {
    "stack.c": """#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
int main(void) { pthread_attr_t own; printf("%d", 7 + pthread_getattr_np(pthread_self(), &own)); }""",
    "a.pas": """{$mode objfpc} uses cthreads;
function work(unused: pointer): ptrint; var f: text;
begin assign(f, '/dev/stdout'); rewrite(f); write(f, 7); close(f); append(f); close(f); result := 0 end;
begin WaitForThreadTerminate(BeginThread(@work), 0) end.""",
    "zones.py": """import datetime, zoneinfo
print(datetime.datetime.fromtimestamp(0, zoneinfo.ZoneInfo("Asia/Bangkok")).hour)""",
    "pool.py": """import multiprocessing.pool
with multiprocessing.pool.ThreadPool() as pool:
    print(sum(pool.map(abs, [-3, 4])))""",
    "locks.py": """import multiprocessing as m, threading
queue, done, lock, again = m.Queue(), m.Event(), m.Lock(), m.RLock()
threading.Thread(target=lambda: (queue.put(7), done.set())).start()
with lock, again, again:
    assert done.wait() and not lock.acquire(timeout=0.01) and not lock.acquire(False)
print(queue.get())""",
    "loop.py": """import asyncio, time
print(asyncio.run(asyncio.to_thread(lambda: time.sleep(0.01) or 7)))""",
    "host.py": """import getpass, mimetypes, os, pathlib
getpass.getuser(), pathlib.Path.home(), mimetypes.guess_type("a.txt"), os.nice(0)
assert os.cpu_count() == 2 and "[stack]" in open("/proc/self/maps").read()
print(7)""",
}
WRITE_A_FILE = {
    "a.c": '#include <stdio.h>\nint main() { fputs("7", fopen("out.txt", "w")); }',
    "a.pas": "var f: text; begin assign(f, 'out.txt'); rewrite(f); write(f, 7); close(f) end.",
    "a.py": "open('out.txt', 'w').write('7')",
    "A.java": """import java.nio.file.*;
class A { public static void main(String[] a) throws Exception {
    Files.move(Files.writeString(Files.createTempFile("a", "b"), "7"), Path.of("out.txt")); } }""",
}


@pytest.mark.parametrize("name", PRINT_SEVEN)
def test_a_right_program_runs_as_it_does_outside(tier, name):
    assert printed({name: PRINT_SEVEN[name]}) == "7"


def test_a_program_is_told_of_two_processors_whatever_the_host_has():
    source = """#include <iostream>
#include <thread>
#include <unistd.h>
int main() { std::cout << std::thread::hardware_concurrency() << sysconf(_SC_NPROCESSORS_ONLN)
  << !sysconf(_SC_PAGESIZE); }"""
    program, cores = built({"a.cpp": source}).program, os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with Runner(program) as runner:
            assert runner.run(Case(), LIMITS).facts.stdout == b"220"
    finally:
        os.sched_setaffinity(0, cores)


def test_a_crash_after_a_refused_write_is_told_as_that(tier):
    crashed = run({"a.c": WRITE_A_FILE["a.c"]})
    assert (crashed.crash.code, crashed.crash_detail.params) == ("crash.write_refused", {"file": "out.txt"})


def test_a_crash_after_an_allowed_write_is_not():
    source = '#include <stdio.h>\nint main() { fopen("/dev/stdout", "w"); return fgetc(fopen("absent", "r")); }'
    assert run({"a.c": source}).crash.code == "crash.sigsegv"


@pytest.mark.parametrize(
    ("version", "told"), [("3.11.2", False), ("3.12.1", True), ("3.13.0", True), ("3.14.0", False)]
)
def test_the_report_names_the_depth_at_which_some_pythons_stop_memoised_recursion(monkeypatch, version, told):
    source = "import functools, sys\nsys.setrecursionlimit(99)\n@functools.cache\ndef f(n): return f(n + 1)\nf(0)"
    monkeypatch.setattr(python, "_toolchain", lambda: Toolchain(None, f"python {version}"))
    assert (run({"a.py": source}).crash.code == "crash.memoised_recursion") == told


@pytest.mark.parametrize("name", WRITE_A_FILE)
def test_each_language_writes_a_file_under_a_quota(name):
    with Runner(built({name: WRITE_A_FILE[name]}).program, Policy(quota=Quota())) as runner:
        facts = runner.run(Case((), b""), LIMITS).facts
        assert runner.collect(lambda _: True) == {"out.txt": b"7"}, facts


@pytest.mark.parametrize(
    ("quota", "code"), [(Quota(files=0), "too_many_files"), (Quota(file_bytes=0), "file_too_large")]
)
def test_a_passed_quota_is_an_output_limit(quota, code):
    with Runner(built({"a.py": WRITE_A_FILE["a.py"]}).program, Policy(quota=quota)) as runner:
        failure = failure_of(runner.run(Case((), b""), LIMITS))
    assert (failure.verdict, failure.message.code) == (Verdict.OUTPUT_LIMIT, f"sandbox.{code}")
