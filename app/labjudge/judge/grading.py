"""A source and a problem make a report."""

from dataclasses import replace

from labjudge.domain.reports import Report
from labjudge.domain.verdicts import Verdict
from labjudge.judge.faults import describe
from labjudge.judge.running_tests import Progress, TestRun
from labjudge.judge.schedule import not_run
from labjudge.judge.score import score
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem


def grade(
    problem: Problem, source: Source, *, cores: int = 1, progress: Progress | None = None, samples_only: bool = False
) -> Report:
    """The judge's own failure is not raised: it is the verdict `judge_error`, with no score.

    A trial on the samples alone has no score either. `progress` is told how many tests of how many are settled.
    """
    tests = [test for test in problem.tests if test.sample or not samples_only]
    report = Report(problem.name, problem.digest, source.language.name, Verdict.JUDGE_ERROR, None, problem.max_score)
    try:
        build = problem.task.build(source)
        report = replace(report, compiler=build.compiler, compile_log=build.log, remarks=build.notes)
        report = replace(report, tests=tuple(map(not_run, tests)))
        verdict = Verdict.COMPILE_ERROR
        if build.program:
            run = TestRun(problem, tests, build.program, progress)
            results = run.run(cores)
            report = replace(report, tests=results, samples_alone=run.samples_alone(results))
            if broken := [result for result in report.tests if result.verdict is Verdict.JUDGE_ERROR]:
                return replace(report, failure=broken[0].staff_note)
            report = replace(report, remarks=(*build.notes, *run.remarks()))
            verdict = report.first_failure.verdict if report.first_failure else Verdict.ACCEPTED
        total, groups = (None, ()) if samples_only else score(problem, report.tests)
    except Exception as fault:
        return replace(report, failure=describe(fault))
    finally:
        problem.close()
    report = replace(report, verdict=verdict, score=total, groups=groups)
    if report.needs_explanation:
        problem.task.keep(source, build)
    return report
