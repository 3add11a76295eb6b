"""What is left of a report while its results are withheld."""

from labjudge.domain.reports import Report, TestResult
from labjudge.domain.verdicts import Verdict


def of_samples(report: Report) -> Report:
    """Nothing in it depends on a secret test. It is built anew, so a field that is not named here is left out.

    The samples run first, so no secret test decides which of them run.
    """
    samples = report.samples_alone or tuple(test for test in report.tests if test.sample)
    return Report(
        problem=report.problem,
        problem_digest=report.problem_digest,
        language=report.language,
        verdict=_verdict(report, samples),
        score=None,
        max_score=report.max_score,
        compiler=report.compiler,
        compile_log=report.compile_log,
        tests=samples,
        # Once tests have run, a puzzle adds remarks on all that passed.
        remarks=report.remarks if report.verdict is Verdict.COMPILE_ERROR else (),
    )


def _verdict(report: Report, samples: tuple[TestResult, ...]) -> Verdict:
    reached_secrets = any(test.verdict is not Verdict.NOT_RUN for test in report.tests if not test.sample)
    if report.verdict in (Verdict.COMPILE_ERROR, Verdict.JUDGE_ERROR) and not reached_secrets:
        return report.verdict
    return next((test.verdict for test in samples if test.verdict.is_failure), Verdict.ACCEPTED)
