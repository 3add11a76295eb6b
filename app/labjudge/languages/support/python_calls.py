"""Runs in the program's sandbox: loads the student's file, then runs the statements on standard input.

Standard output gets one line for the value of each expression statement, written as a literal, and at last `end`.
Whatever the student prints goes to standard error. No expected value is here to be found.
"""

import posix
import sys
from types import CodeType, TracebackType

_DEEPEST = 2000
# Longer numbers are written in hexadecimal, which the judge reads in linear time.
_DECIMAL_BITS = 13_000


class NotPlainError(Exception):
    pass


def literal(value: object, depth: int = 0) -> str:
    """A subclass counts as its plain base, so neither its `__repr__` nor its `__eq__` has a say."""
    if depth > _DEEPEST:
        raise NotPlainError("endlessly nested")
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, int):
        return hex(value) if int.bit_length(value) > _DECIMAL_BITS else int.__repr__(value)
    for kind in (float, complex, str, bytes):
        if isinstance(value, kind):
            return kind.__repr__(value)
    if isinstance(value, dict):
        items = {literal(key, depth + 1): literal(item, depth + 1) for key, item in dict.items(value)}
        return "{" + ", ".join([f"{key}: {items[key]}" for key in in_order(items)]) + "}"
    if isinstance(value, list | tuple | set | frozenset):
        parts = [literal(item, depth + 1) for item in value]
        if isinstance(value, list):
            return f"[{', '.join(parts)}]"
        if isinstance(value, tuple):
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
        return "{" + ", ".join(in_order(parts)) + "}" if parts else "set()"
    return literal(plain_number(value), depth + 1)


def in_order(literals: list[str] | dict[str, str]) -> list[str]:
    return sorted(literals, key=lambda text: (len(text), text))


def plain_number(value: object) -> object:
    """Of a fraction, a decimal or one of numpy's scalars."""
    import numbers

    kind = type(value)
    if kind.__module__ == "numpy" and kind.__name__ in ("bool", "bool_"):
        return bool(value)
    if isinstance(value, numbers.Rational) and value.denominator == 1:
        return int(value.numerator)
    if isinstance(value, numbers.Number):
        return float(value)  # type: ignore[arg-type]
    raise NotPlainError(kind.__name__)


def show(value: object) -> None:
    try:
        line = literal(value)
    except NotPlainError as error:
        line = f"<{' '.join(str(error).split())} object>"
    values.write(line + "\n")
    values.flush()


def statements(text: bytes) -> CodeType:
    """As at the prompt, where the value of every expression statement goes to `sys.displayhook`."""
    import _ast

    module = compile(text, "<test>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    interactive = _ast.Interactive(module.body)  # type: ignore[attr-defined]
    return compile(interactive, "<test>", "single", dont_inherit=True)


def load(file: str) -> BaseException | None:
    """A program that goes on to ask for input, or to exit, has defined its functions by then. Gives that ending."""
    with open(file, "rb") as source:  # noqa: PTH123
        code = compile(source.read(), file, "exec", dont_inherit=True)
    try:
        exec(code, vars(student))
    except (EOFError, SystemExit) as ending:
        return ending
    return None


def without_this_file(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and traceback.tb_frame.f_globals is globals():
        traceback = traceback.tb_next
    return traceback


test = statements(sys.stdin.buffer.read())
values = open(posix.dup(1), "w", encoding="utf-8", errors="backslashreplace")  # noqa: PTH123, SIM115
posix.dup2(2, 1)
sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]

student = type(sys)(sys.argv[0].rpartition("/")[2].removesuffix(".py").replace("__main__", "program"))
student.__file__ = sys.argv[0]
if student.__name__ not in sys.stdlib_module_names:
    sys.modules[student.__name__] = student
cut_short = None
try:
    cut_short = load(sys.argv[0])
    sys.displayhook = show
    exec(test, vars(student))
except Exception as error:
    cause = cut_short if isinstance(error, NameError) and isinstance(cut_short, EOFError) else error
    own = without_this_file(cause.__traceback__)
    sys.excepthook(type(cause), cause.with_traceback(own), own)
    sys.exit(1)
values.write("end\n")
values.flush()
