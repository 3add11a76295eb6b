"""A package's output validators as checkers: the default one with its flags, or the package's own programs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from labjudge.checkers.checker import Check, Checker
from labjudge.checkers.program import ProgramChecker
from labjudge.checkers.runner_pool import RunnerPool
from labjudge.checkers.tokens import Tokens
from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_text
from labjudge.problems.files.tables import Table, as_number, suggestion
from labjudge.problems.files.testfiles import checked_arguments
from labjudge.problems.groups import MAX_OUTPUT_MIB, MAX_SECONDS
from labjudge.problems.kattis.data import Node
from labjudge.problems.kattis.documents import unsupported
from labjudge.problems.kattis.metadata import Metadata
from labjudge.problems.kattis.programs import compiled_validator, scripted_program
from labjudge.problems.solutions import programs_in
from labjudge.sandbox.policy import CHECKER, COMPILER

VALIDATION_SECONDS = 60
HINT_CHARACTERS = 1000

_SWITCHES = ("case_sensitive", "space_change_sensitive")
_TOLERANCES = ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance")
_IMPORTED = re.compile(r"^[ \t]*(?:from|import) +(\w+)", re.MULTILINE)
_FLAG_KEYS = ("output_validator_args", "output_validator_flags")


@dataclass(frozen=True, slots=True)
class Hinted:
    """Adds the hint that a test's author wrote for whoever fails it."""

    checker: Checker
    hint: str

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        return self.with_hint(self.checker.check(case, expected, actual))

    def with_hint(self, check: Check) -> Check:
        if check.verdict is Verdict.ACCEPTED:
            return check
        return replace(check, message=say("kattis.hint", message=check.message or "", hint=self.hint))


class Validators:
    def __init__(self, contents: Contents, metadata: Metadata, notes: list[Message]) -> None:
        self._contents, self._metadata = contents, metadata
        names = _program_names(contents)
        if metadata.custom_validation and not names:
            raise Refusal("kattis.no_validator", file=metadata.yaml.file)
        if names and metadata.legacy and not metadata.custom_validation:
            notes.append(say("kattis.validator_ignored", name=names[0]))
            names = []
        self.programs = tuple(
            runners(contents, name, metadata.constants, dialogue=metadata.interactive) for name in names
        )
        self._limits = Limits(
            cpu_ms=round(
                1000 * min(metadata.limits.number("validation_time", 0.1, 1e6) or VALIDATION_SECONDS, MAX_SECONDS)
            ),
            memory_bytes=metadata.mebibytes("validation_memory", 2048),
            output_bytes=min(metadata.mebibytes("validation_output", 8), MAX_OUTPUT_MIB * MIB),
            same_for_all_languages=True,
        )
        self._made: dict[tuple[Table, float | None], Checker] = {}

    def checker_for(self, test: Node, full_score: float | None) -> Checker:
        key = (test.settings_with(*_FLAG_KEYS), full_score)
        if key not in self._made:
            self._made[key] = self._checker(*key)
        file = test.files.by_extension.get("hint") if test.files else None
        hint = (read_text(self._contents, file) if file else test.own.text("hint") or "").strip()
        return Hinted(self._made[key], printable(hint[:HINT_CHARACTERS])) if hint else self._made[key]

    def _checker(self, settings: Table, full_score: float | None) -> Checker:
        key = next((key for key in _FLAG_KEYS if key in settings), _FLAG_KEYS[0])
        if settings.is_table(key) and "name" in settings.table(key) and len(self.programs) > 1:
            raise unsupported(settings.file, say("kattis.validator_by_group"))
        sources = [(self._metadata.yaml, "validator_flags"), (settings, key)]
        if self.programs:
            flags = checked_arguments((flag for source in sources for flag in words(*source)), settings.file)
            return ProgramChecker(self.programs, flags, self._limits, full_score)
        options = {name: value for source in sources for name, value in _default_options(*source).items()}
        return Tokens(
            ignore_case="case_sensitive" not in options,
            ascii_case_only=True,
            space_sensitive="space_change_sensitive" in options,
            float_absolute_tolerance=options.get("float_absolute_tolerance"),
            float_relative_tolerance=options.get("float_relative_tolerance"),
        )


def runners(contents: Contents, name: str, constants: Mapping[str, str], *, dialogue: bool = False) -> RunnerPool:
    if contents.file(f"{name}/build") or contents.file(f"{name}/run"):
        # A script starts other programs, which only a compiler's sandbox allows.
        return RunnerPool(
            name, partial(scripted_program, contents, name, constants), replace(COMPILER, dialogue=dialogue)
        )
    return RunnerPool(name, partial(compiled_validator, contents, name, constants), replace(CHECKER, dialogue=dialogue))


def words(table: Table, key: str) -> tuple[str, ...]:
    """A list is taken as it is; one string is split at spaces."""
    if table.is_table(key):
        table, key = table.table(key), "flags"
    listed = table.list_of_text(key) or ()
    return listed if table.is_list(key) else tuple(" ".join(listed).split())


def _program_names(contents: Contents) -> list[str]:
    if single := contents.find("output_validator"):
        inside = programs_in(contents, single)
        wrapped = len(inside) == 1 and inside[0] not in contents.sizes and not contents.file(f"{single}/run")
        return inside if wrapped else [single]
    names = programs_in(contents, "output_validators")
    # DOMjudge also takes one program's files, with its headers, modules or scripts, straight in this folder.
    loose = [name for name in contents.children("output_validators") if name in contents.sizes]
    if any(name.lower().endswith((".h", ".hpp", "/build", "/run")) for name in loose) or _import_each_other(
        contents, loose
    ):
        return [loose[0].partition("/")[0]]
    return names


def _import_each_other(contents: Contents, files: list[str]) -> bool:
    modules = {file.rpartition("/")[2].removesuffix(".py"): file for file in files if file.endswith(".py")}
    return len(modules) > 1 and any(
        modules.keys() & _IMPORTED.findall(read_text(contents, file)) for file in modules.values()
    )


def _default_options(table: Table, key: str) -> dict[str, float]:
    options: dict[str, float] = {}
    flags = iter(" ".join(words(table, key)).split())
    for flag in flags:
        if flag in _SWITCHES:
            options[flag] = 1
        elif flag not in _TOLERANCES:
            advice = suggestion(flag, (*_SWITCHES, *_TOLERANCES))
            raise table.refusal(key, "problems.unknown_value", value=flag[:80], advice=advice)
        elif (tolerance := as_number(next(flags, None))) is None or tolerance < 0:
            raise table.refusal(key, "kattis.tolerance_missing", flag=flag)
        else:
            options.update(dict.fromkeys(_TOLERANCES if flag == "float_tolerance" else [flag], tolerance))
    return options
