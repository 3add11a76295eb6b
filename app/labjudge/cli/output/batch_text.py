"""The results of `grade-all` for a terminal, a spreadsheet and a CI system."""

from collections import Counter

from labjudge.cli.output.junit import JunitCase, junit_xml
from labjudge.domain.messages import Lang, say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.services.batch.results import Result, Results
from labjudge.services.scores.spreadsheets import Cell, as_csv

_LONGEST_REMARK = 160


def summary(results: Results, lang: Lang) -> str:
    rows = [
        (each.student, _grade(each.verdict, each.score, lang), _change(each, lang) or _shortened(each.message))
        for each in results.students
    ]
    rows += [(student, "", say("batch.missing").render(lang)) for student in results.missing]
    names, grades = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = [f"{student:{names}}  {grade:{grades}}  {remark}".rstrip() for student, grade, remark in rows]
    counts = Counter(each.verdict for each in results.students)
    accepted, unreadable, errors = counts[Verdict.ACCEPTED], counts[None], counts[Verdict.JUDGE_ERROR]
    total = len(results.students)
    failed = total - accepted - unreadable - errors
    closing = [
        say("batch.summary", total=total, accepted=accepted, failed=failed, unreadable=unreadable, errors=errors)
    ]
    if results.compared:
        changed, missing, new = len(results.changed), len(results.missing), len(results.new)
        closing.append(say("batch.since_baseline", changed=changed, missing=missing, new=new))
    return printable("\n".join([*lines, "", *(message.render(lang) for message in closing)]))


def as_table(results: Results, lang: Lang) -> bytes:
    """The headings and verdicts are the JSON's words in either language, for scripts."""
    rows: list[list[Cell]] = [
        ["student", "verdict", "score", "max_score", "language", "diagnosis", "message", "change"]
    ]
    for each in results.students:
        language = each.report.language if each.report else None
        diagnosis = each.report.diagnosis.code if each.report and each.report.diagnosis else None
        grade: list[Cell] = [each.student, each.verdict, each.score, results.max_score]
        rows.append([*grade, language, diagnosis, _one_line(each.message), _change(each, lang)])
    return as_csv(rows, lang)


def as_junit(results: Results, lang: Lang) -> bytes:
    """With a baseline, a failure is a grade that changed; without one, a program that is not accepted."""
    cases = []
    for each in results.students:
        failed = each.change is not None if results.compared else each.verdict is not Verdict.ACCEPTED
        cases.append(
            JunitCase(
                results.problem,
                each.student,
                each.seconds,
                "error" if each.verdict is Verdict.JUDGE_ERROR else "failure" if failed else "passed",
                _change(each, lang) or _grade(each.verdict, each.score, lang),
                each.message,
            )
        )
    gone = say("batch.missing").render(lang)
    cases += (JunitCase(results.problem, student, 0, "failure", gone) for student in results.missing)
    return junit_xml(results.problem, cases)


def _grade(verdict: Verdict | None, score: float | None, lang: Lang) -> str:
    label = verdict.label if verdict else say("batch.unreadable")
    return (label if score is None else say("batch.grade", verdict=label, score=float(score))).render(lang)


def _change(result: Result, lang: Lang) -> str:
    if not (change := result.change):
        return ""
    old, new = _grade(change.old_verdict, change.old_score, lang), _grade(result.verdict, result.score, lang)
    told = say("batch.changed", old=old, new=new)
    if change.first_test:
        told = say("batch.first_test", change=told, test=change.first_test)
    return (told if change.same_source else say("batch.other_source", change=told)).render(lang)


def _shortened(message: str) -> str:
    line = _one_line(message)
    return line if len(line) <= _LONGEST_REMARK else f"{line[: _LONGEST_REMARK - 1]}…"


def _one_line(message: str) -> str:
    """Spaces stay, as they may be all that tells two quotations apart."""
    return " ".join(message.splitlines())
