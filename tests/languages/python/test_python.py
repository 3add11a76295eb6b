import pytest

from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.sandbox.facts import Exceeded
from tests.fixtures.programs import built, printed, run, runs

PRINTING_SEVEN = {
    "main guard and exit": {"a.py": "if __name__ == '__main__':\n    print(7)\n    exit()\n"},
    "stale coding line": {"a.py": "# -*- coding: cp1250 -*-\nprint(len('zażółćx'))".encode("cp1250")},
    "deep recursion": {"a.py": "def f(n): return f(n - 1) if n else 7\nprint(f(50_000))"},
    "deep cached recursion": {
        "a.py": "import functools\n@functools.cache\ndef f(n): return f(n - 1) if n else 7\nprint(f(20_000))"
    },
    "thread with a big stack": {
        "a.py": "import threading\nthreading.stack_size(1 << 27)\nthreading.Thread(target=print, args=[7]).start()"
    },
    "windows console": {"a.py": "import os\nos.system('cls')\nprint(7)\nos.system('pause')"},
    "dataclass and pickle": {
        "a.py": "import dataclasses, pickle\n@dataclasses.dataclass\nclass P: x: 'int'\n"
        "print(pickle.loads(pickle.dumps(P(7))).x)"
    },
    "own file": {"a.py": "import os, sys\nprint(5 + os.path.isfile(__file__) + len(sys.argv))"},
    "own folder": {"a.py": "import os, sys\nprint(6 + os.path.isfile(os.path.join(sys.path[0], 'a.py')))"},
    "event loop": {"a.py": "import asyncio\nprint(asyncio.run(asyncio.sleep(0, 7)))"},
    "usual modules": {
        "a.py": "import argparse, copy, decimal, fileinput, random, re, typing, logging, datetime\nprint(7)"
    },
    "named like a module that it imports": {"copy.py": "from copy import deepcopy\nprint(deepcopy(7))"},
    "sibling module": {
        "z/zad.py": "import Board\nprint(Board.N)",
        "z/Board.PY": "N = 7\nif __name__ == '__main__': print(0)",
    },
    "module beside a nested main": {
        "src/zad.py": "from board import N\nprint(N)",
        "src/board.py": "N = 7",
        "x/y.py": "Y = 1",
    },
    "package": {"run.py": "from lab.board import N\nprint(N)", "lab/__init__.py": "", "lab/board.py": "N = 7"},
    "broken draft beside": {"zad.py": "print(7)", "old.py": "def f(:"},
    "tests beside": {"zad.py": "print(7)", "test_zad.py": "import zad\nassert zad"},
    "main that only assigns": {"zad.py": "from lib import show\n_ = show()", "lib.py": "def show(): print(7)"},
}


@pytest.mark.parametrize("files", PRINTING_SEVEN.values(), ids=PRINTING_SEVEN)
def test_python_runs_as_it_does_at_home(files):
    assert printed(files) == "7"


@pytest.mark.parametrize("text", ["x = 1\nprint 'a'", "if 1:\nx = 1", "x = 1\nreturn x"])
def test_a_syntax_error_is_a_compile_error_in_the_students_file(text):
    build = built({"-zad 1.py.txt": text})
    assert build.program is None
    assert 'File "-zad 1.py.txt", line 2' in build.log


def test_a_syntax_error_in_an_imported_module_is_a_compile_error_too():
    build = built({"a.py": "import b\nb.f()", "b.py": "def f(:"})
    assert build.program is None
    assert '"b.py", line 1' in build.log


def test_an_exception_shows_the_students_own_file_and_line_but_only_in_the_detail():
    crashed = run(
        {"zad.py": "import b\nb.f(input())", "b.py": "import json\ndef f(x):\n    json.loads(int(x))"}, stdin=b"secret"
    )
    assert "exit code 1" in str(crashed.crash)
    assert "secret" not in repr(crashed.crash)
    assert str(crashed.crash_detail).startswith("In b.py, line 3: ValueError: invalid literal")
    assert crashed.facts.stderr.startswith(b'Traceback (most recent call last):\n  File "zad.py", line 2')


def test_nothing_printed_changes_the_summary_of_a_crash():
    program = {"a.py": "import sys\nsys.stderr.write(input().replace('|', '\\n'))\nsys.exit(1)"}
    plain, forged = runs(program, Case(stdin=b"x"), Case(stdin=b'  File "a.py", line 77|KeyError: 3|'))
    assert plain.crash == forged.crash
    assert plain.crash_detail != forged.crash_detail


def test_endless_recursion_ends_in_recursion_error():
    crashed = run({"a.py": "def f(): f()\nf()"}, limits=Limits(cpu_ms=5000))
    assert "RecursionError" in str(crashed.crash_detail)


def test_waiting_for_enter_is_explained():
    assert "press Enter" in str(run({"a.py": "input()"}).crash_detail)


def test_memory_error_is_a_memory_limit():
    assert run({"a.py": "x = [0] * (1 << 61)"}).facts.exceeded is Exceeded.MEMORY


def test_the_order_of_a_set_is_the_same_in_every_run():
    first, second = runs({"a.py": "print(set('abcdefghijklmnop'))"}, Case(), Case())
    assert first.facts.stdout == second.facts.stdout != b""


def test_a_number_may_have_any_length():
    assert printed({"a.py": f"print(len(str(10 * {'1' * 5000})))"}) == "5001"


@pytest.mark.parametrize(
    ("head", "letter", "encoding"),
    [
        ("# coding: cp1251", "я", "cp1251"),
        ("#!/usr/bin/python\r\n# -*- coding: iso-8859-2 -*-", "š", "iso8859-2"),
        ("# coding: utf-8", "ą", "cp1250"),
        ("# coding: nonsense", "ą", "utf-8"),
        ("# coding: unicode_escape", "ą", "utf-8"),
        ("pass\n# coding: cp1251", "ą", "cp1250"),
    ],
)
def test_a_coding_line_wins_if_it_can_be_true(head, letter, encoding):
    assert printed({"a.py": f"{head}\nprint('{letter}')".encode(encoding)}) == letter
