"""The key `validator` of `problem.toml`."""

from functools import partial

from labjudge.checkers.runner_pool import RunnerPool, built
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.tables import Table
from labjudge.problems.native.judging import program_named
from labjudge.problems.solutions import read_source
from labjudge.problems.tasks.task import Task
from labjudge.problems.validation import Validator


def read_validator(contents: Contents, manifest: Table) -> Validator | None:
    if "validator" not in manifest:
        return None
    name = program_named(contents, manifest, "validator")
    build = partial(built, name, partial(read_source, contents, name), Task().cached_build)
    return Validator((RunnerPool(name, build),))
