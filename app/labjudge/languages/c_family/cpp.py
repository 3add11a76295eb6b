"""C++, with g++."""

import re
from collections.abc import Iterator
from pathlib import Path

from labjudge.languages import lexing
from labjudge.languages.accelerators import precompiled_header
from labjudge.languages.c_family import c_sources, gcc, make
from labjudge.languages.c_family.forgotten_headers import forgotten_headers
from labjudge.languages.language import Language, Program, SourceFiles
from labjudge.languages.workspace import Workspace

STANDARD = "-std=gnu++17"


def _build(source: SourceFiles, workspace: Workspace) -> Program | None:
    if workspace.recipe.make:
        return make.build(CPP, source, workspace)
    if workspace.recipe.flags is not None:
        return gcc.build_as_told(CPP, source, workspace)
    layout = c_sources.lay_out(source, workspace.recipe, in_c=False)
    compiler = workspace.toolchain
    everything = any("bits/stdc++.h" in text for text in layout.files.values())
    headers = precompiled_header(compiler, [*gcc.CODE_FLAGS, STANDARD]) if everything else None
    workspace.stage(layout.files, layout.names, [headers] if headers else [])
    # gold links against the C++ library in a third of the time.
    flags = [*(["-I", headers] if headers else []), *(["-fuse-ld=gold"] if Path("/usr/bin/ld.gold").exists() else [])]
    flags += layout.options
    for units in gcc.unit_choices(layout, workspace):
        whole = units == layout.units
        for arguments in _readings(units, workspace):
            if gcc.attempt(workspace, compiler, [*flags, *arguments], whole=whole):
                sound = b"[-Wreturn-type]" not in workspace.attempts[-1].stderr
                compiled = sound or gcc.attempt(workspace, compiler, [*gcc.unoptimised(compiler), *flags, *arguments])
                return gcc.finish(CPP, workspace, compiled=compiled)
    return gcc.finish(CPP, workspace, compiled=False)


def _readings(units: list[str], workspace: Workspace) -> Iterator[list[str]]:
    """A C++ compiler is slow, so another dialect is tried only if the first one's errors suggest it."""
    yield [STANDARD, "-x", "c++", *units]
    errors = workspace.attempts[-1].stderr
    forgotten: set[str] = set()
    # The compiler stops after a few errors, so one header may hide the lack of another.
    while more := forgotten_headers(workspace.attempts[-1].stderr.decode(errors="replace")) - forgotten:
        forgotten |= more
        yield [STANDARD, *_including(forgotten), "-x", "c++", *units]
    errors += workspace.attempts[-1].stderr
    habits = [*gcc.HABITS, *_including(forgotten)]
    if re.search(rb":\d+:\d+: error: (?!expected (...,... or )?...;)", errors):
        yield ["-std=gnu++20", *habits, "-x", "c++", *units]
    # Before `std::size`, `std::data` and `std::byte` took names that beginners like.
    if re.search(rb"error: .*(is ambiguous|C\+\+17 does not allow|conflicts with)", errors):
        yield ["-std=gnu++14", *habits, "-x", "c++", *units]
    if any(unit.endswith(".c") for unit in units[1:]):
        yield [STANDARD, *(word for unit in units for word in ("-x", "c" if unit.endswith(".c") else "c++", unit))]


def _including(headers: set[str]) -> list[str]:
    return [word for header in sorted(headers) for word in ("-include", header)]


CPP = Language(
    name="cpp",
    title="C++",
    extensions=(".cpp", ".cc", ".cxx", ".c++", ".cp"),
    companions=c_sources.HEADERS,
    tool="g++",
    packages="g++",
    toolchain=lambda: gcc.find("g++"),
    not_code=lexing.C_LIKE,
    mains=c_sources.programs,
    build=_build,
    read_crash=gcc.read_crash,
    self_test="""#include <bits/stdc++.h>
int main(int, char **argv) { int n; std::cin >> n; std::cout << n + std::stoi(argv[1]) << "\\n"; }
""",
    shortest="#include <cstdlib>\nint main() { delete new int; }\n",
)
