"""The keys of `problem.toml` that say how an output is judged: `puzzle` or `checker`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from labjudge.checkers.checker import Checker
from labjudge.domain.errors import NotFound, Refusal
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table, suggestion
from labjudge.problems.groups import MAX_SECONDS
from labjudge.problems.solutions import read_source
from labjudge.problems.tasks.task import Task
from labjudge.puzzles.puzzle import Puzzle
from labjudge.puzzles.registry import puzzle_kind, puzzle_names

DEFAULT_CHECKER = "tokens"


@dataclass(frozen=True, slots=True)
class Judging:
    checker: Checker
    default_checker: Checker
    """The same under the default settings."""
    puzzle: Puzzle | None = None
    parts: tuple[str, ...] = ()
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    closers: tuple[Callable[[], None], ...] = ()


def read_judging(contents: Contents, manifest: Table, settings: Mapping[str, str]) -> Judging:
    if (puzzle := manifest.text("puzzle")) is not None:
        if "checker" in manifest:
            raise manifest.refusal("checker", "problems.either_key", other="puzzle")
        return _puzzle(contents.name, manifest, puzzle, settings)
    if settings:
        raise Refusal("problems.no_settings", name=contents.name, setting=next(iter(settings)))
    if not manifest.is_table("checker"):
        name = manifest.text("checker")
        if name and "." in name:
            return _program(contents, program_named(contents, manifest, "checker"), None)
        return _named(manifest, "checker", Table(manifest.file, {}))
    table = manifest.table("checker")
    if "program" in table:
        table.only("program", "time")
        return _program(
            contents, program_named(contents, table, "program"), table.number("time", 0.1, MAX_SECONDS, "s")
        )
    return _named(table, "name", table)


def program_named(contents: Contents, table: Table, key: str, *, also_under: str = "") -> str:
    """The file or folder that this key names."""
    name = table.text(key) or ""
    if found := contents.find(also_under + name) or contents.find(name):
        return found
    from labjudge.languages.registry import language_of

    advice = suggestion(name, [each.removeprefix(also_under) for each in contents.names() if language_of(each)])
    raise table.refusal(key, "problems.no_such_file", name=name[:200], advice=advice)


def _puzzle(problem: str, manifest: Table, name: str, asked: Mapping[str, str]) -> Judging:
    try:
        kind = puzzle_kind(name.lower() if name.lower() != name and name not in puzzle_names() else name)
    except NotFound as error:
        advice = suggestion(name, puzzle_names())
        raise manifest.refusal("puzzle", "problems.unknown_value", value=name[:80], advice=advice) from error
    defaults = {key: values[0] for key, values in kind.settings.items()}
    settings = dict(defaults)
    for key, value in asked.items():
        if not defaults:
            raise Refusal("problems.no_settings", name=problem, setting=key)
        if key not in defaults:
            raise Refusal("problems.unknown_setting", name=problem, setting=key[:80], advice=suggestion(key, defaults))
        if value not in kind.settings[key]:
            advice = suggestion(value, kind.settings[key])
            raise Refusal("problems.bad_setting", setting=key, value=value[:80], advice=advice)
        settings[key] = value
    puzzle = kind.make(settings)
    default_checker = puzzle if settings == defaults else kind.make(defaults)
    return Judging(puzzle, default_checker, puzzle, kind.parts, kind.settings, settings)


def _named(table: Table, key: str, options: Table) -> Judging:
    from labjudge.checkers.registry import CHECKERS

    kind = CHECKERS[table.choice(key, CHECKERS) or DEFAULT_CHECKER]
    defaults = {name: option.default for name, option in inspect.signature(kind).parameters.items()}
    options.only("name", "program", *defaults)
    values = {
        name: options.flag(name) if isinstance(default, bool) else options.number(name, 0, 1_000_000)
        for name, default in defaults.items()
        if name in options
    }
    checker = kind(**values)
    return Judging(checker, checker)


def _program(contents: Contents, name: str, seconds: float | None) -> Judging:
    from labjudge.checkers.program import CHECKER_LIMITS, ProgramChecker
    from labjudge.checkers.runner_pool import RunnerPool, built
    from labjudge.sandbox.policy import CHECKER

    program = RunnerPool(name, partial(built, name, partial(read_source, contents, name), Task().cached_build), CHECKER)
    limits = replace(CHECKER_LIMITS, cpu_ms=round(1000 * seconds)) if seconds else CHECKER_LIMITS
    checker = ProgramChecker((program,), limits=limits)
    return Judging(checker, checker, closers=(program.close,))
