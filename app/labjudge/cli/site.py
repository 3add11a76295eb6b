"""What the commands that work on this machine's own site share. They act with an admin's rights."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from labjudge.cli.language import chosen_language
from labjudge.domain.messages import say
from labjudge.domain.text import printable

if TYPE_CHECKING:
    from labjudge.db.database import Db

CourseOption = Annotated[str, typer.Option("--course", help="The course's short name.")]


@contextmanager
def site_db() -> Iterator["Db"]:
    from labjudge.db.failures import plain_failures
    from labjudge.services.site.site import open_site

    with open_site() as database, plain_failures(), database.session() as db:
        yield db


def change_and_tell_scores(db: "Db", course: str, change: Callable[[], object], *, keep: bool = True) -> None:
    """Whose scores moved goes to standard error, so that what a script reads stays the same."""
    from labjudge.services.access import OPERATOR
    from labjudge.services.standings.previews import change_if

    moves = change_if(db, OPERATOR, course, change, lambda _: keep).scores
    if moves:
        heading = say("site.scores_changed" if keep else "site.scores_would_change", count=len(moves))
        print(heading.render(chosen_language()), file=sys.stderr)
    for move in moves:
        old, new = _score(move.old_score, move.old_max_score), _score(move.new_score, move.new_max_score)
        print(printable(f"  {move.user}  {move.assignment}  {old} → {new}"), file=sys.stderr)


def _score(points: float | None, out_of: float) -> str:
    return "-" if points is None else f"{points:.12g} / {out_of:.12g}"


def tell(code: str, /, **params: object) -> None:
    print(say(code, **params).render(chosen_language()), flush=True)


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """In aligned columns, with a dash for nothing."""
    cells = [["-" if cell in (None, "") else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
