"""A package's input validators, and the accepted submission that answers the inputs which they allow."""

from collections.abc import Sequence
from functools import partial

from labjudge.domain.verdicts import Verdict
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table
from labjudge.problems.files.testfiles import checked_arguments
from labjudge.problems.kattis.data import Node
from labjudge.problems.kattis.metadata import Metadata
from labjudge.problems.kattis.validators import runners, words
from labjudge.problems.outputs import Outputs
from labjudge.problems.problem import Solution
from labjudge.problems.solutions import programs_in
from labjudge.problems.tasks.task import Task
from labjudge.problems.validation import Validator

_FOLDERS = ("input_validators", "input_format_validators")
_FLAG_KEYS = ("input_validator_args", "input_validator_flags")


def read_input_validators(contents: Contents, metadata: Metadata, root: Node) -> Validator | None:
    """One in a language that labjudge lacks, such as Checktestdata, fails when it is first asked."""
    names = [name for folder in _FOLDERS for name in programs_in(contents, folder)]
    programs = [runners(contents, name, metadata.constants) for name in names]
    settings = {test.name: test.settings_with(*_FLAG_KEYS) for test in root.tests()} if names else {}
    return Validator(programs, lambda program, test: _flags(settings[test], program)) if names else None


def _flags(settings: Table, program: str) -> tuple[str, ...]:
    """They are given for all validators, by the name of each, or as a table of `name` and `flags`."""
    key = next((key for key in _FLAG_KEYS if key in settings), _FLAG_KEYS[0])
    file = program.rpartition("/")[2]
    names = (file, file.rpartition(".")[0])
    if settings.is_table(key):
        table = settings.table(key)
        if "flags" not in table:
            settings, key = table, next((name for name in names if name in table), file)
        elif table.text("name") not in (None, *names):
            return ()
    return checked_arguments(words(settings, key), settings.file)


def accepted_solver(contents: Contents, solutions: Sequence[Solution], task: Task) -> Outputs | None:
    from labjudge.languages.registry import language_of

    accepted = (each for each in solutions if each.verdicts == (Verdict.ACCEPTED,))
    names = filter(None, (contents.find(f"submissions/{each.name}") for each in accepted))
    runnable = (name for name in names if any(map(language_of, contents.under(name) or [name])))
    return next(map(partial(Outputs, contents, task=task), runnable), None)
