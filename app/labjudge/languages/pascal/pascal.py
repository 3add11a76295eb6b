"""Pascal, with Free Pascal."""

import re
from pathlib import Path

from labjudge.domain.messages import say
from labjudge.domain.text import printable
from labjudge.languages import lexing
from labjudge.languages.language import Crash, Language, Program, SourceFiles
from labjudge.languages.names import extension_of
from labjudge.languages.pascal import pascal_sources
from labjudge.languages.recipe import Checks
from labjudge.languages.toolchain import Toolchain, ask_version, find_tool
from labjudge.languages.workspace import SUPPORT, Workspace
from labjudge.sandbox.facts import Facts

# -n: no fpc.cfg, so that every host compiles alike. -Sgic: goto, inline and `+=`, as the stock fpc.cfg has them.
# -O1: -O2 keeps variables in registers, where one that was never set stops being zero. -gl: lines for run-time errors.
_FLAGS = ("-n", "-Sgic", "-O1", "-gl", "-XX", "-CX", "-l-", "-v0ew", "-Se20", "-B", "-omain")
# Range, overflow and I/O checks; -gt fills local variables with a pattern.
_CHECKED_FLAGS = {Checks.ERRORS: ("-O-", "-Cr", "-Co", "-Ci", "-gt"), Checks.MEMORY: ("-O-",)}
_CHECKS_UNIT = "labjudge_checks"
_MODES = {"fpc": ("-Mfpc",), "objfpc": ("-Mobjfpc", "-Sh"), "tp": ("-Mtp",), "delphi": ("-Mdelphi",)}
_RUN_TIME_ERRORS = {2, 3, 5, 6, *range(100, 107), 200, 201, 202, 204, 205, 207, 208, 210, 215, 216, 217, 227}
_HEAP_OVERFLOW = 203


def _toolchain() -> Toolchain | None:
    """The compiler proper, which `fpc` would only look up and start."""
    path = find_tool("ppcx64", "ppca64")
    version = path and ask_version(path, "-iV")
    return Toolchain(path, f"fpc {version}", (str(path.parent),)) if path and version else None


def _build(source: SourceFiles, workspace: Workspace) -> Program | None:
    files, names = pascal_sources.staged(source, dict(workspace.recipe.files))
    if workspace.recipe.checks:
        files[f"{_CHECKS_UNIT}.pas"] = (SUPPORT / "checks.pas").read_bytes()
    workspace.stage(files, names)
    compiler = workspace.toolchain.path
    units = [f"-Fu{folder}/*" for folder in compiler.parent.glob("units/*-linux")]
    libraries = [f"-Fl{start.parent}" for start in Path("/usr/lib/gcc").glob("*/*/crtbegin.o")]
    mains = [main for main in (pascal_sources.MAIN, pascal_sources.NARROW_MAIN) if main in files]
    options = [str(compiler), *_FLAGS, *units, *libraries]
    added = [_CHECKS_UNIT] if workspace.recipe.writes_files else [_CHECKS_UNIT, pascal_sources.READ_ONLY_UNIT]
    if first_units := [unit for unit in added if f"{unit}.pas" in files]:
        options.append(f"-Fa{','.join(first_units)}")
    flags, checks = workspace.recipe.flags, _CHECKED_FLAGS.get(workspace.recipe.checks, ())
    dialects = [_MODES[mode] for mode in _modes(source)] if flags is None else [flags]
    compiled = any(workspace.attempt([*options, *dialect, *checks, main]) for main in mains for dialect in dialects)
    if pascal_sources.is_part(source.files[source.main]):
        workspace.notes.append(say("compile.only_a_unit", name=source.main))
    elif compiled and (made := workspace.collect(lambda name: name == "main")):
        return Program(PASCAL, made, "main", names)
    elif absent := re.search(r"Can't find unit ([\w.]{1,100}) used", workspace.log()):
        graphical = re.fullmatch(r"(?i)(win|ptc)?graph|forms|interfaces|dialogs|vcl\..*", absent[1])
        workspace.notes.append(
            say("compile.needs_a_screen" if graphical else "compile.own_file_missing", name=absent[1])
        )
    return None


def _modes(source: SourceFiles) -> list[str]:
    """A `{$mode}` directive overrides these. Without one, the first is what the student's own tool would use."""
    text = source.files[source.main]
    if len(source.files) == 1 and re.search(r"(?i)\{\$mode\s", text):
        return ["fpc", "objfpc"] if extension_of(source.main) != ".lpr" else ["objfpc"]
    if extension_of(source.main) == ".dpr" or re.search(r"(?i)\{\$apptype\s|\bSystem\.SysUtils\b", text):
        return ["delphi", "fpc", "objfpc"]
    if extension_of(source.main) == ".lpr":
        return ["objfpc", "fpc", "delphi"]
    return list(_MODES)


def _read_crash(facts: Facts, program: Program) -> Crash:
    ending = printable(facts.stderr_end)
    if facts.exit_code == _HEAP_OVERFLOW or (facts.exit_code == 217 and "\nEOutOfMemory: " in ending):
        return Crash(out_of_memory=True)
    if facts.exit_code is None or facts.exit_code not in _RUN_TIME_ERRORS:
        return Crash()
    wording = "crash.pascal" if facts.exit_code > 100 else "crash.pascal_or_halt"
    summary = say(wording, code=facts.exit_code, meaning=say(f"crash.pascal_{facts.exit_code}"))
    places = re.findall(r"line (\d{1,9}) of (.+)", ending)
    place = next(
        ({"line": int(line), "file": program.names[file]} for line, file in places if file in program.names), None
    )
    if raised := re.search(r"unhandled exception occurred at .{0,30}\n(.{1,300})", ending):
        return Crash(summary, say("crash.raised_at" if place else "crash.raised", exception=raised[1], **place or {}))
    return Crash(summary, say("crash.at", **place) if place else None)


PASCAL = Language(
    name="pascal",
    title="Pascal",
    extensions=(".pas", ".pp", ".p", ".dpr", ".lpr", ".pascal"),
    companions=(".inc",),
    tool="fpc",
    packages="fp-compiler fp-units-fcl",
    toolchain=_toolchain,
    not_code=lexing.PASCAL,
    mains=pascal_sources.programs,
    build=_build,
    read_crash=_read_crash,
    self_test="uses crt, SysUtils; var n: longint; begin ClrScr; readln(n); writeln(n + StrToInt(ParamStr(1))) end.\n",
)
