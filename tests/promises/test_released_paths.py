"""What a program or a plug-in written for 1.0.0 imports, and the list that later ones use."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import labjudge
from tests.fixtures.problem_folders import ADDS
from tests.promises.surface import PYTHON

TOP = Path(__file__).parents[2]
# Beside `PYTHON`: what its manual names, and what its examples and the protocol `Puzzle` cannot do without.
NEEDED = {
    "checkers.checker": "Checker",
    "domain.errors": "JudgeFailure LabjudgeError NotFound Refusal TooLarge",
    "domain.figures": "Shape",
    "domain.limits": "Limits",
    "domain.messages": "Lang Message",
    "domain.verdicts": "Verdict",
    "domain.views": "Feedback",
    "puzzles.puzzle": "Inputs Puzzle first_failure",
}
RELEASED_IMPORTS = """
from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Diagnosis
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.puzzles.puzzle import PuzzleKind, first_failure
"""
PLUG_IN = """
class Sums:
    def __init__(self, settings): pass
    def check(self, case, expected, actual):
        if expected.split() == actual.split():
            return Check(Verdict.ACCEPTED, actual.hex())
        return Check(Verdict.WRONG_ANSWER, actual.hex(), verbatim("Not the sum.", "To nie suma."))
    def validate(self, case):
        if len(case.stdin.split()) != 2:
            raise Refusal(verbatim("Two numbers, please."))
    def clean(self, stdin): return stdin
    def answer(self, case, printed): return printed
    def diagnose(self, observations):
        return first_failure(observations) and Diagnosis("no_sum", verbatim("Add them.", "Dodaj je."))
    def gives_away(self, shrunk, secret): return False
    def remarks(self, of_each_check): return ()
    def draw(self, case): return ()
    def fresh(self): return [Case((), b"0 9\\n")]
    def smaller(self, case): return ()
    def size(self, case): return (len(case.stdin),)

KIND = PuzzleKind(Sums, {})
"""
PROGRAM = """
import sys
for text in sys.argv[2:]:
    problem, source = open_problem(sys.argv[1]), read_upload("a.py", text.encode())
    report = grade(problem, source)
    shown = view(report, explain(problem, source, report), Feedback.FULL, "pl")
    print(shown.verdict, shown.diagnosis and shown.diagnosis.message)
"""


def python(*arguments, cwd=TOP):
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(("module", "names"), [*PYTHON.items(), *NEEDED.items()])
def test_a_released_path_leads_to_the_same_thing_as_the_public_name(module, names):
    for name in names.split():
        released = getattr(importlib.import_module(f"labjudge.{module}"), name)
        assert name not in labjudge.__all__ or released is getattr(labjudge, name)


@pytest.mark.parametrize("imports", [RELEASED_IMPORTS, "from labjudge import *\n"], ids=["1.0.0", "public"])
def test_a_program_grades_with_an_installed_puzzle(tmp_path, write_problem, imports):
    (tmp_path / "sums.py").write_text(imports + PLUG_IN)
    (package := tmp_path / "sums-1.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: sums\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[labjudge.puzzles]\nsums = sums:KIND\n")
    printed = python("-c", imports + PROGRAM, write_problem('puzzle = "sums"'), ADDS, "print(-1)", cwd=tmp_path)
    assert printed.splitlines() == ["accepted None", "wrong_answer Dodaj je."]


def test_the_released_way_to_write_new_jigsaw_tests_still_starts():
    assert "--seed" in python("-m", "labjudge.puzzles.jigsaw.suite", "--help")


def test_the_manuals_example_runs_on_public_names_alone():
    (example,) = re.findall(r"(?s)```python\n(.*?)```", (TOP / "docs/python.md").read_text())
    assert "labjudge." not in example
    assert "DiagnosisView" in python("-c", example)


def test_the_manual_lists_every_public_name():
    assert set(labjudge.__all__) <= set(re.findall(r"`(\w+)", (TOP / "docs/python.md").read_text()))


def test_importing_the_package_imports_none_of_its_modules():
    assert "labjudge." not in python("-c", "import sys, labjudge; print(*sys.modules)")
    assert not hasattr(labjudge, "no_such_name")
