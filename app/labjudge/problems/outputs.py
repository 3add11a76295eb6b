"""What a problem's own program produces, computed in the sandbox once and then kept on disk."""

import contextlib
import hashlib
import marshal
from dataclasses import astuple, fields
from functools import cached_property, partial
from pathlib import Path

from labjudge.checkers.runner_pool import RunnerPool, built, how_it_ended
from labjudge.domain import cache
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message, say
from labjudge.domain.paths import cache_dir
from labjudge.domain.verdicts import Verdict
from labjudge.problems.files.contents import Contents
from labjudge.problems.solutions import read_source
from labjudge.problems.tasks.task import Task
from labjudge.sandbox.facts import Exceeded

# Releases that share a cache must not read each other's entries.
_FORMAT = [(each.name, str(each.type)) for each in fields(Produced)]


class Outputs:
    """Safe across threads and processes: an entry appears whole, and one that was damaged is computed again."""

    def __init__(self, contents: Contents, program: str, task: Task) -> None:
        self.name = program
        self._contents, self._task = contents, task
        build = partial(built, program, partial(read_source, contents, program, task.shapes), task.cached_build)
        self._runners = RunnerPool(program, build, task.policy)

    def on(self, case: Case, limits: Limits, occasion: Message) -> Produced:
        """`occasion` says, if the program fails, what it was run on."""
        path = self._folder / _digest(case)
        if kept := _read(path):
            return kept
        produced = self.afresh(case, limits, occasion)
        # A full disk only costs time.
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            cache.store(path, marshal.dumps(astuple(produced)))
        return produced

    def afresh(self, case: Case, limits: Limits, occasion: Message) -> Produced:
        with self._runners.runner() as runner:
            execution = self._task.run(runner, case, limits)
        if execution.failure:
            is_stuck = execution.produced.dialogue is not None and execution.run.facts.exceeded is Exceeded.WALL
            ending = execution.failure.message if is_stuck else how_it_ended(execution.run)
            if execution.run.facts.succeeded:  # a unit test failed, say
                ending = execution.failure.detail or execution.failure.message
        elif (check := execution.check) and check.verdict is not Verdict.ACCEPTED:
            ending = say("dialogues.reference_rejected", why=check.staff_note or check.message or "")
        else:
            return execution.produced
        raise JudgeFailure("problems.program_failed", name=self.name, occasion=occasion, ending=ending)

    def close(self) -> None:
        self._runners.close()

    @cached_property
    def _folder(self) -> Path:
        files = self._contents.under(self.name) or [self.name]
        as_read = ascii((self._contents.digest_of(files), self._contents.encodings, self._task.digest, _FORMAT))
        return cache_dir("answers") / hashlib.sha256(as_read.encode()).hexdigest()


def _read(path: Path) -> Produced | None:
    try:
        values = marshal.loads(cache.load(path) or b"")
    except (EOFError, ValueError, TypeError):
        return None
    return Produced(*values) if isinstance(values, tuple) and len(values) == len(_FORMAT) else None


def _digest(case: Case) -> str:
    whole = hashlib.sha256(ascii((case.args, len(case.stdin), [(name, len(it)) for name, it in case.files])).encode())
    for content in (case.stdin, *(content for _, content in case.files)):
        whole.update(content)
    return whole.hexdigest()
