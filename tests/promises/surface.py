"""What programs and stored reports rely on, one line for each thing. `python -m tests.promises.surface` adds what is
new to `surface.txt`. No line is ever taken out of that file."""

import enum
import importlib
import inspect
import string
from pathlib import Path

import typer.main

import labjudge
from labjudge.cli.main import build
from labjudge.domain.messages import catalogue, catalogue_files

PROMISED = Path(__file__).with_name("surface.txt")
# Where 1.0.0 had them. Names that came later are promised only as `labjudge.NAME`.
PYTHON = {
    "checkers.checker": "Check",
    "domain.cases": "Case",
    "domain.figures": "Figure",
    "domain.messages": "verbatim",
    "domain.reports": "Counterexample Diagnosis Evidence Explanation GroupResult Report TestResult",
    "domain.views": "view CounterexampleView DiagnosisView EvidenceView FigureView GroupView ReportView TestView",
    "judge.explaining": "explain",
    "judge.grading": "grade",
    "languages.uploads": "read_path read_upload",
    "problems.loading": "open_problem",
    "puzzles.puzzle": "Observation PuzzleKind",
}


def commands(group=None, path="labjudge"):
    for name, command in (group or typer.main.get_command(build())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def parameters(name, function):
    for at, each in enumerate(inspect.signature(function).parameters.values(), 1):
        yield f"python {name}: {'keyword' if each.kind is each.KEYWORD_ONLY else at} is {each.name}"


def public(name, thing):
    yield f"python {name}"
    if isinstance(thing, enum.EnumType):
        yield from (f"python {name}.{member.name} is {member.value}" for member in thing)
    elif thing in (labjudge.Checker, labjudge.Puzzle):
        for method, function in inspect.getmembers(thing, inspect.isfunction):
            yield from parameters(f"{name}.{method}", function) if not method.startswith("_") else ()
    elif thing not in (labjudge.Problem, labjudge.Source):  # which a program only passes on
        yield from parameters(name, thing)


def surface():
    for name, command in commands():
        yield f"command {name}"
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        yield from (f"command {name}: argument {at} is {each.name}" for at, each in enumerate(arguments, 1))
        options = [each for each in command.params if each not in arguments]
        yield from (f"command {name} {flag}" for each in options for flag in (*each.opts, *each.secondary_opts))
    for module, names in PYTHON.items():
        for name in names.split():
            yield from parameters(f"{module}.{name}", getattr(importlib.import_module(f"labjudge.{module}"), name))
    for name in labjudge.__all__:
        yield from public(f"labjudge.{name}", getattr(labjudge, name))
    # Reports are stored with the codes and parameters of their messages.
    for area, path in catalogue_files().items():
        if path.relative_to(Path(labjudge.__file__).parent).parts[0] not in ("cli", "web", "services", "db"):
            for key, entry in catalogue(area).items():
                fields = {name for _, name, _, _ in string.Formatter().parse(entry["en"]) if name}
                yield " ".join(("message", f"{area}.{key}", *sorted(fields)))


def promised():
    return set(PROMISED.read_text().splitlines())


if __name__ == "__main__":
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised() | set(surface()))))
