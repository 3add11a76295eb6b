"""A package's time limit: stated, or else measured on its accepted submissions once, and then kept."""

import contextlib
import math
import os
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from labjudge.domain import cache
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.domain.paths import cache_dir
from labjudge.problems.files.contents import MEASURED_TIME_LIMIT, Contents
from labjudge.problems.files.saved import read_text
from labjudge.problems.files.tables import Table
from labjudge.problems.groups import MAX_SECONDS
from labjudge.problems.kattis.metadata import Metadata
from labjudge.problems.problem import Solution, Test
from labjudge.problems.tasks.task import Task

MEASURING_SECONDS = 30
UNMEASURABLE_SECONDS = 5
_ATTEMPTS = 3
_LEAST_SECONDS = 0.05


def time_limit_ms(
    contents: Contents,
    metadata: Metadata,
    task: Task,
    timed: Sequence[Solution],
    tests: Sequence[Test],
    notes: list[Message],
) -> int:
    stated = (
        metadata.limits.number("time_limit", _LEAST_SECONDS, MAX_SECONDS)
        or _in_file(contents, ".timelimit")
        or metadata.ini.number("timelimit", _LEAST_SECONDS, MAX_SECONDS)
    )
    if stated:
        return round(1000 * stated)
    seconds = _in_file(contents, MEASURED_TIME_LIMIT) or _measured_once(contents, metadata, task, timed, tests)
    if seconds:
        notes.append(say("kattis.time_limit_derived", seconds=seconds))
    else:
        notes.append(say("kattis.time_limit_guessed", seconds=UNMEASURABLE_SECONDS))
    return round(1000 * (seconds or UNMEASURABLE_SECONDS))


def _in_file(contents: Contents, name: str) -> float | None:
    if not (file := contents.file(name)):
        return None
    return Table(file, {"timelimit": read_text(contents, file).strip()}).number(
        "timelimit", _LEAST_SECONDS, MAX_SECONDS
    )


def _measured_once(
    contents: Contents, metadata: Metadata, task: Task, timed: Sequence[Solution], tests: Sequence[Test]
) -> float | None:
    """If two processes measure at once, both take the result of the one that finishes first."""
    limits = metadata.limits
    if metadata.legacy:
        factor, step = limits.number("time_multiplier", 0.1, 1000) or 5, 1.0
    else:
        factor = limits.table("time_multipliers").number("ac_to_time_limit", 1, 1000) or 2
        step = limits.number("time_resolution", 0.001, MAX_SECONDS) or 1
    kept = cache_dir("time-limits") / contents.digest
    if seconds := _read(kept):
        return seconds
    if (steps := _steps_needed(task, timed, tests, factor / step / 1000)) is None:
        return None
    seconds = round(min(max(steps * step, _LEAST_SECONDS), MAX_SECONDS), 3)
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        draft = Path(scratch, "draft")
        cache.store(draft, str(seconds).encode())
        if kept.exists() and not _read(kept):
            kept.unlink()
        os.link(draft, kept)
    return _read(kept) or seconds


def _read(kept: Path) -> float | None:
    seconds = cache.load(kept)
    return float(seconds) if seconds else None


def _steps_needed(task: Task, timed: Sequence[Solution], tests: Sequence[Test], steps_per_ms: float) -> int | None:
    """None if no submission could be timed. A run that would raise the limit is repeated, and its best time counts."""
    steps = None
    for solution in timed:
        try:
            program = task.cached_build(solution.source()).program
        except Refusal:
            continue
        if program is None:
            continue
        needed = steps or 1
        with task.runner(program) as runner:
            for test in tests:
                case, limits = test.case(), replace(test.limits, cpu_ms=1000 * MEASURING_SECONDS)
                best = math.inf
                for _ in range(_ATTEMPTS):
                    facts = task.run(runner, case, limits).run.facts
                    best = min(best, facts.cpu_ms * steps_per_ms)
                    if best <= needed or facts.exceeded:
                        break
                if facts.exceeded:
                    break  # `verify` reports this submission
                needed = max(needed, math.ceil(best))
            else:
                steps = needed
    return steps
