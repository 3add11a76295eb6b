"""The checkers that a problem can name. Each is a dataclass, and its fields are its options."""

from labjudge.checkers.checker import Checker
from labjudge.checkers.exact import Exact
from labjudge.checkers.tokens import Tokens
from labjudge.checkers.trimmed import Trimmed
from labjudge.checkers.unordered import UnorderedBlocks, UnorderedLines

CHECKERS: dict[str, type[Checker]] = {
    "tokens": Tokens,
    "exact": Exact,
    "trimmed": Trimmed,
    "unordered-lines": UnorderedLines,
    "unordered-blocks": UnorderedBlocks,
}


def built_in(checker: Checker) -> Checker | None:
    """Itself if it is one of these. A checker that only adds words to another's holds that one as `checker`."""
    inner: Checker = getattr(checker, "checker", checker)
    return inner if type(inner) in CHECKERS.values() else None
