"""Why a program failed: a diagnosis, findings in its source, and the smallest input that shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from labjudge.domain.reports import Counterexample, Diagnosis, Explanation, Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.attempts import Attempts, EndlessAttempts
from labjudge.judge.explanation.checked import misbehaving_lines
from labjudge.judge.explanation.edits.findings import lines_to_change
from labjudge.judge.explanation.exceptions import uncaught_exception
from labjudge.judge.explanation.hints import matching_hint
from labjudge.judge.explanation.loops import endless_loop
from labjudge.judge.explanation.lost_output import lost_output
from labjudge.judge.explanation.search import Search
from labjudge.judge.explanation.slips.patterns import pattern_in
from labjudge.judge.explanation.slips.rerunning import suite_of
from labjudge.judge.explanation.slips.rules import named_slips, slips_in
from labjudge.judge.faults import describe
from labjudge.judge.format_errors import revised_example, was_revised
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem, Test
from labjudge.puzzles.puzzle import Observation
from labjudge.sandbox.deadline import at_most

# For all steps together. Each also has a budget of its own, counted in runs, which nearly always ends it first.
MAX_SECONDS = 120

Results = Sequence[tuple[Test, TestResult]]


def explain(problem: Problem, source: Source, report: Report, *, line_to_change: bool = False) -> Explanation:
    """`report` is of this source on this problem. If time runs out or the judge fails, what was found is kept.

    With `line_to_change` it also searches for small edits that make the program right, which takes seconds.
    """
    explanation = Explanation()
    if not report.needs_explanation:
        return explanation
    try:
        with at_most(MAX_SECONDS):
            for fuller in _step_by_step(problem, source, report, line_to_change):
                explanation = fuller
    except Exception as fault:
        return replace(explanation, failure=describe(fault))
    finally:
        problem.close()
    return explanation


def _step_by_step(problem: Problem, source: Source, report: Report, line_to_change: bool) -> Iterator[Explanation]:
    """The explanation after each step, the cheapest step first."""
    tests = {test.name: test for test in problem.tests}
    results = [(tests[result.name], result) for result in report.tests if result.verdict is not Verdict.NOT_RUN]
    exception = uncaught_exception(report.tests)
    yield (found := Explanation(findings=(exception,) if exception else ()))
    yield (found := replace(found, diagnosis=_diagnose(problem, results)))

    program = problem.task.kept_or_built(source).program
    if not program:
        return
    with problem.task.runner(program) as runner:
        suite = None if found.diagnosis else suite_of(problem, runner, results)
        if suite:
            yield (found := replace(found, diagnosis=slips_in(suite)))
        # A pattern only points the way, and a puzzle has words of its own for what is missing or extra.
        cause_is_named = found.diagnosis is not None
        if suite and not cause_is_named and not problem.puzzle:
            yield (found := replace(found, diagnosis=pattern_in(suite)))
        yield (found := _with_counterexample(found, problem, runner, results))

    misbehaving = misbehaving_lines(problem, source, results, found.counterexample)
    yield (found := replace(found, findings=misbehaving or found.findings))
    explained = cause_is_named or bool(found.findings)
    # A loop often fails to end because of a line that misbehaves, which is then the better thing to say.
    if not found.findings and (loop := endless_loop(problem.task, source, results, found.counterexample)):
        yield (found := replace(found, findings=(loop,)))
    if line_to_change and not any(map(_was_asleep, report.tests)):
        yield replace(found, findings=found.findings + lines_to_change(problem, source, report, explained=explained))


def _was_asleep(result: TestResult) -> bool:
    """Each run of such a program takes over a second, however small its input, so no search can afford them."""
    return result.message is not None and result.message.code == "judge.wall"


def _with_counterexample(explanation: Explanation, problem: Problem, runner: Runner, results: Results) -> Explanation:
    """It is shown under the diagnosis, so it must show the same slip as the test that the diagnosis was read off."""
    diagnosis = explanation.diagnosis
    read_off = next((result for _, result in results if diagnosis and result.name == diagnosis.test), None)
    slip = read_off.slip if read_off else None
    failed = [test for test, result in results if result.verdict.is_explicable and slip in (None, result.slip)]
    if not failed:
        stopped = [test for test, result in results if result.verdict.exceeded_a_limit and not _was_asleep(result)]
        example = Search(problem, EndlessAttempts(problem, runner), stopped).smallest() if stopped else None
        return replace(explanation, counterexample=example)
    example = Search(problem, Attempts(problem, runner, slip), failed).smallest()
    if example and was_revised(results[0][1]):
        example = revised_example(problem.task, failed[0].checker, example)
    if example and diagnosis and read_off and slip:
        diagnosis = _told_of(example, diagnosis, read_off)
    return replace(explanation, diagnosis=diagnosis, counterexample=example)


def _told_of(example: Counterexample, diagnosis: Diagnosis, read_off: TestResult) -> Diagnosis:
    """Where it quotes the checker on that test, as in "Move 5 …", it comes to quote it on the counterexample."""
    params = diagnosis.message.params
    quoting = {name: example.message for name, value in params.items() if value == read_off.message}
    if not quoting:
        return diagnosis
    return Diagnosis(diagnosis.code, replace(diagnosis.message, params=params | quoting))


def _diagnose(problem: Problem, results: Results) -> Diagnosis | None:
    if not any(result.verdict.is_explicable for _, result in results):
        return None
    if lost := lost_output([result for _, result in results]):
        return lost
    if problem.puzzle:
        found = problem.puzzle.diagnose([Observation(test.case(), result) for test, result in results])
        return found or matching_hint(problem, results)
    return matching_hint(problem, results) or _slip([result for _, result in results])


def _slip(results: Sequence[TestResult]) -> Diagnosis | None:
    """What a checker read off one output, if it read the same off every output that it refused."""
    if was_revised(results[0]):
        return named_slips("extra_text", ["extra_text"])
    refused = [result for result in results if result.verdict.ran_to_its_end and result.verdict is not Verdict.ACCEPTED]
    if len({result.slip for result in refused}) == 1 and refused[0].slip and refused[0].message:
        return Diagnosis(refused[0].slip, refused[0].message, refused[0].name)
    return None
