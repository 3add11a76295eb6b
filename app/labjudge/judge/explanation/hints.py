"""A TA's hint for a wrong solution, given to a program that prints what that solution prints."""

from collections.abc import Sequence

from labjudge.domain.reports import Diagnosis, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.format_errors import as_checked
from labjudge.problems.problem import Problem, Solution, Test


def matching_hint(problem: Problem, results: Sequence[tuple[Test, TestResult]]) -> Diagnosis | None:
    """Tests that exceeded a limit are left aside: a program may make the same mistake more slowly."""
    compared = [(test, result) for test, result in results if not result.verdict.exceeded_a_limit]
    # Two programs that crash on every test may do so for quite different reasons.
    if not any(result.verdict.ran_to_its_end for _, result in compared):
        return None
    compared.sort(key=lambda pair: pair[1].verdict is Verdict.ACCEPTED)  # where a mismatch is likeliest
    for solution in problem.solutions:
        if solution.hint and solution.diagnosis and _behaves_alike(problem, solution, compared):
            return Diagnosis(solution.diagnosis, solution.hint)
    return None


def _behaves_alike(problem: Problem, solution: Solution, results: Sequence[tuple[Test, TestResult]]) -> bool:
    program = problem.task.cached_build(solution.source()).program
    if not program:
        return False
    with problem.task.runner(program) as runner:
        for test, result in results:
            check = problem.task.judge(runner, test.case(), problem.answers.to(test), test.limits, test.checker).check
            if (check.verdict, check.digest) != (as_checked(result).verdict, result.digest):
                return False
    return True
