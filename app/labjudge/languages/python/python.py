"""Python, with the system's own interpreter."""

import re
import sys
from collections.abc import Mapping

from labjudge.domain.limits import MIB
from labjudge.domain.messages import say
from labjudge.domain.text import printable
from labjudge.languages import lexing
from labjudge.languages.language import Crash, Language, Launch, Program, SourceFiles
from labjudge.languages.names import split_extension, staged_name, stem_of
from labjudge.languages.toolchain import Toolchain, ask_version, find_tool, installation
from labjudge.languages.workspace import SUPPORT, Workspace
from labjudge.sandbox.facts import Facts

# By default Python refuses to read or print a number of more than 4,300 digits.
_OPTIONS = ("-Xutf8", "-Xint_max_str_digits=0")
_COMPILED = (".start.pyc", ".main.code")
# A fixed seed keeps the order of a set, and so the verdict, the same from run to run.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "LC_ALL": "C.UTF-8", "OPENBLAS_NUM_THREADS": "1", "PYTHON_CPU_COUNT": "2"}
_ONLY_DEFINES = r"(?:import|from|def|class|async)\b|[@)\]}]|[\w, ]++(?::[^=\n]*+)?="
_HINTS = {
    "EOFError": "no_more_input",
    "ModuleNotFoundError": "no_module",
    "RecursionError": "recursion",
    **dict.fromkeys(("FileNotFoundError", "PermissionError", "OSError"), "no_files"),
}


def _toolchain() -> Toolchain | None:
    path = find_tool("python3")
    version = path and ask_version(path, "-V")
    return Toolchain(path, f"python {version}", installation(path)) if path and version else None


def _imported(text: str) -> set[str]:
    """Every word of the import statements: more than the modules, which does no harm."""
    statements = re.findall(
        r"(?m)^[ \t]*+(?:import|from)\b(?:\([^()]*+\)|\\\n|.)*+", lexing.code_only(text, lexing.PYTHON)
    )
    return set(re.findall(r"\w+", " ".join(statements)))


def _module(name: str) -> str:
    return name.split("/")[-2] if stem_of(name) == "__init__" and "/" in name else stem_of(name)


def does_something(text: str) -> bool:
    """More than to import and define."""
    return re.search(rf"(?m)^(?!{_ONLY_DEFINES})\S", lexing.code_only(text, lexing.PYTHON)) is not None


def _programs(files: Mapping[str, str]) -> list[str]:
    """Files that do something and that no other program imports. Tests are no programs."""
    if len(files) == 1:
        return [name for name, text in files.items() if text.strip()]
    imports = {name: _imported(text) for name, text in files.items()}
    acting = [name for name, text in files.items() if does_something(text)]
    tests = {
        name
        for name in files
        if imports[name] & {"unittest", "pytest", "setuptools"} or stem_of(name).startswith("test_")
    }
    modules = {_module(name) for name in files}
    importing = [name for name in files if imports[name] & modules]
    candidates = [name for name in acting if name not in tests] or acting or importing
    parts = {part for name in candidates for part in _reached(name, imports) if part != name}
    return [name for name in candidates if name not in parts] or candidates


def _reached(main: str, imports: Mapping[str, set[str]]) -> list[str]:
    modules = {name: _module(name) for name in imports if name != main}
    reached = [main]
    for name in reached:
        found = [other for other, module in modules.items() if module in imports[name]]
        reached += found
        for other in found:
            del modules[other]
    return reached


def _build(source: SourceFiles, workspace: Workspace) -> Program | None:
    places: dict[str, str] = {}
    for name in dict.fromkeys([source.main, *source.files]):
        places[name] = staged_name(split_extension(name)[0] + ".py", places.values())
    files = {
        place: _portable(source.files[name], workspace.recipe.writes_files).encode() for name, place in places.items()
    }
    names = {place: name for name, place in places.items()}
    reporter = (SUPPORT / "python_values.py").read_bytes() if workspace.recipe.checks else b""
    driver = {".driver.py": workspace.recipe.driver} if workspace.recipe.driver else {}
    workspace.stage({**files, **driver, ".start.py": reporter + _starter(files)}, names)
    # A draft that nothing imports may be as broken as it likes.
    checked = _reached(source.main, {name: _imported(text) for name, text in source.files.items()})
    check = (SUPPORT / "python_check.py").read_text(encoding="utf-8")
    home = "./" + places[source.main].rpartition("/")[0]
    # Alone, a script named `copy.py` must not hide the module that it imports.
    hiding = stem_of(source.main) in sys.stdlib_module_names | _imported(source.files[source.main])
    own_path = [] if len(files) == 1 and hiding else [home, "."]
    # Hidden files reach the program as bytecode alone, so no traceback can quote them.
    hidden = [places[name] for name in workspace.recipe.hidden if name in places]
    arguments = ["\n".join(own_path), "\n".join(hidden), *driver, *(places[name] for name in checked)]
    if not workspace.attempt([workspace.toolchain.path, "-ISB", *_OPTIONS, "-c", check, *arguments]):
        return None
    compiled = workspace.collect(lambda name: name in _COMPILED or name.removesuffix("c") in hidden)
    kept = {place: content for place, content in (files | compiled).items() if place not in hidden}
    return Program(PYTHON, kept, places[source.main], names)


def _starter(files: Mapping[str, bytes]) -> bytes:
    start = (SUPPORT / "python_start.py").read_bytes()
    if any(b"multiprocessing" in text for text in files.values()):
        return (SUPPORT / "python_semaphores.py").read_bytes() + start
    return start


def _portable(text: str, writes_files: bool) -> str:
    """The clean copy is UTF-8, whatever its first two lines say; and a read-only file is opened only to be read."""
    if not writes_files and ("r+" in text or "rb+" in text):
        text = re.sub(r"""(\bopen\(.{0,200}?["']rb?)\+(b?["'])""", r"\1\2", text)
    lines = text.split("\n", 2)
    return "\n".join(["#" if re.match(r"\s*+#.*coding[:=]", line) else line for line in lines[:2]] + lines[2:])


def _launch(program: Program, toolchain: Toolchain) -> Launch:
    argv = [str(toolchain.path), "-SB", *_OPTIONS, _COMPILED[0], program.entry]
    # Python 3.14 reads the size of its stack from its maps, and without them takes it for 4 MB.
    return Launch(lambda _: argv, _ENVIRONMENT, toolchain.readable, inspects_itself=True)


def _read_crash(facts: Facts, program: Program) -> Crash:
    if facts.exit_code != 1:
        return Crash()
    summary = say("crash.exit_code_or_exception")
    ending = printable(facts.stderr_end)
    frames = list(re.finditer(r'(?m)^  File "(.*)", line (\d{1,9})', ending))
    raised = re.search(r"(?m)^([\w.<>]+)(: .{0,300})?", ending[frames[-1].end() :].partition("\n")[2] if frames else "")
    if (raised and raised[1].endswith("MemoryError")) or ending.endswith("MemoryError\n"):
        return Crash(out_of_memory=True)
    if not raised:
        return Crash(summary)
    own = [frame for frame in frames if frame[1].removeprefix("./") in program.names]
    if own:
        file = program.names[own[-1][1].removeprefix("./")]
        detail = say("crash.raised_at", exception=raised[0], file=file, line=int(own[-1][2]))
    else:
        detail = say("crash.raised", exception=raised[0])
    if raised[1] == "RecursionError" and _memoises_with_a_low_limit(program):
        return Crash(say("crash.memoised_recursion"), detail)
    if hint := _HINTS.get(raised[1]):
        detail = say("crash.with_hint", detail=detail, hint=say(f"crash.hint_{hint}"))
    return Crash(summary, detail)


def _memoises_with_a_low_limit(program: Program) -> bool:
    """These two versions count calls that pass through C against a limit that no setting changes."""
    toolchain = _toolchain()
    if not (toolchain and toolchain.version.startswith(("python 3.12.", "python 3.13."))):
        return False
    return any(re.search(rb"\blru_cache\b|@(\w+\.)?cache\b", program.files.get(place, b"")) for place in program.names)


PYTHON = Language(
    name="python",
    title="Python",
    extensions=(".py", ".py3", ".pyw"),
    tool="python3",
    packages="python3",
    toolchain=_toolchain,
    not_code=lexing.PYTHON,
    mains=_programs,
    build=_build,
    launch=_launch,
    read_crash=_read_crash,
    time_factor=3,
    spare_bytes=16 * MIB,
    idle_bytes=7 * MIB,
    self_test="import sys\nprint(int(input()) + int(sys.argv[1]))\n",
)
