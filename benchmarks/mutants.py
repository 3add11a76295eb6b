"""How strong Samotnik's and Hanoi's tests and explanations are, measured on programs that are one edit from right.

A mutant is wrong if the checker refuses it on any random input. Whatever misses a target is named on standard error.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import islice, permutations, product
from random import Random

from benchmarks.mutation import Mutant, mutants, output_of
from benchmarks.rows import Row
from benchmarks.second_opinion import is_true_of_hanoi, is_true_of_samotnik
from labjudge.domain.cases import Case
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.puzzles.samotnik.board import HOLE, PEG, SPACE, places_of, to_case, with_cells
from labjudge.puzzles.samotnik.inputs import CROSS, SQUARE
from labjudge.puzzles.samotnik.moves import states

RANDOM_BOARDS = 3000


@dataclass(frozen=True, slots=True)
class Fate:
    wrong: bool
    verdict: Verdict | None = None
    has_counterexample: bool = False
    diagnosis: str | None = None
    falsely_diagnosed: bool = False

    @property
    def explicable(self) -> bool:
        return self.verdict is not None and self.verdict.is_explicable


def measure() -> list[Row]:
    return [row for name in ("samotnik", "hanoi") for row in _rows(name)]


def _rows(name: str) -> Iterator[Row]:
    every = list(mutants(open_problem(name).reference.read_text()))
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        fates = dict(zip(every, pool.map(_fate, [name] * len(every), every), strict=True))
    wrong = {mutant: fate for mutant, fate in fates.items() if fate.wrong}
    explicable = {mutant: fate for mutant, fate in wrong.items() if fate.explicable}
    diagnosed = {mutant: fate for mutant, fate in wrong.items() if fate.diagnosis}
    codes = ", ".join(
        f"{count} {code}" for code, count in Counter(f.diagnosis for f in diagnosed.values()).most_common()
    )
    yield _share(
        f"{name}: wrong mutants that fail the tests",
        {mutant: fate.verdict not in (Verdict.ACCEPTED, Verdict.JUDGE_ERROR) for mutant, fate in wrong.items()},
        f"{len(every)} mutants on {len(_inputs(name)):,} inputs",
    )
    yield _share(
        f"{name}: mutants that fail by answer or crash and get a counterexample",
        {mutant: fate.has_counterexample for mutant, fate in explicable.items()},
    )
    yield _share(
        f"{name}: diagnoses that are true",
        {mutant: not fate.falsely_diagnosed for mutant, fate in diagnosed.items()},
        codes,
    )


def _share(work: str, holds: dict[Mutant, bool], baseline: str = "") -> Row:
    for mutant in (mutant for mutant, good in holds.items() if not good):
        print(f"{work}: not {mutant.edit}", file=sys.stderr)
    count = sum(holds.values())
    return Row(work, f"{count} of {len(holds)}", baseline, f"{count / len(holds):.1%}", "all", count == len(holds))


def _fate(name: str, mutant: Mutant) -> Fate:
    problem = open_problem(name)
    program = compile(mutant.text, "mutant", "exec")
    if all(
        (output := output_of(program, case)) is not None
        and problem.puzzle.check(case, answer, output).verdict is Verdict.ACCEPTED
        for case, answer in _answers(name).items()
    ):
        return Fate(wrong=False)
    source = read_upload("mutant.py", mutant.text.encode())
    report = grade(problem, source)
    explanation = explain(problem, source, report)
    shown = explanation.counterexample is not None and not explanation.counterexample.secret
    if (diagnosis := explanation.diagnosis) is None:
        return Fate(True, report.verdict, shown)
    if name == "hanoi":
        read_off = (test.case() for test in problem.tests if test.name == diagnosis.test)
        case = next(read_off, None) or explanation.counterexample.case()
        true = is_true_of_hanoi(diagnosis, case, output_of(program, case))
    else:
        true = is_true_of_samotnik(diagnosis, ((case, output_of(program, case)) for case in _inputs(name)))
    return Fate(True, report.verdict, shown, diagnosis.code, not true)


@cache
def _answers(name: str) -> dict[Case, bytes]:
    reference = compile(open_problem(name).reference.read_text(), "reference", "exec")
    return {case: output_of(reference, case) for case in _inputs(name)}


@cache
def _inputs(name: str) -> list[Case]:
    if name == "samotnik":
        return list(islice(_random_boards(), RANDOM_BOARDS))
    # Hanoi has only 120 inputs. These are all those that run in a moment.
    return [Case((str(disks), *pegs)) for disks, pegs in product(range(1, 16), permutations("123", 2))]


def _random_boards() -> Iterator[Case]:
    chance = Random(4)
    while True:
        shape = chance.choice(
            (CROSS, SQUARE, with_cells(SQUARE, SPACE, chance.sample(range(49), chance.randint(1, 30))))
        )
        if chance.random() < 0.15:
            row = 7 * chance.randrange(7)
            shape = with_cells(shape, SPACE, range(row, row + 7))
        places = places_of(shape, HOLE)
        pegs = chance.choice((1, 2, chance.randint(0, len(places)), len(places) - chance.randint(0, 8)))
        board, moves = with_cells(shape, PEG, chance.sample(places, pegs)), chance.choice((0, 1, 1, 1, 2, 2, 3, 4, 6))
        if states(board, moves, most=150) is not None:
            yield to_case(board, moves)
