"""What the commands that work on this machine's own site share. They act with an admin's rights."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from labjudge.cli.language import chosen_language
from labjudge.domain.messages import say

if TYPE_CHECKING:
    from labjudge.db.database import Db

CourseOption = Annotated[str, typer.Option("--course", help="The course's short name.")]


@contextmanager
def site_db() -> Iterator["Db"]:
    from labjudge.db.failures import plain_failures
    from labjudge.services.site.site import open_site

    with open_site() as database, plain_failures(), database.session() as db:
        yield db


def tell(code: str, /, **params: object) -> None:
    print(say(code, **params).render(chosen_language()), flush=True)


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """In aligned columns, with a dash for nothing."""
    cells = [["-" if cell in (None, "") else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
