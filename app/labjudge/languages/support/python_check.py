"""Runs in the compiler's sandbox: checks the syntax of the files named, and saves the first one's bytecode.

The first argument lists, one a line, the folders that hold the student's own modules. The second lists
the files that are saved as bytecode beside themselves.
"""

import marshal
import site
import sys
from _frozen_importlib_external import MAGIC_NUMBER
from types import CodeType


def compiled(name: str) -> CodeType:
    with open(name, "rb") as file:  # noqa: PTH123
        text = file.read()
    try:
        return compile(text, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, OverflowError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        sys.exit(1)


own_path, hidden, *names = sys.argv[1:]
main, *_ = (compiled(name) for name in names)
search_path = [*own_path.splitlines(), *sys.path, *site.getsitepackages()]
for target, content in (
    (".main.code", marshal.dumps((search_path, main))),
    (".start.pyc", MAGIC_NUMBER + bytes(12) + marshal.dumps(compiled(".start.py"))),
    *((f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(compiled(name))) for name in hidden.splitlines()),
):
    with open(target, "wb") as saved:  # noqa: PTH123
        saved.write(content)
