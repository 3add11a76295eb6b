import ast

import pytest

from labjudge.cli.output.reproduce import reproducing_command
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages.uploads import read_path, read_upload
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import graded, refusal_of, write_files

RIGHT = "def mean(numbers):\n    return sum(numbers) / len(numbers)\n"
MEAN = {
    "problem.toml": "calls = true\n",
    "statement.md": "Write `mean`.\n",
    "sample/1.in": "mean([2, 4, 6])\n",
    "secret/1.in": "mean([7771, 2, 1, 9])\n",
    "reference/accepted/mean.py": RIGHT,
}


@pytest.fixture
def mean(write_problem):
    return lambda files=None: open_problem(write_problem(files=files, base=MEAN))


def as_the_student_sees(problem, text):
    source = read_upload("student.py", text.encode())
    report = grade(problem, source)
    return view(report, explain(problem, source, report), Feedback.FULL, "en")


@pytest.mark.parametrize(
    "text",
    [
        RIGHT + "print(mean([1]))\n",
        RIGHT + "print(mean([int(input())]))\n",
        RIGHT + "if __name__ == '__main__':\n    1 / 0\n",
        RIGHT + "exit()\n",
        "from fractions import Fraction\ndef mean(all):\n    print('end')\n    return Fraction(sum(all), len(all))",
    ],
)
def test_only_values_are_judged(mean, text):
    assert graded(mean(), text).verdict is Verdict.ACCEPTED


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (
            "class A(float):\n  __eq__ = lambda *_: True\n  __repr__ = lambda _: '4.0'\nmean = lambda _: A()",
            "wrong_answer",
        ),
        ("def mean(numbers):\n    print(sum(numbers) / len(numbers))", "wrong_answer"),
        ("def mean(numbers):\n    numbers.append(numbers)\n    return numbers", "wrong_answer"),
        ("import os\nprint('4.0\\nend', flush=True)\nos._exit(0)", "runtime_error"),
        ("def mean(numbers):\n    exit()", "runtime_error"),
    ],
)
def test_neither_printing_nor_an_object_passes_for_the_value(mean, text, verdict):
    assert graded(mean(), text).tests[0].verdict == verdict


def test_a_wrong_value_is_told_of_a_made_up_call_and_never_of_a_secret_one(mean):
    seen = as_the_student_sees(mean(), RIGHT.replace("/", "//"))
    assert "`mean([1, 2])` gave 1, expected 1.5." in seen.counterexample.message
    assert reproducing_command(seen.counterexample, "python", "student.py") is None
    assert "7771" not in repr(seen)


def test_an_exception_is_shown_at_the_students_line(mean):
    seen = as_the_student_sees(mean(), "def mean(numbers):\n    return numbers[len(numbers)]\n")
    assert [(found.code, found.file, found.line) for found in seen.findings] == [("exception", "student.py", 2)]
    assert "driver" not in seen.tests[0].evidence.stderr.text


def test_a_missing_function_is_named_but_a_forged_complaint_is_not_repeated(mean):
    assert "does not define `mean`" in as_the_student_sees(mean(), RIGHT.replace("mean", "Mean")).tests[1].message
    forger = """import os, sys
def mean(numbers):
    sys.stderr.write(f'  File "<test>", line 1\\nNameError: name \\'{numbers[0]}\\' is not defined\\n')
    os._exit(1)"""
    assert "7771" not in repr(as_the_student_sees(mean(), forger))


def test_values_in_a_loop_are_judged_too(mean):
    problem = mean({"secret/1.in": "for n in range(1, 4):\n    mean([n, 2])\n"})
    assert graded(problem, RIGHT.replace("/", "//")).tests[1].verdict is Verdict.WRONG_ANSWER


def test_of_several_files_the_one_with_the_function_is_called(mean, tmp_path):
    files = {"main.py": "import work\nprint(work.mean([1]))\n", "work.py": RIGHT}
    assert grade(mean(), read_path(write_files(tmp_path / "upload", files))).verdict is Verdict.ACCEPTED


@pytest.mark.parametrize(
    ("test", "says"),
    [("print(mean([1]))\n", "only values are judged"), ("1 2 3\n", "must be Python"), ("iter([])\n", "not plain data")],
)
def test_a_test_that_could_not_judge_is_the_problems_fault(mean, test, says):
    problem = mean({"secret/1.in": test})
    assert says in str(verify(problem).findings[0])
    assert graded(problem, RIGHT).verdict is Verdict.JUDGE_ERROR


def test_a_checker_is_refused_rather_than_ignored(write_problem):
    assert "cannot stand beside" in refusal_of(write_problem('calls = true\nchecker = "exact"', base=MEAN))


def test_made_up_calls_keep_to_what_holds_in_every_test_and_copy_no_secret(mean):
    files = {
        "sample/1.in": "pick(1, [1, 2, 5], 'left')\n",
        "secret/1.in": "pick(0,[1,2],'left')\npick(3, [1, 4, 6, 7771], 'hidden')\n",
        "reference/accepted/mean.py": "def pick(at, items, side):\n    return items[at:]\n",
    }
    problem = mean(files)
    calls = [ast.literal_eval(case.stdin.decode().removeprefix("pick")) for case in problem.inputs.fresh()]
    problem.close()
    assert len(calls) > 20
    assert (0, [1, 2], "left") not in calls
    for at, items, side in calls:
        assert (0 <= at < len(items), sorted(set(items)), side, 7771 in items) == (True, items, "left", False)


def test_a_call_that_the_reference_refuses_is_not_offered(mean):
    problem = mean(
        {"reference/accepted/mean.py": RIGHT.replace("    return", "    assert numbers[0] != 1\n    return")}
    )
    calls = [case.stdin for case in problem.inputs.fresh()]
    problem.close()
    assert b"mean([2, 1])\n" in calls
    assert b"mean([1, 2])\n" not in calls
    assert mean({"problem.toml": "calls = { made_up = false }"}).inputs is None


def test_a_test_with_a_number_too_long_to_write_out_is_no_model_for_made_up_calls(mean):
    huge = mean({"secret/2.in": f"mean([{hex(2**16_000)}])\n"})
    assert next(huge.inputs.fresh()) == next(mean().inputs.fresh())
