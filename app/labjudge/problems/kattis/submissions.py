"""A package's example submissions, and what the format says that each must get."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial

from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table, as_number, suggestion
from labjudge.problems.groups import MAX_POINTS
from labjudge.problems.kattis.documents import read_yaml
from labjudge.problems.kattis.metadata import Metadata
from labjudge.problems.kattis.programs import package_source
from labjudge.problems.problem import Demand, Solution
from labjudge.problems.solutions import programs_in

# The format has no verdicts for memory and output. Judges count them under these.
_MEANING = {
    "AC": (Verdict.ACCEPTED,),
    "WA": (Verdict.WRONG_ANSWER, Verdict.OUTPUT_LIMIT),
    "TLE": (Verdict.TIME_LIMIT, Verdict.OUTPUT_LIMIT),
    "RTE": (Verdict.RUNTIME_ERROR, Verdict.MEMORY_LIMIT, Verdict.OUTPUT_LIMIT),
}
_ANY = "AC WA TLE RTE"
# What is permitted on every test, and what is required on at least one.
_NEWER = {
    "accepted": ("AC", ""),
    "rejected": (_ANY, "WA TLE RTE"),
    "partially_accepted": (_ANY, "WA TLE RTE"),
    "wrong_answer": ("AC WA", "WA"),
    "time_limit_exceeded": ("AC TLE", "TLE"),
    "run_time_error": ("AC RTE", "RTE"),
    "brute_force": ("AC TLE RTE", "TLE RTE"),
}
_LEGACY = _NEWER | {"time_limit_exceeded": ("AC TLE WA", "TLE"), "run_time_error": (_ANY, "RTE")}
_OWN_KEYS = (
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
)
_MAX_ALTERNATIVES = 1000


def read_submissions(
    contents: Contents, metadata: Metadata, tests: Sequence[str], max_score: float, notes: list[Message]
) -> tuple[list[Solution], list[Solution]]:
    """All of them, and those that the time limit must leave room for."""
    described = dict(read_yaml(contents, "submissions/submissions.yaml").tables())
    defaults = _LEGACY if metadata.legacy else _NEWER
    solutions, timed = [], []
    for folder in programs_in(contents, "submissions"):
        kind = folder.partition("/")[2]
        for path in programs_in(contents, folder):
            name = path.partition("/")[2]
            tables = [table for pattern, table in described.items() if _matches(pattern, name)]
            if kind.lower() not in defaults and not tables:
                notes.append(say("kattis.submission_ignored", name=path))
                continue
            own = described.get(kind, Table(folder, {}))
            demands = [_demand(own, None, *defaults.get(kind.lower(), (_ANY, "")))]
            demands += [_demand(table, None) for table in tables if table is not own]
            demands += [demand for table in tables for demand in _for_some_tests(table, tests)]
            score = next(filter(None, map(_score, tables)), None)
            if kind.lower() == "partially_accepted" and metadata.scoring:
                score = score or (0.01, max(0.01, max_score - 0.01))
            entry_point = next(filter(None, (table.text("entrypoint") for table in tables)), None)
            source = partial(package_source, contents, path, metadata.constants, entry_point)
            verdicts = _verdicts(demands)
            solutions.append(Solution(name, contents.path(path), verdicts, source, score=score, demands=tuple(demands)))
            uses = {table.text("use_for_time_limit") for table in tables}
            bounds = kind.lower() == "accepted" if metadata.legacy else Verdict.TIME_LIMIT not in verdicts
            if "lower" in uses or (bounds and "false" not in uses):
                timed.append(solutions[-1])
    return solutions, timed


def _verdicts(demands: Sequence[Demand]) -> tuple[Verdict, ...]:
    """Those that a whole report may have, which is the first failing test's."""
    general = [demand for demand in demands if demand.tests is None]
    must_fail = any(demand.required and Verdict.ACCEPTED not in demand.required for demand in demands)
    allowed = [verdict for verdict in _meaning(_ANY) if all(verdict in demand.permitted for demand in general)]
    return tuple(verdict for verdict in allowed if not (must_fail and verdict is Verdict.ACCEPTED))


def _meaning(codes: str) -> tuple[Verdict, ...]:
    return tuple(dict.fromkeys(verdict for code in codes.split() for verdict in _MEANING[code]))


def _demand(table: Table, tests: frozenset[str] | None, permitted: str = _ANY, required: str = "") -> Demand:
    codes = {"permitted": permitted, "required": required}
    for key in codes:
        listed = table.list_of_text(key) or ()
        for code in listed:
            if code not in _MEANING:
                raise table.refusal(key, "problems.unknown_value", value=code[:80], advice=suggestion(code, _MEANING))
        codes[key] = " ".join(listed) or codes[key]
    return Demand(_meaning(codes["permitted"]), _meaning(codes["required"]), tests)


def _for_some_tests(table: Table, tests: Sequence[str]) -> Iterator[Demand]:
    for pattern, inner in table.tables(but=_OWN_KEYS):
        if matched := frozenset(test for test in tests if _matches(pattern, test)):
            yield _demand(inner, matched)


def _score(table: Table) -> tuple[float, float] | None:
    if not (listed := table.list_of_text("score")):
        return None
    least, most = as_number(listed[0]), as_number(listed[-1])
    if least is None or most is None or not 0 <= least <= most <= MAX_POINTS:
        raise table.refusal(
            "score", "problems.not_a_number", value=" ".join(listed)[:80], least=0, most=MAX_POINTS, unit=""
        )
    # Scores are kept in hundredths, rounded down group by group.
    return math.floor(least * 100 + 1e-6) / 100 - (0.05 if least % 1 else 0), most


def _matches(pattern: str, name: str) -> bool:
    """The name or a folder above it. `*` stays within one name, and `{a,b}` is either."""
    from fnmatch import fnmatchcase

    parts = name.split("/")
    for spelling in _alternatives(pattern):
        wanted = spelling.strip("/").split("/")
        if len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted)):
            return True
    return False


def _alternatives(pattern: str) -> list[str]:
    spellings = [""]
    for index, piece in enumerate(re.split(r"\{([^{}]*)\}", pattern)):
        options = piece.split(",") if index % 2 else [piece]
        spellings = [start + option for start in spellings for option in options][:_MAX_ALTERNATIVES]
    return spellings
