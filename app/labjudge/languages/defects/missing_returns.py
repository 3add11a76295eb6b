"""A C function that ends without its `return`. That is legal C until the value is used, so no sanitizer reports it.

Copies of the program return 0 and 1 there. If they behave differently, that end is reached and the value is used.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from labjudge.languages.defects.defect import Defect, Rerun, defect, place_in
from labjudge.languages.lexing import closing_brackets, code_only, line_finder
from labjudge.languages.recipe import Checks
from labjudge.languages.source import Source

# Each costs a compilation.
MAX_FUNCTIONS = 4
_LONGEST_HEAD = 300
_HEAD = re.compile(r"(?P<void>\bvoid\s+)?\b(?P<name>\w+)\s*\([^()]*\)\s*\Z")
_RETURNS = re.compile(r"\s*return\b")


@dataclass(frozen=True, slots=True)
class _Function:
    file: str
    line: int
    end: int
    """Where its closing brace is in the file."""


def missing_return(rerun: Rerun) -> Defect | None:
    functions = list(_without_a_last_return(rerun.source))[:MAX_FUNCTIONS]

    def behaviour(returning_one: Sequence[_Function]) -> tuple[bytes, bool] | None:
        trace = rerun.under(Checks.NONE, _with_returns(rerun.source, functions, returning_one))
        return (trace.facts.stdout, trace.facts.succeeded) if trace and not trace.facts.exceeded else None

    if not functions or (usual := behaviour([])) is None or behaviour(functions) == usual:
        return None
    found = next((each for each in functions if behaviour([each]) not in (usual, None)), None)
    return defect("missing_return", place_in(rerun.source, found.file, found.line)) if found else None


def _without_a_last_return(source: Source) -> Iterator[_Function]:
    for file, text in source.files.items():
        code = code_only(text, source.language.not_code)
        line_at = line_finder(code)
        for start, end in _outermost_braces(code):
            head = _HEAD.search(code, max(start - _LONGEST_HEAD, 0), start)
            last_statement = re.split(r"[;{}]", code[start:end].rstrip().removesuffix(";"))[-1]
            if head and not head["void"] and head["name"] != "main" and not _RETURNS.match(last_statement):
                yield _Function(file, line_at(head.start("name")), end)


def _outermost_braces(code: str) -> Iterator[tuple[int, int]]:
    done = 0
    for start, end in sorted(closing_brackets(enumerate(code)).items()):
        if code[start] == "{" and start >= done:
            done = end
            yield start, end


def _with_returns(source: Source, functions: Sequence[_Function], returning_one: Sequence[_Function]) -> Source:
    files = dict(source.files)
    for each in reversed(functions):
        text = files[each.file]
        files[each.file] = f"{text[: each.end]}return {int(each in returning_one)};{text[each.end :]}"
    return replace(source, files=files)
