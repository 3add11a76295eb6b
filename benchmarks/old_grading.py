"""`labjudge grade` against the same command of release 1.0.0."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.one_grade import SOLUTIONS
from benchmarks.per_test import PROGRAM, counting_problem
from benchmarks.releases import THIS_CHECKOUT, Release, first_release
from benchmarks.rows import Row
from benchmarks.timing import medians

JAVA_TARGET = 0.6
_MAKE_JAVAS_ACCELERATORS = """
from labjudge.languages import accelerators, registry, self_test
with accelerators.eagerly():
    self_test.self_test(registry.LANGUAGES["java"])
"""


def measure(rounds: int = 5) -> list[Row]:
    with first_release() as old, tempfile.TemporaryDirectory() as scratch:
        for release in (THIS_CHECKOUT, old):
            release.python("-c", _MAKE_JAVAS_ACCELERATORS)
        timed, folder = partial(_timed, old, rounds), Path(scratch)
        (folder / "next.c").write_text(PROGRAM)
        one, many = (timed(counting_problem(folder, tests), folder / "next.c") for tests in (1, 501))
        each = [(more - fewer) / 500 for more, fewer in zip(many, one, strict=True)]
        right = timed("samotnik", SOLUTIONS / "accepted/beginner.pas")
        wrong = timed("samotnik", SOLUTIONS / "wrong_answer/never-from-the-left.pas", status=1)
        java = timed("samotnik", SOLUTIONS / "accepted/Beginner.java")
    return [
        _row("`grade`, a trivial C program and one test", *one),
        _row("One more test", *each),
        _row("`grade samotnik`, a correct Pascal program", *right),
        _row("The same for a wrong one, with its explanation (1.0.0 had no line to change)", *wrong),
        _row("The same for a correct Java program", *java, target=JAVA_TARGET),
    ]


def _timed(old: Release, rounds: int, problem: str | Path, source: Path, status: int = 0) -> list[float]:
    words = ("-m", "labjudge", "grade", problem, source)
    return medians(*(partial(each.python, *words, status=status) for each in (THIS_CHECKOUT, old)), rounds=rounds)


def _row(work: str, now: float, then: float, target: float | None = None) -> Row:
    measured, baseline = (f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms" for seconds in (now, then))
    judged = (f"at most {target}×", now <= target * then) if target else ()
    return Row(work, measured, f"{baseline} in release 1.0.0", f"{now / then:.2f}×", *judged)
