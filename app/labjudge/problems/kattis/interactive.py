"""An interactive package: its output validator is the interactor, and its samples are `.interaction` files."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from labjudge.checkers.program import ProgramChecker
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_data
from labjudge.problems.kattis.metadata import Metadata
from labjudge.problems.kattis.validators import Hinted
from labjudge.problems.problem import Test
from labjudge.problems.tasks.interaction import Interactor, with_interactor
from labjudge.problems.tasks.task import Task


def interactive_task(contents: Contents, metadata: Metadata, tests: Sequence[Test], answers: Mapping[str, str]) -> Task:
    interactors = {}
    for test in tests:
        hinted = test.checker if isinstance(test.checker, Hinted) else None
        program = hinted.checker if hinted else test.checker
        if not isinstance(program, ProgramChecker) or len(program.programs) != 1:
            raise Refusal("dialogues.one_interactor", file=metadata.yaml.file)
        answer = partial(read_data, contents, answers[test.name])
        interactors[test.name] = Interactor(program, answer, hinted.with_hint if hinted else None)
    for_made_up = Interactor(interactors[tests[0].name].program)
    return with_interactor(Task(), lambda test: interactors.get(test, for_made_up), contents.digest)


def sample_dialogues(contents: Contents) -> dict[str, bytes]:
    """By the sample's name. One needs no test."""
    files = sorted(name for name in contents.under("data/sample") if name.lower().endswith(".interaction"))
    return {
        file.partition("/")[2].rpartition(".")[0]: re.sub(rb"(?m)^([<>])", rb"\1 ", read_data(contents, file))
        for file in files
    }


@dataclass(frozen=True, slots=True)
class SampleDialogues:
    """Stands for the answers, as an `.ans` is for the interactor's eyes alone."""

    contents: Contents

    has_reference = False

    def to(self, test: Test) -> Produced:
        return Produced(dialogue=sample_dialogues(self.contents).get(test.name, b"") if test.sample else b"")

    def solve(self, case: Case) -> Produced:
        raise JudgeFailure("problems.no_reference", name=self.contents.name)

    def close(self) -> None:
        """Nothing was started."""
