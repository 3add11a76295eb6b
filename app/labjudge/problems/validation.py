"""Whether an input is one that the problem allows, as its validators say: exit status 42 if it is, 43 if not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from labjudge.checkers.program import ACCEPTS, CHECKER_LIMITS, REJECTS
from labjudge.checkers.runner_pool import RunnerPool, how_it_ended
from labjudge.domain.cases import Case
from labjudge.domain.messages import Message, say
from labjudge.domain.text import excerpt

_QUOTED_BYTES = 300


@dataclass(frozen=True, slots=True)
class Validator:
    programs: Sequence[RunnerPool]
    """Every one must accept."""
    arguments: Callable[[str, str], tuple[str, ...]] | None = None
    """For a program's name and a test's. With None, a program is given the case's own arguments."""

    def objection(self, case: Case, test: str) -> Message | None:
        """Under the rules that hold for this test. A validator that crashes, as by an assertion, has not accepted."""
        for program in self.programs:
            args = self.arguments(program.name, test) if self.arguments else case.args
            with program.runner() as runner:
                run = runner.run(Case(args, case.stdin, case.files), CHECKER_LIMITS)
            facts = run.facts
            if facts.exceeded or facts.exit_code not in (ACCEPTS, REJECTS):
                return say("validation.no_verdict", name=program.name, ending=how_it_ended(run))
            if facts.exit_code == REJECTS:
                said = excerpt(facts.stderr.strip() or facts.stdout.strip(), _QUOTED_BYTES).text
                return say("validation.rejects", name=program.name, said=said)
        return None

    def close(self) -> None:
        for program in self.programs:
            program.close()
