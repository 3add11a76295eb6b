"""Small inputs for the search for a counterexample, from a problem's own program: `generator SIZE SEED`."""

import sys
from collections.abc import Iterator

from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import Message, say
from labjudge.problems.files.testfiles import split_arguments
from labjudge.problems.outputs import Outputs

GENERATOR_LIMITS = Limits(cpu_ms=5000, output_bytes=MIB)
SEEDS = 10
SIZES = 20
DEFAULT_MAX_SIZE = 10
MAX_SIZE = 1_000_000

_ARGUMENTS = b"args:"


class Generator:
    """It prints the standard input. A first line such as `args: 4 fast` gives the arguments instead."""

    def __init__(self, program: Outputs, least: int, most: int, input_file: str | None) -> None:
        self._program = program
        self._sizes = _spread(least, most)
        self._input_file = input_file
        self._size_of: dict[Case, int] = {}

    def fresh(self) -> Iterator[Case]:
        offered: set[Case] = set()
        for size in self._sizes:
            for case in sorted((self._generate(size, seed) for seed in range(1, SEEDS + 1)), key=_length):
                if case not in offered:
                    offered.add(case)
                    self._size_of.setdefault(case, size)
                    yield case

    def smaller(self, case: Case) -> tuple[Case, ...]:
        """None: only the generator knows which inputs are valid, and `fresh` has offered its smaller ones."""
        return ()

    def size(self, case: Case) -> tuple[int, ...]:
        return self._size_of.get(case, sys.maxsize), _length(case)

    def is_repeatable(self) -> bool:
        """Otherwise two machines would show different counterexamples for one program."""
        runs = [_run(self._sizes[-1], seed) for seed in range(1, 4)]
        return all(self._program.on(*run) == self._program.afresh(*run) for run in runs)

    def close(self) -> None:
        self._program.close()

    def _generate(self, size: int, seed: int) -> Case:
        stdin = self._program.on(*_run(size, seed)).stdout
        args: tuple[str, ...] = ()
        if stdin.startswith(_ARGUMENTS):
            line, _, stdin = stdin.removeprefix(_ARGUMENTS).partition(b"\n")
            try:
                args = split_arguments(line.decode(errors="replace"), self._program.name)
            except Refusal as refusal:
                raise JudgeFailure(refusal.message) from refusal
        return Case(args, stdin, ((self._input_file, stdin),) if self._input_file else ())


def _run(size: int, seed: int) -> tuple[Case, Limits, Message]:
    return Case((str(size), str(seed))), GENERATOR_LIMITS, say("problems.on_size", size=size, seed=seed)


def _length(case: Case) -> int:
    return len(case.stdin) + sum(map(len, case.args))


def _spread(least: int, most: int) -> list[int]:
    """Every size if there are few; otherwise the smallest ones, then ever longer steps to the largest."""
    if most - least < SIZES:
        return list(range(least, most + 1))
    half = SIZES // 2
    steps = (least + round((half - 1) * ((most - least) / (half - 1)) ** (step / half)) for step in range(1, half + 1))
    return sorted({*range(least, least + half), *steps})
