"""Grades one of a problem's own solutions, and compares the report with what is declared of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from labjudge.domain.errors import Refusal
from labjudge.domain.limits import KIB
from labjudge.domain.messages import Message, say
from labjudge.domain.reports import Report
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.format_errors import as_wrong_answer
from labjudge.judge.grading import grade
from labjudge.languages.source import Source
from labjudge.problems.problem import Demand, Problem, Solution, Test
from labjudge.problems.tasks.task import Task

HEADROOM = 3
"""An accepted solution may use a third of each limit, so that a busy day does not change a verdict."""
_TIMINGS = 3


@dataclass(frozen=True, slots=True)
class VerifiedSolution:
    name: str
    ok: bool
    verdict: Verdict
    """`not_run` for a solution in a language that labjudge lacks."""
    score: float | None = None
    diagnosis: str | None = None
    cpu_ms: int = 0
    """On its slowest test."""


def verify_solution(problem: Problem, solution: Solution) -> tuple[VerifiedSolution, list[Message], list[Message]]:
    """Also gives the findings that refuse the problem, and the notes that do not."""
    try:
        source = solution.source()
    except Refusal as refusal:
        skipped = [say("verify.skipped", name=solution.name, reason=refusal.message)]
        harmless = problem.imported or refusal.message.code == "problems.missing_language"
        verified = VerifiedSolution(solution.name, harmless, Verdict.NOT_RUN)
        return (verified, [], skipped) if harmless else (verified, skipped, [])
    if problem.with_settings and not solution.settings.items() <= problem.settings.items():
        problem = problem.with_settings({**problem.settings, **solution.settings})
    report = grade(problem, source)
    if Verdict.FORMAT_ERROR not in solution.verdicts:
        report = as_wrong_answer(report)
    findings, notes, diagnosis = (
        list(_wrong_verdict(solution, _with_authors_log(report, problem, source))),
        list[Message](),
        None,
    )
    if not findings:
        for demand in solution.demands:
            findings += _unmet(solution.name, demand, report)
            # Contest judges stop at the first failure, so their packages are not checked for what comes after it.
            (notes if demand.tests is None else findings).extend(_forbidden(solution.name, demand, report))
        if solution.score and not solution.score[0] <= (report.score or 0) <= solution.score[1]:
            findings.append(_wrong_score(solution.name, *solution.score, report.score or 0))
        if report.verdict is Verdict.ACCEPTED and not problem.imported:
            findings += _near_a_limit(problem, solution.name, source, report)
    if not findings and solution.diagnosis:
        explanation = explain(problem, source, report)
        diagnosis = explanation.diagnosis.code if explanation.diagnosis else None
        if explanation.failure:
            findings.append(say("verify.judge_error", name=solution.name, reason=explanation.failure))
        elif diagnosis != solution.diagnosis:
            got = diagnosis or say("verify.no_diagnosis")
            findings.append(say("verify.wrong_diagnosis", name=solution.name, expected=solution.diagnosis, actual=got))
    slowest = max((test.cpu_ms for test in report.tests), default=0)
    return (
        VerifiedSolution(solution.name, not findings, report.verdict, report.score, diagnosis, slowest),
        findings,
        notes,
    )


def _with_authors_log(report: Report, problem: Problem, source: Source) -> Report:
    """The mistake may be in the author's own hidden files, which a report says nothing of."""
    recipe = problem.task.recipe_for(source)
    if report.verdict is not Verdict.COMPILE_ERROR or not recipe.hidden:
        return report
    return replace(report, compile_log=problem.task.build(source).authors_log or report.compile_log)


def _wrong_verdict(solution: Solution, report: Report) -> Iterator[Message]:
    if report.verdict is Verdict.JUDGE_ERROR:
        yield say("verify.judge_error", name=solution.name, reason=report.failure or "")
    elif report.verdict not in solution.verdicts and not _stopped_too_soon(solution, report):
        detail: Message | str = report.compile_log[:1000] if report.verdict is Verdict.COMPILE_ERROR else ""
        if failed := report.first_failure:
            quoted = failed.evidence.detail if failed.evidence else None
            detail = say(
                "verify.first_failure",
                test=failed.name,
                message=failed.message or "",
                detail=quoted or failed.staff_note or "",
            )
        expected = _names(solution.demands[0].required if solution.demands else ()) or _names(solution.verdicts)
        yield say(
            "verify.wrong_verdict", name=solution.name, expected=expected, actual=str(report.verdict), detail=detail
        )


def _stopped_too_soon(solution: Solution, report: Report) -> bool:
    """A package's wrong solution ran out of time first, as it may on a slower judge, so its answer there is unknown."""
    must_be_wrong = any(Verdict.WRONG_ANSWER in demand.required for demand in solution.demands)
    return must_be_wrong and report.verdict is Verdict.TIME_LIMIT


def _unmet(name: str, demand: Demand, report: Report) -> Iterator[Message]:
    verdicts = {test.verdict for test in report.tests if demand.tests is None or test.name in demand.tests}
    # A test that was left out after an exceeded limit might have shown it.
    unknown = Verdict.NOT_RUN in verdicts and (demand.tests is not None or Verdict.OUTPUT_LIMIT in verdicts)
    unknown |= Verdict.TIME_LIMIT in verdicts and Verdict.WRONG_ANSWER in demand.required
    if demand.required and verdicts.isdisjoint(demand.required) and not unknown:
        yield say(
            "verify.never_gets", name=name, expected=_names(demand.required), actual=_names(tuple(sorted(verdicts)))
        )


def _forbidden(name: str, demand: Demand, report: Report) -> Iterator[Message]:
    for test in report.tests if demand.permitted else ():
        if test.verdict not in (*demand.permitted, Verdict.NOT_RUN) and (
            demand.tests is None or test.name in demand.tests
        ):
            yield say("verify.also_gets", name=name, actual=str(test.verdict), test=test.name)
            return


def _names(verdicts: tuple[Verdict, ...]) -> str:
    return " / ".join(verdicts)


def _wrong_score(name: str, least: float, most: float, score: float) -> Message:
    if least == most:
        return say("verify.wrong_score", name=name, expected=least, actual=score)
    return say("verify.score_out_of_range", name=name, least=least, most=most, actual=score)


def _near_a_limit(problem: Problem, name: str, source: Source, report: Report) -> Iterator[Message]:
    for test, result in zip(problem.tests, report.tests, strict=True):
        allowed = source.language.allowance(test.limits).cpu_ms
        if result.memory_kib * KIB * HEADROOM > test.limits.memory_bytes:
            used = result.memory_kib * KIB
            yield say("verify.memory_near_limit", name=name, test=test.name, used=used, limit=test.limits.memory_bytes)
            return
        if result.cpu_ms * HEADROOM <= allowed:
            continue
        best = _best_time(problem.task, source, test, allowed)
        if best * HEADROOM > allowed:
            yield say("verify.time_near_limit", name=name, test=test.name, used=best / 1000, limit=allowed / 1000)
            return


def _best_time(task: Task, source: Source, test: Test, allowed: int) -> int:
    """A busy machine only ever adds time, so the best of a few runs is the solution's own."""
    times = [allowed]
    if program := task.cached_build(source).program:
        with task.runner(program) as runner:
            while len(times) <= _TIMINGS and min(times) * HEADROOM > allowed:
                times.append(task.run(runner, test.case(), test.limits).run.facts.cpu_ms)
    return min(times)
