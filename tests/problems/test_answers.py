import marshal
from concurrent.futures import ThreadPoolExecutor

import pytest

from labjudge.domain import cache
from labjudge.domain.cases import Case
from labjudge.domain.verdicts import Verdict
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import ADDS, CRASHES, graded

REFERENCE = "reference/accepted/adds.py"
NEVER_THE_SAME = "import os\nprint(os.urandom(8).hex())\n"


def test_answer_files_are_enough_without_a_reference(write_problem):
    files = {REFERENCE: None, "secret/small/1.ans": "9", "secret/large/1.out": "900"}
    problem = open_problem(write_problem(files=files))
    assert (problem.answers.has_reference, graded(problem, ADDS).verdict) == (False, Verdict.ACCEPTED)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"sample/1.ans": "4\n"}, "sample/1.ans disagrees with what the reference reference/accepted/adds.py prints"),
        ({REFERENCE: CRASHES}, "adds.py failed on the test sample/1"),
        ({REFERENCE: "def (\n"}, "adds.py does not compile"),
        ({REFERENCE: ""}, "adds.py cannot be used"),
    ],
)
def test_a_broken_reference_or_answer_is_a_judge_error(write_problem, files, said):
    report = graded(open_problem(write_problem(files=files)), ADDS)
    assert (report.verdict, report.score) == (Verdict.JUDGE_ERROR, None)
    assert said in str(report.failure)


def test_an_answer_is_computed_once_for_each_solver_input_arguments_and_files(write_problem, own_cache):
    cases = [Case(), Case(("a",)), Case(stdin=b"a"), Case(files=(("a", b""),)), Case(files=(("a", b"a"),))]

    def answers(solver):
        problem = open_problem(write_problem(files={REFERENCE: solver}))
        found = [problem.answers.solve(case) for case in cases]
        problem.close()
        return found

    first = answers(NEVER_THE_SAME)
    assert answers(NEVER_THE_SAME) == first
    assert len({*first, *answers(NEVER_THE_SAME + "\n")}) == 2 * len(cases)


def test_a_damaged_cache_entry_is_computed_again(write_problem, own_cache):
    problem = open_problem(write_problem())
    assert problem.answers.solve(Case(stdin=b"400 500")).stdout == b"900\n"
    [entry] = own_cache.glob("answers/*/*")
    for damage in (entry.read_bytes()[:-2], entry.read_bytes().replace(b"900\n", b"901\n"), b""):
        entry.write_bytes(damage)
        assert problem.answers.solve(Case(stdin=b"400 500")).stdout == b"900\n"
    problem.close()


def test_one_thread_may_close_a_problem_while_others_use_it(write_problem, own_cache):
    problem = open_problem(write_problem())

    def solve(number):
        answer = problem.answers.solve(Case(stdin=b"%d 1" % number))
        if number % 3 == 0:
            problem.close()
        return int(answer.stdout)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, range(16))) == list(range(1, 17))
    problem.close()


def test_a_test_file_that_has_gone_is_a_judge_error(write_problem):
    folder = write_problem()
    problem = open_problem(folder)
    (folder / "secret/large/1.in").unlink()
    assert "secret/large/1.in could not be read" in str(graded(problem, ADDS).failure)


def test_a_cached_answer_in_another_format_is_computed_again(write_problem, own_cache):
    problem = open_problem(write_problem())
    right = problem.answers.to(problem.tests[0])
    (entry,) = own_cache.glob("answers/*/*")
    for other in (b"7\n", marshal.dumps(b"7\n"), marshal.dumps((b"7\n", ())), marshal.dumps((b"7\n",) * 9)):
        cache.store(entry, other)
        assert problem.answers.to(problem.tests[0]) == right
        assert cache.load(entry) != other
