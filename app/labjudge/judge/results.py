"""What a report keeps of one judged run."""

from dataclasses import replace

from labjudge.checkers.checker import Checker
from labjudge.checkers.marking import mark_differences
from labjudge.checkers.registry import built_in
from labjudge.domain.reports import Evidence, OutputFile, TestResult
from labjudge.domain.text import EXCERPT_BYTES, excerpt
from labjudge.problems.problem import Test
from labjudge.problems.tasks.task import JudgedRun
from labjudge.problems.tasks.writing import judges_stdout
from labjudge.puzzles.puzzle import Puzzle


def result_of(judged: JudgedRun, test: Test, evidence: Evidence | None) -> TestResult:
    facts, check = judged.execution.run.facts, judged.check
    return TestResult(
        name=test.name,
        verdict=check.verdict,
        sample=test.sample,
        cpu_ms=facts.cpu_ms,
        wall_ms=facts.wall_ms,
        memory_kib=facts.memory_kib,
        message=check.message,
        evidence=evidence,
        staff_note=check.staff_note,
        digest=check.digest,
        slip=check.slip,
        parts=check.parts,
        points=check.points,
    )


def evidence_of(judged: JudgedRun, puzzle: Puzzle | None, limit: int = EXCERPT_BYTES) -> Evidence:
    facts = judged.execution.run.facts
    drawn = [replace(figure, of_input=True) for figure in puzzle.draw(judged.case)] if puzzle else []
    expected, actual = excerpt(judged.expected.stdout, limit), excerpt(judged.execution.produced.stdout, limit)
    checker = built_in(judged.checker) if judged.check.verdict.ran_to_its_end else None
    session, dialogue = judged.execution.produced.session, judged.execution.produced.dialogue
    has_output = dialogue is None and getattr(judged.checker, "shows_output", True)
    prints = has_output and judges_stdout(judged.expected)
    return Evidence(
        args=judged.case.args,
        input=excerpt(judged.case.stdin, limit),
        expected=expected if prints else None,
        actual=actual if prints or (actual.size and has_output) else None,
        stderr=excerpt(facts.stderr, limit, size=facts.stderr_size) if facts.stderr else None,
        detail=judged.check.detail,
        figures=(*drawn, *judged.check.figures),
        marks=mark_differences(checker, expected, actual) if checker and prints else None,
        output_files=_output_files(judged, checker, limit),
        session=None if session is None else excerpt(session, limit),
        dialogue=None if dialogue is None else excerpt(dialogue, len(dialogue)),
    )


def _output_files(judged: JudgedRun, checker: Checker | None, limit: int) -> tuple[OutputFile, ...]:
    answers, written = (
        {name: excerpt(content, limit) for name, content in each.files}
        for each in (judged.expected, judged.execution.produced)
    )
    files = []
    for name in answers | written:
        expected, actual = answers.get(name), written.get(name)
        marks = mark_differences(checker, expected, actual) if checker and expected and actual else None
        files.append(OutputFile(name, expected, actual, marks))
    return tuple(files)
