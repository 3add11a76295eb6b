"""The `[groups]` and `[limits]` of `problem.toml`: which tests score together, in what order, and under what limits."""

import fnmatch
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MAX_MEMORY_BYTES, MIB, Limits
from labjudge.domain.messages import say, verbatim
from labjudge.problems.files.tables import Table, suggestion
from labjudge.problems.files.testfiles import natural_order
from labjudge.problems.problem import Group
from labjudge.problems.tasks.task import ANSWER

DEFAULT_POINTS = 100
MAX_POINTS = 100_000
MAX_SECONDS = 300
MAX_OUTPUT_MIB = 256
DEFAULT_LIMITS = Limits(cpu_ms=1000)

_LIMIT_KEYS = ("time", "memory", "output")


@dataclass(frozen=True, slots=True)
class Plan:
    groups: tuple[Group, ...]
    limits: dict[str, Limits]
    """Of each test, in the order in which the tests run."""


def read_plan(manifest: Table, names: Iterable[str], parts: Sequence[str], usual: Limits = DEFAULT_LIMITS) -> Plan:
    tests = _Tests(names)
    tables = dict(manifest.table("groups").tables())
    groups = _with_samples(_groups(tables, tests, parts), tests)
    _check_every_failure_costs(manifest.file, groups, tests, parts)
    general = manifest.table("limits").only(*_LIMIT_KEYS, "tests")
    order = itertools.chain(tests.samples, *(group.tests for group in groups))
    limits = dict.fromkeys(order, _changed(usual, general))
    for name, table in tables.items():
        if "limits" in table:
            _change(limits, tests.of_group(name, table), table.table("limits"))
    for pattern, table in general.table("tests").tables():
        _change(limits, tests.matching(pattern, general, "tests"), table)
    return _with_memory_checks(Plan(tuple(groups), limits), tables, tests)


def tests_matching(names: Sequence[str], table: Table, key: str) -> tuple[str, ...]:
    """Those that the key lists, by name or by pattern."""
    tests = _Tests(names)
    found = {name for pattern in table.list_of_text(key) or () for name in tests.matching(pattern, table, key)}
    return tuple(name for name in names if name in found)


def _with_memory_checks(plan: Plan, tables: dict[str, Table], tests: "_Tests") -> Plan:
    """A test may be in another group too, which then asks only for its answer."""
    checked = {name: table for name, table in tables.items() if table.choice("check", ("memory",))}
    if not checked:
        return plan
    for table in checked.values():
        if "part" in table:
            raise table.refusal("part", "problems.either_key", other="check")
    names = {test for name, table in checked.items() for test in tests.of_group(name, table)}
    return Plan(
        tuple(group if group.name in checked else replace(group, part=group.part or ANSWER) for group in plan.groups),
        {name: replace(limits, clean_memory=name in names) for name, limits in plan.limits.items()},
    )


def in_hundredths(points: Iterable[float]) -> list[float]:
    """Rounded so that the sum is kept: three thirds of 100 are 33.33, 33.34 and 33.33."""
    marks = [round(100 * total) for total in itertools.accumulate(points, initial=0.0)]
    return [(end - start) / 100 for start, end in itertools.pairwise(marks)]


class _Tests:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names, key=natural_order)
        self.samples = [name for name in self.names if name.startswith("sample/")]
        self._place = {name: index for index, name in enumerate(self.names)}
        self._in: defaultdict[str, list[str]] = defaultdict(list)
        for name in self.names:
            folder = name
            while folder:
                self._in[folder.lower()].append(name)
                folder = folder.rpartition("/")[0]

    def of_group(self, name: str, table: Table) -> tuple[str, ...]:
        own_folder = "sample" if name.lower() in ("sample", "samples") else f"secret/{name}"
        if not (patterns := table.list_of_text("tests")) and own_folder.lower() not in self._in:
            folders = {each.rpartition("/")[0] for each in self.names}
            raise table.refusal(
                "tests", "problems.no_folder", folder=own_folder, advice=suggestion(own_folder, folders)
            )
        found = {test for pattern in patterns or [own_folder] for test in self.matching(pattern, table, "tests")}
        return tuple(sorted(found, key=self._place.__getitem__))

    def matching(self, pattern: str, table: Table, key: str) -> list[str]:
        wanted = pattern.lower().replace("\\", "/").rstrip("/")
        found = self._in.get(wanted) or self._in.get(wanted := wanted.removesuffix(".in"))
        if not found:
            matches = re.compile(fnmatch.translate(wanted)).match
            found = [name for name in self.names if matches(name.lower())]
        if not found:
            raise table.refusal(
                key, "problems.no_such_tests", pattern=pattern[:200], advice=suggestion(pattern, self._in)
            )
        return found


def _groups(tables: dict[str, Table], tests: _Tests, parts: Sequence[str]) -> list[Group]:
    if not tables:
        return [Group("all", say("problems.all_tests"), float(DEFAULT_POINTS), tuple(tests.names))]
    for table in tables.values():
        table.only("title", "points", "tests", "part", "limits", "check")
    given = [table.number("points", 0.01, MAX_POINTS) for table in tables.values()]
    if any(given) and not all(given):
        raise list(tables.values())[given.index(None)].refusal("points", "problems.points_missing")
    points = in_hundredths(each or DEFAULT_POINTS / len(tables) for each in given)
    return [
        Group(
            name,
            table.words("title") or verbatim(name),
            worth,
            tests.of_group(name, table),
            table.choice("part", parts),
        )
        for (name, table), worth in zip(tables.items(), points, strict=True)
    ]


def _with_samples(groups: list[Group], tests: _Tests) -> list[Group]:
    """A sample that no group names joins the first group; if that scores a part, the first group of each part."""
    named = {test for group in groups for test in group.tests}
    loose = tuple(name for name in tests.samples if name not in named)
    firsts = {group.part: group.name for group in reversed(groups)}
    hosts = {groups[0].name} if groups[0].part is None else set(firsts.values())
    return [replace(group, tests=loose + group.tests) if group.name in hosts else group for group in groups]


def _check_every_failure_costs(file: str, groups: list[Group], tests: _Tests, parts: Sequence[str]) -> None:
    scored: defaultdict[str, set[str | None]] = defaultdict(set)
    for group in groups:
        for test in group.tests:
            scored[test].add(group.part)
    for test in tests.names:
        if not scored[test]:
            raise Refusal("problems.in_no_group", file=file, test=test)
        if None not in scored[test] and (missing := [part for part in parts if part not in scored[test]]):
            raise Refusal("problems.part_unscored", file=file, test=test, part=missing[0])


def _change(limits: dict[str, Limits], names: Sequence[str], table: Table) -> None:
    table.only(*_LIMIT_KEYS)
    changed = {before: _changed(before, table) for before in {limits[name] for name in names}}
    for name in names:
        limits[name] = changed[limits[name]]


def _changed(limits: Limits, table: Table) -> Limits:
    seconds = table.number("time", 0.1, MAX_SECONDS, "s")
    memory = table.number("memory", 16, MAX_MEMORY_BYTES // MIB, "MiB")
    output = table.number("output", 0.01, MAX_OUTPUT_MIB, "MiB")
    return replace(
        limits,
        cpu_ms=round(seconds * 1000) if seconds else limits.cpu_ms,
        memory_bytes=round(memory * MIB) if memory else limits.memory_bytes,
        output_bytes=round(output * MIB) if output else limits.output_bytes,
    )
