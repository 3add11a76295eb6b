"""An automated grader for programming labs.

The names here are for programs and plug-ins; every module is private. Each is imported when it is first used, as
every command imports this file.
"""

from typing import Any

__version__ = "1.1.0"

_HOMES = {
    "checkers.checker": ("Check", "Checker"),
    "domain.cases": ("Case",),
    "domain.errors": ("JudgeFailure", "LabjudgeError", "Refusal"),
    "domain.figures": ("Figure", "Shape"),
    "domain.messages": ("Message", "verbatim"),
    "domain.reports": ("Counterexample", "Diagnosis", "Evidence", "Explanation", "GroupResult", "Report", "TestResult"),
    "domain.verdicts": ("Verdict",),
    "domain.views": (
        "CounterexampleView",
        "DiagnosisView",
        "EvidenceView",
        "Feedback",
        "FigureView",
        "GroupView",
        "ReportView",
        "TestView",
        "view",
    ),
    "judge.explaining": ("explain",),
    "judge.grading": ("grade",),
    "languages.source": ("Source",),
    "languages.uploads": ("read_path", "read_upload"),
    "problems.loading": ("open_problem",),
    "problems.problem": ("Problem",),
    "puzzles.puzzle": ("Observation", "Puzzle", "PuzzleKind", "first_failure"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    from importlib import import_module

    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
