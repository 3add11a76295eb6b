"""The places at which a program may be edited, and what a language says about editing them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from labjudge.languages.editing.tokens import Token


class Role(Enum):
    STATEMENT = auto()
    """With no tokens, it is a gap in which one may be missing."""
    CONDITION = auto()
    VALUE = auto()
    EFFECT = auto()
    """An expression whose value is not used, as in the head of C's `for`."""
    NO_VALUE = auto()
    """The gap after a variable that is declared without a first value."""
    FIXED = auto()
    """Nothing can be chosen here at run time, so each edit needs a build of its own."""


class Type(Enum):
    WHOLE = auto()
    REAL = auto()
    CHARACTER = auto()
    CONSTANT = auto()
    TEXT = auto()
    UNKNOWN = auto()


class Variable(NamedTuple):
    type: Type
    is_array: bool = False

    @property
    def is_number(self) -> bool:
        return not self.is_array and self.type is not Type.TEXT


class Rank(IntEnum):
    """How often an edit of its kind mends a beginner's program. The likelier is tried, and told, first."""

    COMMON = 0
    LIKELY = 1
    POSSIBLE = 2
    RARE = 3


class Rewrite(NamedTuple):
    start: int
    end: int
    text: str
    rank: Rank


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """A statement or a whole expression. Only FIXED ones overlap others."""

    role: Role
    start: int
    end: int
    tokens: Sequence[Token] = ()
    variables: Mapping[str, Variable] = field(default_factory=dict)
    """Those in scope, the latest last."""
    rewrites: Sequence[Rewrite] = ()
    """Those that only the parser can see, such as a statement's removal."""

    @classmethod
    def of(
        cls, role: Role, tokens: Sequence[Token], variables: Mapping[str, Variable], rewrites: Iterable[Rewrite] = ()
    ) -> "Site":
        return cls(role, tokens[0].start, tokens[-1].end, tokens, dict(variables), tuple(rewrites))

    @classmethod
    def for_rewrites(cls, *rewrites: Rewrite, role: Role = Role.FIXED) -> "Site":
        return cls(role, rewrites[0].start, rewrites[0].end, rewrites=rewrites)


class Switch(NamedTuple):
    """Code that stands for a site and chooses among its variants at run time. Each part begins a line."""

    opening: str
    variants: Sequence[str]
    closing: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Editor:
    """A switch calls `labjudge_step(site)`, which `with_support` defines in the file.

    That function ends the program after LABJUDGE_STEPS calls. It returns LABJUDGE_VARIANT at LABJUDGE_SITE, and
    elsewhere 0 for the student's own code. If LABJUDGE_SITE is 0, it writes `@site N` to stderr when it first meets
    a site, and `@steps N` whenever the number of calls has doubled.
    """

    sites: Callable[[str], list[Site]]
    switch: Callable[[str, Site, int, Sequence[str]], Switch]
    """Given the file's text, the site, its number and the text of each variant."""
    with_support: Callable[[str], str]
    error_line: str
    """A pattern for an error in the compiler's log, with the groups `file` and `line`."""
    replacements: Mapping[str, Sequence[tuple[str, Rank]]]
    """For an operator or a word."""
    own_rewrites: Callable[[str, Site], Iterable[Rewrite]]
    """Given the file's text."""
    true: str
    false: str
    logical: tuple[str, ...]
    """Its `and` and `or`."""
    sequence: str
    """A format that makes one statement of two."""
    placeholder: str = "(?!)"
    """A pattern for what stands for a value in a format string."""
    has_escapes: bool = True
    is_character: Callable[[Site, Token], bool] = lambda site, literal: literal.text.startswith("'")
    """Whether a literal must keep a length of one."""
    well_formed: Callable[[Site, str], bool] = lambda site, variant: True
    build_cost: int
    run_cost: int
    """Both are charged to the search's budget: about the milliseconds that a small program takes."""
    steps_per_cost: int = 5000
