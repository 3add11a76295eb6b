"""What C and C++ share: the compiler, its flags, and how a crash reads."""

import re
import signal
import struct
from collections.abc import Iterator, Sequence

from labjudge.domain.limits import MAX_MEMORY_BYTES
from labjudge.domain.messages import say
from labjudge.domain.text import printable
from labjudge.languages.c_family.c_sources import CALLS, STAND_INS, Layout, lay_out
from labjudge.languages.c_family.checked_builds import attempt_with_checks
from labjudge.languages.language import Crash, Language, Program, SourceFiles
from labjudge.languages.names import restore_names
from labjudge.languages.toolchain import Toolchain, ask_version, find_tool, installation
from labjudge.languages.workspace import Workspace
from labjudge.sandbox.facts import Facts

# A beginner tests without optimisation, so the optimiser is kept from drawing conclusions from undefined behaviour.
# The second line undoes what differs between distributions and processors.
CODE_FLAGS = (
    *("-O2", "-fwrapv", "-fno-strict-aliasing", "-fno-aggressive-loop-optimizations"),
    *("-fsigned-char", "-fno-stack-protector", "-U_FORTIFY_SOURCE", "-fno-pie", "-pthread"),
)
HABITS = ("-include", f"{STAND_INS}/habits.h")
REFUSED_FREOPEN = "freopen: standard output may not go to "
"""As support/read_only.c says it."""
_OTHER_FLAGS = (
    *("-Wformat", "-Wuninitialized", "-fmax-errors=20", "-fdiagnostics-color=never"),
    *("-pipe", "-idirafter", STAND_INS, "-no-pie"),
)
# None of these changes what compiles.
_NEUTRAL_FLAGS = ("-fmax-errors=20", "-fdiagnostics-color=never", "-pipe", "-fsigned-char")
_WINDOWS_ONLY = (
    r"\b(?:dos|io|direct|process|graphics|tchar|winsock2?|intrin)\.h(?=: No such file)"
    r"|(?<=['‘`])(?:\w+_s|_?itoa|strrev|strlwr|strupr|_?stricmp|gotoxy|textcolor|SetConsole\w+|COORD)(?=['’])"
)


def find(tool: str) -> Toolchain | None:
    path = find_tool(tool)
    version = path and ask_version(path, "-dumpfullversion")
    return Toolchain(path, f"{tool} {version}", installation(path)) if path and version else None


def attempt(workspace: Workspace, toolchain: Toolchain, arguments: Sequence[str], *, whole: bool = True) -> bool:
    """`arguments` end in the files, after a `-x` that names their language."""
    support = [CALLS, "-ldl"] if CALLS in workspace.staged else []
    argv = [str(toolchain.path), *CODE_FLAGS, *_OTHER_FLAGS, *arguments, *support, "-o", ".main", "-lm"]
    return attempt_with_checks(workspace, toolchain, argv, whole=whole)


def build_as_told(language: Language, source: SourceFiles, workspace: Workspace) -> Program | None:
    """With the problem's flags alone, and once, so that the compiler says what it says on the student's machine."""
    layout = lay_out(source, workspace.recipe, in_c=language.name == "c")
    workspace.stage(layout.files, layout.names)
    compiler, support = str(workspace.toolchain.path), []
    if CALLS in layout.files:  # labjudge's own code need not satisfy the flags
        workspace.attempt([compiler, "-x", "c", "-c", CALLS, "-o", ".calls.o"], whole=False)
        support = [".calls.o", "-ldl"]
    units = ["-x", "c" if language.name == "c" else "c++", *layout.units, "-x", "none", *support]
    argv = [compiler, *_NEUTRAL_FLAGS, *layout.options, *units, *(workspace.recipe.flags or ()), "-o", ".main", "-lm"]
    return finish(language, workspace, compiled=attempt_with_checks(workspace, workspace.toolchain, argv, whole=True))


def unit_choices(layout: Layout, workspace: Workspace) -> Iterator[list[str]]:
    """All the files; then without those that failed; then the main one alone. Drafts get zipped with a program."""
    yield layout.units
    if workspace.recipe.files:  # leaving out a teacher's file would let the student's code stand in for it
        return
    main, *others = layout.units
    log = "\n" + workspace.log()
    failed = {
        unit for unit in layout.units if re.search(rf"\n{re.escape(layout.names[unit])}:[\d:]+ (fatal )?error", log)
    }
    sound = [unit for unit in others if unit not in failed]
    if main not in failed and sound and sound != others:
        yield [main, *sound]
    if main not in failed and others:
        yield [main]


def finish(language: Language, workspace: Workspace, *, compiled: bool) -> Program | None:
    if compiled:
        return Program(
            language, {"main": workspace.collect(lambda name: name == ".main")[".main"]}, "main", workspace.names
        )
    log = workspace.log()
    if missing := sorted(set(re.findall(_WINDOWS_ONLY, log))):
        workspace.notes.append(say("compile.windows_only", names=missing[:5]))
    elif absent := re.search(r'fatal error: (.{1,100}): No such file.*\n.*#\s*include\s*"', log):
        workspace.notes.append(say("compile.own_file_missing", name=absent[1]))
    if re.search(r"undefined reference to .main'", log):
        workspace.notes.append(say("compile.no_main"))
    return None


def read_crash(facts: Facts, program: Program) -> Crash:
    if facts.signal == signal.SIGSEGV and _static_bytes(program.files[program.entry]) > MAX_MEMORY_BYTES:
        return Crash(out_of_memory=True)
    ending = printable(facts.stderr_end)
    refused = re.search(r"fopen: writing to (.{1,200}) is not allowed\n", ending)
    if refused and facts.signal == signal.SIGSEGV:
        return Crash(say("crash.write_refused"), say("crash.refused_file", file=refused[1]))
    thrown = re.search(
        r"terminate called after throwing an instance of '(.{1,200})'\n(?: +what\(\): +(.{1,300}))?", ending
    )
    if thrown and thrown[1] == "std::bad_alloc":
        return Crash(out_of_memory=True)
    if thrown:
        return Crash(detail=say("crash.raised", exception=": ".join(filter(None, thrown.groups()))))
    if failed := re.search(r"(?m)^main: (.{1,300}?):(\d{1,9}): .{0,300}?Assertion .(.{1,300})' failed", ending):
        file = restore_names(failed[1], program.names)
        return Crash(detail=say("crash.assertion", file=file, line=int(failed[2]), condition=failed[3]))
    if re.search(r"double free|(free|malloc|realloc|munmap_chunk)\(\): |corrupted (size|top|double)", ending):
        return Crash(detail=say("crash.heap_damaged"))
    return Crash()


def _static_bytes(executable: bytes) -> int:
    """The largest segment of a 64-bit ELF file. If it cannot be loaded, the kernel says only SIGSEGV."""
    try:
        table, entry_bytes, count = struct.unpack_from("<32xQ14xHH", executable)
        return max(int(struct.unpack_from("<40xQ", executable, table + at * entry_bytes)[0]) for at in range(count))
    except (struct.error, ValueError, OverflowError):
        return 0


def unoptimised(toolchain: Toolchain) -> list[str]:
    """Lets a C++ function end without its `return`. Optimised, it runs on into whatever code comes next."""
    return ["-O0", *["-fno-unreachable-traps"] * (toolchain.major >= 13)]
