"""Which variable of a C or C++ program is read before it has a value.

valgrind sees such a read, but traces it only to a function's whole frame. So each local variable that is declared
with no value is first filled from a fresh block of the heap, by a function of its own, to which valgrind traces it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from labjudge.languages.defects.defect import Defect, Place, Rerun, Trace, defect, place_in
from labjudge.languages.lexing import C_LIKE, apply_edits, code_only, line_finder
from labjudge.languages.recipe import Checks
from labjudge.languages.source import Source

_MARK = "labjudge_unset_"
_MAX_VARIABLES = 300
_TYPE = r"(?:(?:unsigned|signed|long|short|int|char|float|double|bool|size_t|u?int\d+_t|struct\s++\w++)\b\s*+)+"
_DECLARATION = re.compile(rf"(?:(?<=[;{{}}])\s*+|\bfor\s*+\(\s*+){_TYPE}(?P<list>[^;{{}}]{{1,2000}}+);")
_BARE_DECLARATOR = re.compile(r"[\s*]*+(?P<name>[A-Za-z_]\w*+)\s*+(?P<sizes>(?:\[[^\]]++\]\s*+)*)")
_OPENS_CODE = re.compile(r"(?:[);{}:]|\b(?:else|do|const|try|noexcept|override))\s*\Z")
_ERROR = re.compile(r"(?m)^==\d+== \S.*[uU]ninitialised.*\n(?:==\d+==  .*\n)+")
_FRAME = r"(?m)^==\d+== +(?:at|by) 0x\w+: .* \((.+):(\d{1,9})\)$"


@dataclass(frozen=True, slots=True)
class _Variable:
    name: str
    file: str
    line: int
    end: int
    """Of its declarator."""
    is_array: bool
    is_text: bool


def unset_value(rerun: Rerun) -> Defect | None:
    variables = list(_unset_variables(rerun.source))[:_MAX_VARIABLES]
    marked = _marked(rerun.source, variables)
    trace = rerun.under(Checks.UNSET_VALUES, marked) or rerun.under(Checks.UNSET_VALUES)
    return _first_read(trace, variables) if trace else None


def declares_unset_text(source: Source) -> bool:
    return any(variable.is_array and variable.is_text for variable in _unset_variables(source))


def _first_read(trace: Trace, variables: list[_Variable]) -> Defect | None:
    for error in _ERROR.findall(trace.report):
        use, _, origin = error.partition("Uninitialised value was created")
        place = next(trace.places(re.findall(_FRAME, use)), None)
        if place is None:
            continue
        marked = re.search(rf"{_MARK}(\d{{1,9}})", origin)
        if marked and int(marked[1]) < len(variables):
            return _read_of(variables[int(marked[1])], place, trace.source)
        allocated = next(trace.places(re.findall(_FRAME, origin)), None)
        if allocated and origin.startswith(" by a heap allocation"):
            return defect("uninitialised", place, "unset_block", allocated=allocated.line)
        return defect("uninitialised", place)
    return None


def _read_of(variable: _Variable, place: Place, source: Source) -> Defect:
    """valgrind speaks only when the value decides something, which may be long after it was first read."""
    name = variable.name
    if (scanned := _first_filled_by_scanf(variable, source)) and scanned.file == place.file:
        wording = "unset_text_by_scanf" if variable.is_array else "unset_by_scanf"
        return defect("uninitialised", place, wording, name=name, scanned=scanned.line)
    if variable.is_array:
        return defect("uninitialised", place, "unset_text" if variable.is_text else "unset_element", name=name)
    updated = rf"\b{name}\s*(?:\+\+|--|[-+*/%|&^]=|=(?!=)[^;]*\b{name}\b)|(?:\+\+|--)\s*{name}\b"
    if place.mentions(name) and not re.search(updated, code_only(source.files[variable.file], C_LIKE)):
        return defect("uninitialised", place, "unset_variable", name=name, declared=variable.line)
    if place.file != variable.file:
        return defect("uninitialised", place_in(source, variable.file, variable.line), "unset_declared", name=name)
    return defect("uninitialised", place, "unset_earlier", name=name, declared=variable.line)


def _first_filled_by_scanf(variable: _Variable, source: Source) -> Place | None:
    """The call of scanf, if that is where the variable is first mentioned after its declaration."""
    code = code_only(source.files[variable.file], C_LIKE)
    mention = re.compile(rf"\b{variable.name}\b(\s*\[)?").search(code, variable.end)
    if not mention or mention[1] or not re.search(r"\bscanf\s*\([^;()]*\Z", code[: mention.start()][-300:]):
        return None
    if variable.is_array == code[: mention.start()].rstrip().endswith("&"):
        return None
    return place_in(source, variable.file, code.count("\n", 0, mention.start()) + 1)


def _unset_variables(source: Source) -> Iterator[_Variable]:
    for file, text in source.files.items():
        code = re.sub(r"(?m)^[ \t]*+#.*", lambda found: " " * len(found[0]), code_only(text, C_LIKE))
        in_code: list[bool] = []
        done, line_at = 0, line_finder(code)
        for declaration in _DECLARATION.finditer(code):
            for brace in re.compile("[{}]").finditer(code, done, declaration.start()):
                if brace[0] == "{":
                    in_code.append(_OPENS_CODE.search(code, max(0, brace.start() - 200), brace.start()) is not None)
                else:
                    del in_code[-1:]
            done = declaration.start()
            if in_code and in_code[-1]:
                yield from _declared_without_value(file, code, declaration, line_at)


def _declared_without_value(
    file: str, code: str, declaration: re.Match[str], line_at: Callable[[int], int]
) -> Iterator[_Variable]:
    start, depth = declaration.start("list"), 0
    for mark in re.compile(r"[(\[\]),;]").finditer(code, start, declaration.end()):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth or mark[0] not in ",;":
            continue
        if bare := _BARE_DECLARATOR.fullmatch(code, start, mark.start()):
            line = line_at(bare.start("name"))
            is_text = "char" in code[declaration.start() : declaration.start("list")] and "*" not in bare[0]
            yield _Variable(bare["name"], file, line, mark.start(), bool(bare["sizes"]), is_text)
        start = mark.end()


def _marked(source: Source, variables: list[_Variable]) -> Source:
    """`int best;` becomes `int best, *mark = fill(&best, sizeof best);`, which is a declaration in any dialect."""
    files = {}
    for file, text in source.files.items():
        functions, edits = [], []
        for number, variable in enumerate(variables):
            if variable.file == file:
                fill, mark, name = f"{_MARK}{number}", f"labjudge_mark_{number}", variable.name
                functions.append(
                    f"#ifndef {fill.upper()}\n#define {fill.upper()}\nstatic void *{fill}(void *to, unsigned long size)"
                    " { return __builtin_memcpy(to, __builtin_malloc(size), size); }\n#endif\n"
                )
                filled = f", *{mark} = (__typeof__({mark})){fill}((void *)&{name}, sizeof {name})"
                edits.append((variable.end, variable.end, filled))
        files[file] = "".join([*functions, "#line 1\n", apply_edits(text, edits)]) if edits else text
    return replace(source, files=files)
