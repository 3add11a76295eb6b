"""A progress bar on a terminal's standard error, and nothing anywhere else."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from labjudge.cli.language import chosen_language
from labjudge.domain.messages import Message
from labjudge.domain.text import printable


@contextlib.contextmanager
def progress_bar(label: Message) -> Iterator[Callable[[int, int], None] | None]:
    """Gives the function to call with how many of how many are done. The bar vanishes at the end."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(label.render(chosen_language())), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
