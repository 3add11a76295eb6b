"""C, with gcc."""

from labjudge.domain.messages import say
from labjudge.languages import lexing
from labjudge.languages.c_family import c_sources, gcc, make
from labjudge.languages.language import Language, Program, SourceFiles
from labjudge.languages.workspace import Workspace

_DIALECTS = (
    ("-std=gnu17",),
    # Strict, so that a program's own `getline` meets no namesake; and `inline` as older compilers had it.
    ("-std=c17", "-D_XOPEN_SOURCE=600", "-fgnu89-inline"),
    ("-std=gnu2x", *gcc.HABITS),
)


def _build(source: SourceFiles, workspace: Workspace) -> Program | None:
    if workspace.recipe.make:
        return make.build(C, source, workspace)
    if workspace.recipe.flags is not None:
        return gcc.build_as_told(C, source, workspace)
    layout = c_sources.lay_out(source, workspace.recipe, in_c=True)
    workspace.stage(layout.files, layout.names)
    compiler = workspace.toolchain
    # gcc 14 made errors of what textbook C does, such as calling a function before declaring it.
    flags = [*layout.options, "-fcommon", *["-fpermissive"] * (compiler.major >= 14), "-x", "c"]
    for units in gcc.unit_choices(layout, workspace):
        whole = units == layout.units
        if any(gcc.attempt(workspace, compiler, [*dialect, *flags, *units], whole=whole) for dialect in _DIALECTS):
            return gcc.finish(C, workspace, compiled=True)
    # Dev-C++ and Visual Studio let a reference, `new` or a bare struct name into what their user believes to be C.
    cpp = None if workspace.recipe.files else gcc.find("g++")
    if cpp and gcc.attempt(
        workspace, cpp, ["-std=gnu++17", *gcc.unoptimised(cpp), "-x", "c++", *layout.units], whole=False
    ):
        if source.may_be("cpp"):
            workspace.notes.append(say("compile.compiled_as_cpp", name=source.main))
            return gcc.finish(C, workspace, compiled=True)
        workspace.disregard_last()
        workspace.notes.append(say("compile.only_as_cpp", name=source.main))
    return gcc.finish(C, workspace, compiled=False)


C = Language(
    name="c",
    title="C",
    extensions=(".c",),
    companions=c_sources.HEADERS,
    tool="gcc",
    packages="gcc libc6-dev",
    toolchain=lambda: gcc.find("gcc"),
    not_code=lexing.C_LIKE,
    mains=c_sources.programs,
    build=_build,
    read_crash=gcc.read_crash,
    self_test="""#include <math.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) { double n; scanf("%lf", &n); printf("%.0f\\n", cbrt(n * n * n) + atoi(argv[1])); }
""",
)
