"""Why a program failed: a diagnosis, and the smallest input that shows it."""

from collections.abc import Sequence
from dataclasses import replace

from labjudge.domain.reports import Diagnosis, Explanation, Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.hints import matching_hint
from labjudge.judge.explanation.search import Search
from labjudge.judge.faults import describe
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem, Test
from labjudge.puzzles.puzzle import Observation


def explain(problem: Problem, source: Source, report: Report) -> Explanation:
    """`report` is of this source on this problem. If the judge fails, what was found until then is kept."""
    explanation = Explanation()
    if not report.needs_explanation:
        return explanation
    tests = {test.name: test for test in problem.tests}
    try:
        results = [(tests[result.name], result) for result in report.tests if result.verdict is not Verdict.NOT_RUN]
        explanation = Explanation(_diagnose(problem, results))
        if program := problem.task.kept_or_built(source).program:
            with problem.task.runner(program) as runner:
                search = Search(problem, runner, [test for test, result in results if result.verdict.is_explicable])
                explanation = replace(explanation, counterexample=search.smallest())
    except Exception as fault:
        return replace(explanation, failure=describe(fault))
    finally:
        problem.close()
    return explanation


def _diagnose(problem: Problem, results: Sequence[tuple[Test, TestResult]]) -> Diagnosis | None:
    if problem.puzzle:
        found = problem.puzzle.diagnose([Observation(test.case(), result) for test, result in results])
        return found or matching_hint(problem, results)
    return matching_hint(problem, results) or _slip([result for _, result in results])


def _slip(results: Sequence[TestResult]) -> Diagnosis | None:
    """What a checker read off one output, if it read the same off every output that it refused."""
    refused = [result for result in results if result.verdict.ran_to_its_end and result.verdict is not Verdict.ACCEPTED]
    if len({result.slip for result in refused}) == 1 and refused[0].slip and refused[0].message:
        return Diagnosis(refused[0].slip, refused[0].message, refused[0].name)
    return None
