"""The `labjudge` command. It imports only the command that was asked for, so that each starts fast."""

import atexit
import gc
import importlib
import io
import os
import sys
from typing import Annotated

import typer

from labjudge import __version__
from labjudge.cli.language import chosen_language
from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.text import printable

# Each is the module of that name in `commands`, with `_` for `-`. It holds a function `command` or a Typer `app`,
# and may hold the command's CONTEXT_SETTINGS.
COMMANDS = {
    "On this machine": ("grade", "solve", "compare", "grade-all", "similar", "doctor"),
    "Writing problems": ("problem", "verify"),
    "Against a server": ("submit", "rejudge"),
    "Running a server": ("serve", "demo", "worker", "backup", "restore"),
    "Running a course": ("course", "assignment", "roster", "user", "token"),
}
EXIT_BAD_INPUT = 2
EXIT_JUDGE_FAILED = 3
EXIT_PIPE_CLOSED = 141  # as a shell reports SIGPIPE


def main() -> None:
    if sys.argv[1:2] == ["grade"]:
        _collect_garbage_rarely()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run()
    except (Refusal, JudgeFailure) as error:
        _stop(
            error.message.render(chosen_language()), EXIT_BAD_INPUT if isinstance(error, Refusal) else EXIT_JUDGE_FAILED
        )
    except BrokenPipeError:
        sys.exit(EXIT_PIPE_CLOSED)
    except OSError as error:
        _stop(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.", EXIT_BAD_INPUT
        )


def build(asked: str | None = None) -> typer.Typer:
    """With every command, unless `asked` names one."""
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, add_completion=asked not in panels)
    app.callback(context_settings={"help_option_names": ["--help", "-h"]})(_labjudge)
    for name in [asked] if asked in panels else panels:
        module = importlib.import_module(f"labjudge.cli.commands.{name.replace('-', '_')}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, rich_help_panel=panels[name], no_args_is_help=True)
        else:
            parsing = getattr(module, "CONTEXT_SETTINGS", None)
            app.command(name, rich_help_panel=panels[name], context_settings=parsing)(module.command)
    return app


def _collect_garbage_rarely() -> None:
    """Searching freshly imported modules for cycles, and again at exit, would cost a tenth of a quick grade."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _run() -> None:
    try:
        build(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="labjudge")
    except SystemExit as ending:
        # Typer and Rich answer a closed pipe with 1, which here would read as a wrong answer or a changed grade.
        if isinstance(ending.__context__, BrokenPipeError):
            raise ending.__context__ from None
        raise
    finally:
        _flush_output()


def _flush_output() -> None:
    """Left to Python's own exit, a closed pipe or a full disk would be reported as an ignored exception."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _show_version(asked: bool) -> None:
    if asked:
        print(f"labjudge {__version__}")
        raise typer.Exit


def _labjudge(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Grade programming labs, and tell each student what is wrong on the smallest input that shows it.

    Example: labjudge grade samotnik solution.pas
    """


def _stop(sentence: str, status: int) -> None:
    print(f"labjudge: {printable(sentence)}", file=sys.stderr)
    sys.exit(status)
