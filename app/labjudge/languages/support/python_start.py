"""Runs in the program's sandbox: starts the student's script as `python script.py` would, with room to recurse."""

import builtins
import marshal
import posix
import sys
from _sitebuiltins import Quitter

# Deep enough for any honest recursion, and shallow enough for an endless one to end in RecursionError.
sys.setrecursionlimit(200_000)
# A pool starts a thread for each processor, which on a large host would pass the limit of threads.
vars(posix)["cpu_count"] = lambda: 2
del sys.argv[0]
script = sys.argv[0]
with open(".main.code", "rb") as file:  # noqa: PTH123
    sys.path[:], code = marshal.loads(file.read())
# The module `site` would take a quarter of the start-up, and this is all that a script misses without it.
vars(builtins).update({name: Quitter(name, "Ctrl-D") for name in ("exit", "quit")})

starter, main = sys.modules["__main__"], type(sys)("__main__")
main.__file__ = script
main.__dict__["__builtins__"] = builtins
sys.modules["__main__"] = main
try:
    exec(code, main.__dict__)
except Exception as error:
    own = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error.with_traceback(own), own)
    sys.exit(1)
