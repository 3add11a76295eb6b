"""Names a program's mistake by finding the flawed solver that prints the same on every test."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, permutations, product

from labjudge.checkers.multiset import Multiset
from labjudge.domain.messages import Message, say
from labjudge.domain.reports import Diagnosis
from labjudge.domain.verdicts import Verdict
from labjudge.puzzles.puzzle import Observation, first_failure
from labjudge.puzzles.samotnik.board import HOLE, PEG, SPACE, Board, board_of, moves_of
from labjudge.puzzles.samotnik.checking import Duplicates, each_once, output_digest, pegs_digest
from labjudge.puzzles.samotnik.moves import DIRECTIONS, TRUE_RULES, Effort, Rules, states, states_in_place
from labjudge.puzzles.samotnik.reading import spelled

# No program prints more boards than this within 16 MiB. A flaw that would is ruled out, and so costs little time.
MOST_SEQUENCES = 400_000
# For all flaws together. If a program crashed on the shallow tests, hundreds of flaws are left to try on the deep ones.
MOST_STEPS = 1_500_000


@dataclass(frozen=True, slots=True)
class Flaw:
    code: str
    message: Message
    rules: Rules = TRUE_RULES
    extra_moves: int = 0
    once: bool = False
    """It prints each state once."""
    search: Callable[..., Counter[Board] | None] = states


def diagnose(observations: Sequence[Observation], duplicates: Duplicates) -> Diagnosis | None:
    failed = first_failure(observations)
    if failed and failed.slip:
        return Diagnosis(failed.slip, Message(f"samotnik.{failed.slip}"), failed.name)
    ended = [seen for seen in observations if seen.result.verdict.ran_to_its_end]
    if all(seen.result.verdict is Verdict.ACCEPTED for seen in ended):
        return None
    # Shallow tests rule out nearly every flaw at no cost, while a flawed search of a deep one may be huge.
    ended.sort(key=lambda seen: (moves_of(seen.case), seen.result.verdict is Verdict.ACCEPTED))
    fitting: list[Diagnosis] = []
    effort = Effort()
    for flaw in flaws(duplicates):
        if effort.steps > MOST_STEPS:  # a flaw that is not tried might fit too
            return None
        if (hint := Diagnosis(flaw.code, flaw.message)) not in fitting and _explains(flaw, ended, duplicates, effort):
            fitting.append(hint)
    return fitting[0] if len(fitting) == 1 else None


def flaws(duplicates: Duplicates) -> Iterator[Flaw]:
    if duplicates is Duplicates.KEEP:
        yield Flaw("duplicates_dropped", say("samotnik.duplicates_dropped"), once=True)
    if duplicates is Duplicates.ONCE:
        yield Flaw("duplicates_kept", say("samotnik.duplicates_kept"))
    for once in {Duplicates.KEEP: [False], Duplicates.ONCE: [True], Duplicates.EITHER: [False, True]}[duplicates]:
        for count in range(1, len(DIRECTIONS) + 1):
            for left_out in combinations(DIRECTIONS, count):
                names = [Message(f"samotnik.from_{direction}") for direction in left_out]
                rules = Rules(tuple(direction for direction in DIRECTIONS if direction not in left_out))
                yield Flaw("missing_direction", say("samotnik.missing_direction", directions=names), rules, once=once)
        forward = Rules(between=PEG, between_becomes=HOLE)
        yield Flaw("forward_moves", say("samotnik.forward_moves"), forward, once=once)
        for (key, rules), hidden in product(_off_board_rules(), (False, True)):
            yield Flaw(
                "off_board", say(f"samotnik.off_board_{key}"), replace(rules, hidden_in_spaces=hidden), once=once
            )
        yield from _off_board_in_place(once)
        yield Flaw("wrong_depth", say("samotnik.too_deep"), extra_moves=1, once=once)
        yield Flaw("wrong_depth", say("samotnik.too_shallow"), extra_moves=-1, once=once)


def _off_board_rules() -> Iterator[tuple[str, Rules]]:
    free = HOLE + SPACE
    # Many programs pad the board with spaces to spare themselves tests of bounds, and then jump into the padding too.
    for margin in (TRUE_RULES.margin, SPACE):
        yield "both", Rules(between=free, far=free, margin=margin)
        for spaces_return in (False, True):
            yield "far", Rules(far=free, margin=margin, spaces_return=spaces_return)
    for spaces_return in (False, True):
        yield "between", Rules(between=free, spaces_return=spaces_return)


def _off_board_in_place(once: bool) -> Iterator[Flaw]:
    for key, rules in _off_board_rules():
        # Where both cells may be spaces, turning one into a hole moves no peg.
        if key != "both" and not rules.spaces_return:
            for order, directions_first in product(permutations(DIRECTIONS), (False, True)):
                message, search = (
                    say(f"samotnik.off_board_{key}"),
                    partial(states_in_place, directions_first=directions_first),
                )
                yield Flaw("off_board", message, replace(rules, directions=order), once=once, search=search)


def _explains(flaw: Flaw, ended: Sequence[Observation], duplicates: Duplicates, effort: Effort) -> bool:
    shows = False
    for seen in ended:
        moves = moves_of(seen.case)
        if flaw.extra_moves and moves == 0:
            continue
        depth = moves + flaw.extra_moves
        found = flaw.search(board_of(seen.case), depth, flaw.rules, most=MOST_SEQUENCES, effort=effort)
        if found is None:
            return False
        predicted = each_once(found) if flaw.once else found
        if seen.result.verdict is Verdict.ACCEPTED:
            if not _is_right(seen, predicted, duplicates):
                return False
        elif not _was_printed(seen, predicted, pegs_only=flaw.code == "off_board"):
            return False
        else:
            shows = shows or not _is_right(seen, predicted, duplicates)
    return shows


def _is_right(seen: Observation, predicted: Multiset, duplicates: Duplicates) -> bool:
    right = states(board_of(seen.case), moves_of(seen.case), most=MOST_SEQUENCES)
    return right is not None and any(predicted.items() == answer.items() for answer in duplicates.answers(right))


def _was_printed(seen: Observation, predicted: Multiset, *, pegs_only: bool) -> bool:
    boards = {spelled(board): count for board, count in predicted.items()}
    if pegs_only:
        return seen.result.digest.endswith(pegs_digest(boards))
    return seen.result.digest == output_digest(boards)
