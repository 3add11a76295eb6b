"""One measured figure beside its baseline from the same run."""

import importlib
import sys
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Row:
    work: str
    measured: str
    """With its unit."""
    baseline: str = ""
    result: str = ""
    """The ratio, difference or share that the target speaks of."""
    target: str = ""
    met: bool | None = None
    """None where there is no target."""


def report(benchmark: str) -> None:
    """Print the rows of NAME[.PART][=SIZE] in Markdown, and exit with 1 if one missed its target."""
    which, _, size = benchmark.partition("=")
    name, _, part = which.partition(".")
    measure = getattr(importlib.import_module(f"benchmarks.{name}"), f"measure_{part}" if part else "measure")
    rows: list[Row] = measure(int(size)) if size else measure()
    for row in rows:
        outcome = {True: "met", False: "missed", None: ""}[row.met]
        print("|", " | ".join((row.work, row.measured, row.baseline, row.result, row.target, outcome)), "|")
    sys.exit(any(row.met is False for row in rows))
