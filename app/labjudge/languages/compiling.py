"""Turns a source into a program, or into the reason why it is none."""

import hashlib
import marshal
import re
import signal
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from labjudge.domain.cache import load, store
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import Message, say
from labjudge.domain.paths import cache_dir
from labjudge.domain.text import excerpt
from labjudge.languages.accelerators import with_sound_accelerators
from labjudge.languages.language import Language, Program
from labjudge.languages.recipe import PLAIN, Recipe
from labjudge.languages.source import Source
from labjudge.languages.toolchain import Toolchain
from labjudge.languages.workspace import COMPILE_LIMITS, Workspace, limit_passed
from labjudge.sandbox.facts import Exceeded, Facts

__all__ = ["Build", "Program", "cached_build", "compile_source", "self_test_source", "toolchain_of"]

MAX_LOG_BYTES = 8000

_MISTAKE = r':\d+(:\d+)?: error: |\(\d+,\d+\) (Error|Fatal: Syntax)|", line \d+'
_HOST_TROUBLE = (
    r"No space left|quota exceeded|temporarily unavailable|Killed signal|Can't (call|create)|while (linking|writing)"
)
_REFUSED_FLAG = r"(?m)^(\S+: )?(\S+: error: unrecognized |error: invalid flag: |Error: Illegal parameter: ).*"
_proven: set[tuple[Language, str]] = set()


@dataclass(frozen=True, slots=True)
class Build:
    program: Program | None
    """None is `compile_error`."""
    log: str
    compiler: str
    notes: tuple[Message, ...] = ()
    """For the report's remarks. They depend on the source alone, so anyone may see them."""
    authors_log: str = ""
    """Of a failure, with the teacher's hidden code left in. No student may see it."""


def compile_source(source: Source, recipe: Recipe = PLAIN) -> Build:
    """Raises JudgeFailure if the sandbox or the compiler itself is at fault."""
    build, last = with_sound_accelerators(lambda: _compile(source, recipe), failed=lambda made: not made[0].program)
    if build.program:
        return build
    # A missing header or a full disk reads like the student's mistake, so a correct program must be seen to compile.
    # One such proof serves all later failures that are plainly mistakes.
    language = source.language
    if recipe.flags and not recipe.make and (refused := re.search(_REFUSED_FLAG, build.log)):
        raise JudgeFailure("compile.bad_flag", tool=language.tool, said=refused[0][:200])
    plain = re.search(_MISTAKE, build.log) and not re.search(_HOST_TROUBLE, build.log)
    if plain and (language, build.compiler) in _proven:
        return build
    proof, _ = _compile(self_test_source(language, language.shortest), PLAIN)
    if proof.program is None:
        raise JudgeFailure("compile.broken_toolchain", tool=language.tool, log=proof.log[:500])
    _proven.add((language, build.compiler))
    if plain or limit_passed(last):
        return build
    build, last = _compile(source, recipe)  # the trouble may have passed by now
    killed = last.signal == signal.SIGKILL or re.search(rb"(?m)^[\w+.-]+: fatal error: Killed signal", last.stderr_end)
    if killed and not limit_passed(last):
        raise JudgeFailure("compile.killed", tool=language.tool)
    return build


def cached_build(source: Source, recipe: Recipe = PLAIN) -> Build:
    """For a problem's own programs. A submission is always compiled afresh."""
    compiler = toolchain_of(source.language).version
    key = hashlib.sha256(f"{source.digest} {recipe.digest} {compiler} {_code_digest()}".encode()).hexdigest()
    path = cache_dir("builds") / key
    if stored := load(path):
        files, entry, names, log = marshal.loads(stored)
        return Build(Program(source.language, files, entry, names), log, compiler)
    build = compile_source(source, recipe)
    if program := build.program:
        store(path, marshal.dumps((program.files, program.entry, program.names, build.log)))
    return build


def toolchain_of(language: Language) -> Toolchain:
    if toolchain := language.toolchain():
        return toolchain
    raise JudgeFailure("compile.no_compiler", language=language.title, tool=language.tool)


def self_test_source(language: Language, text: str = "") -> Source:
    name = f"selftest{language.extensions[0]}"
    return Source(name, language, {name: text or language.self_test}, name)


def _compile(source: Source, recipe: Recipe) -> tuple[Build, Facts]:
    language = source.language
    toolchain = toolchain_of(language)
    with Workspace(toolchain, recipe, bound_address_space=language.bound_address_space) as workspace:
        program = language.build(source, workspace)
    last = workspace.attempts[-1]
    said = workspace.log()
    if limit_passed(last):  # gcc takes a stopped child for a fault of its own, and asks for a bug report
        said = re.sub(r"(?ms)^\S+: internal compiler error: .*", "", said)
    shown = excerpt(said.strip("\n").encode(), MAX_LOG_BYTES)
    log = shown.text + "\n[…]" * shown.cut
    if program is None:
        workspace.notes += filter(None, [_why_stopped(last)])
        # A log stands on its own, for those who read nothing else.
        log = "\n".join(filter(None, [log, *map(str, workspace.notes)]))
        log = log if any(name in log for name in source.files) else f"{source.main}: {log}"
    return Build(program, log, toolchain.version, (*source.notes, *workspace.notes)), last


def _why_stopped(facts: Facts) -> Message | None:
    match limit_passed(facts):
        case Exceeded.CPU | Exceeded.WALL:
            return say("compile.too_slow", seconds=COMPILE_LIMITS.cpu_ms / 1000)
        case Exceeded.MEMORY | Exceeded.THREADS:
            return say("compile.too_much_memory", limit=COMPILE_LIMITS.memory_bytes)
        case Exceeded.OUTPUT:
            return say("compile.too_much_output", limit=COMPILE_LIMITS.output_bytes)
    if re.search(rb"relocation (truncated|overflow)|failed to convert GOTPCREL", facts.stderr_end):
        return say("compile.huge_globals")
    return None


@cache
def _code_digest() -> str:
    """Changes with the flags and the support files, so that no build outlives the code that made it."""
    here = Path(__file__).parent
    files = sorted({*here.rglob("*.py"), *here.glob("support/*.*")})
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
