"""The shell command that runs a student's own program on a counterexample."""

import shlex
from pathlib import PurePosixPath

from labjudge.domain.views import CounterexampleView

_INTERPRETERS = {"python": "python3", "java": "java"}
_ONE_LINE_UP_TO = 200


def reproducing_command(example: CounterexampleView, language: str, main_file: str) -> list[str] | None:
    """Its lines; None if the input is too long to be shown whole, or is not the program's own to read."""
    if example.dialogue or example.called or any(name == "input" or name.startswith("files/") for name in example.cut):
        return None
    if language in _INTERPRETERS:
        program = [_INTERPRETERS[language], main_file]
    else:
        program = [f"./{PurePosixPath(main_file).stem}"]
    command = shlex.join([*program, *example.args])
    lines = [line for name, text in example.files.items() for line in _fed(f"cat > {shlex.quote(name)}", text)]
    if not example.input:
        return [*lines, command]
    if twin := next((name for name, text in example.files.items() if text == example.input), None):
        return [*lines, f"{command} < {shlex.quote(twin)}"]
    return [*lines, *_fed(command, example.input)]


def _fed(command: str, text: str) -> list[str]:
    """A short input is quoted line by line, so that spaces at the ends of lines survive copying."""
    lines = text.removesuffix("\n").split("\n")
    if not text.endswith("\n"):
        return [f"printf '%s' {shlex.quote(text)} | {command}"]
    if len(text) <= _ONE_LINE_UP_TO:
        return [f"printf '%s\\n' {shlex.join(lines)} | {command}"]
    end = "END"
    while end in lines:
        end += "_"
    return [f"{command} <<'{end}'", *lines, end]
