"""Every character counts, spaces too. Only the kind of line end, and the last line's end, do not."""

from dataclasses import dataclass

from labjudge.checkers.checker import Check
from labjudge.checkers.lines import RIGHT, digest, first_difference, line_at
from labjudge.domain.cases import Case
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict

_WHITE_SPACE = b" \t\r\n"


@dataclass(frozen=True, slots=True)
class Exact:
    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        wanted, printed = _plain_line_ends(expected), _plain_line_ends(actual)
        # One empty line without its line end is no output at all.
        if wanted.removesuffix(b"\n") == printed.removesuffix(b"\n"):
            return Check(Verdict.ACCEPTED, RIGHT)
        offset = first_difference(wanted, printed)
        line = printed.count(b"\n", 0, offset) + 1
        if offset == len(printed):
            message = say("checker.ends_early", line=line)
            detail = say("checker.expected_next", expected=line_at(wanted, offset))
        elif offset == len(wanted):
            message = say("checker.goes_on", line=line)
            detail = say("checker.printed_next", actual=line_at(printed, offset))
        else:
            message = say("checker.differs", line=line)
            detail = say("checker.expected_got", expected=line_at(wanted, offset), actual=line_at(printed, offset))
        if wanted.translate(None, _WHITE_SPACE) == printed.translate(None, _WHITE_SPACE):
            message = say("checker.spacing", line=line)
        return Check(Verdict.WRONG_ANSWER, digest(printed), message, detail)


def _plain_line_ends(output: bytes) -> bytes:
    output = output.replace(b"\r\n", b"\n")
    return output if not output or output.endswith(b"\n") else output + b"\n"
