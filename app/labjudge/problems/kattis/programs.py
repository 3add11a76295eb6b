"""A package's submissions and validators as programs that the sandbox can run."""

import contextlib
import hashlib
import marshal
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from labjudge.checkers.program import GIVEN_NAMES
from labjudge.checkers.runner_pool import built
from labjudge.domain import cache
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.limits import MIB
from labjudge.domain.paths import cache_dir
from labjudge.domain.text import excerpt
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_bytes, read_data
from labjudge.problems.files.testfiles import is_text_name, read_attachment
from labjudge.problems.kattis.documents import with_constants
from labjudge.problems.solutions import read_source
from labjudge.problems.tasks.task import Task

if TYPE_CHECKING:
    from labjudge.languages.language import Program
    from labjudge.languages.source import Source

BUILD_SECONDS = 60
MAX_VALIDATOR_BYTES = 64 * MIB

# The legacy format takes any `.py` without a `python3` first line for Python 2, which its users no longer mean.
_PYTHON_2 = re.compile(r"""\A#!.*python2|^[ \t]*print[ \t]+["'\w]|(?<![\w.])(?:raw_input|xrange)\(""", re.MULTILINE)
_BOTH_PYTHONS = re.compile(r"\A#!.*python3|\b(?:raw_input|xrange) *=|def (?:raw_input|xrange)\b")
# What the format promises to a script. The sandbox allows no `chmod`, and every file that a build leaves may be run.
_TOOLS = {"cc": 'exec gcc "$@"', "c++": 'exec g++ "$@"', "python": 'exec python3 "$@"', "chmod": "exit 0"}
_SCRIPT_NAMES = ("build", "run", "makefile")
_SCRIPT_ENDINGS = (".sh", ".bash", ".awk", ".pl", ".mk")
_PATH = ".tools:/usr/bin:/bin"


def package_source(
    contents: Contents, name: str, constants: Mapping[str, str], entry_point: str | None = None
) -> "Source":
    """Raises a Refusal that names a language which labjudge lacks."""
    source = read_source(contents, name)
    named = [file for file in source.files if entry_point in (file, file.rpartition(".")[0].replace("/", "."))]
    source = replace(source, main=named[0]) if named else source
    main = source.files[source.main]
    if source.language.name == "python" and _PYTHON_2.search(main) and not _BOTH_PYTHONS.search(main):
        raise Refusal("problems.missing_language", language="Python 2")
    return replace(source, files={file: with_constants(text, constants) for file, text in source.files.items()})


def compiled_validator(contents: Contents, name: str, constants: Mapping[str, str]) -> "Program":
    """Other files in its folder, such as a list of words, are in its working folder too."""
    from labjudge.languages.registry import is_source_name

    program = built(name, partial(package_source, contents, name, constants), Task().cached_build)
    _check_size(contents, name)
    taken = {*GIVEN_NAMES, *(file.partition("/")[0] for file in program.files)}
    others = {file[len(name) + 1 :]: file for file in contents.under(name) if not is_source_name(file)}
    data = {
        path: read_attachment(contents, file) for path, file in others.items() if path.partition("/")[0] not in taken
    }
    return replace(program, files=program.files | data)


def scripted_program(contents: Contents, name: str, constants: Mapping[str, str]) -> "Program":
    """A validator with a `build` script, a `run` script or both."""
    from labjudge.languages.language import Launch, Program
    from labjudge.languages.registry import LANGUAGES

    _check_size(contents, name)
    files = {f".tools/{tool}": f"#!/bin/sh\n{line}\n".encode() for tool, line in _TOOLS.items()}
    for file in contents.under(name):
        files[file[len(name) + 1 :]] = _scripts_file(contents, file, constants)
    files = _after_build(name, files) if "build" in files else files
    if "run" not in files:
        raise JudgeFailure("kattis.no_run", name=name)
    files["feedback/.empty"] = b""
    launch = Launch(lambda limits: _command("run", files), {"PATH": _PATH}, executable=frozenset(files))
    return Program(replace(LANGUAGES["c"], launch=lambda *_: launch, spare_threads=48), files, "run")


def _scripts_file(contents: Contents, file: str, constants: Mapping[str, str]) -> bytes:
    """Any bytes can look like text, so only a file's name may say that it is."""
    from labjudge.languages.registry import is_source_name

    name = file.rpartition("/")[2].lower()
    if not (name in _SCRIPT_NAMES or name.endswith(_SCRIPT_ENDINGS) or is_source_name(name) or is_text_name(name)):
        return read_bytes(contents, file)
    text = with_constants(read_data(contents, file).decode(errors="surrogateescape"), constants)
    return text.encode(errors="surrogateescape")


def _check_size(contents: Contents, name: str) -> None:
    if sum(contents.sizes[file] for file in contents.under(name)) > MAX_VALIDATOR_BYTES:
        raise JudgeFailure("problems.too_large", name=name, limit=MAX_VALIDATOR_BYTES)


def _command(script: str, files: Mapping[str, bytes]) -> list[str]:
    return [f"./{script}"] if files[script].startswith((b"#!", b"\x7fELF")) else ["/bin/sh", f"./{script}"]


def _after_build(name: str, files: dict[str, bytes]) -> dict[str, bytes]:
    from labjudge.languages.workspace import COMPILE_LIMITS
    from labjudge.sandbox.policy import COMPILER
    from labjudge.sandbox.sandbox import Sandbox

    kept = cache_dir("builds") / hashlib.sha256(ascii(sorted(files.items())).encode()).hexdigest()
    if made_before := cache.load(kept):
        return dict(marshal.loads(made_before))
    with Sandbox(COMPILER, files=files, executable=files) as box:
        facts = box.run(
            _command("build", files), replace(COMPILE_LIMITS, cpu_ms=1000 * BUILD_SECONDS), env={"PATH": _PATH}
        )
        if not facts.succeeded:
            raise JudgeFailure("program.does_not_compile", name=name, log=excerpt(facts.stderr, 1000).text)
        made = box.collect(lambda file: True)
    with contextlib.suppress(OSError):
        cache.store(kept, marshal.dumps(made))
    return made
