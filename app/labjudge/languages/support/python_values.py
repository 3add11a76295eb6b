"""Runs in a checked program's sandbox: an uncaught exception is reported with the values in its line."""

import sys
from types import FrameType, TracebackType


def report_values(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    # A student's own `json.py` or `ast.py` must not be taken for the library's.
    sys.path[:] = [folder for folder in sys.path if folder.startswith("/")]
    import ast
    import itertools
    import json
    import reprlib

    def value_of(node: ast.expr, frame: FrameType) -> object:
        """Calls nothing but `len`, so that looking changes nothing."""
        for part in ast.walk(node):
            if isinstance(part, ast.NamedExpr) or (isinstance(part, ast.Call) and ast.unparse(part.func) != "len"):
                raise ValueError
        return eval(ast.unparse(node), frame.f_globals, dict(frame.f_locals))

    def briefly(value: object) -> str:
        written = reprlib.repr(value)
        return written if len(written) <= 100 else written[:100] + "..."

    def failed_code(at: TracebackType) -> str:
        code = at.tb_frame.f_code
        line, last, start, end = next(itertools.islice(code.co_positions(), at.tb_lasti // 2, None))
        with open(code.co_filename, "rb") as file:  # noqa: PTH123
            return file.read().split(b"\n")[at.tb_lineno - 1][start:end].decode() if line == last else ""

    def describe(at: TracebackType) -> dict[str, object]:
        frame = at.tb_frame
        told = {"file": frame.f_code.co_filename, "line": at.tb_lineno, "values": [], "subscript": None}
        try:
            written = failed_code(at)
            statement = ast.parse(written).body[0]
            known = {**frame.f_globals, **frame.f_locals}
            names = dict.fromkeys(part.id for part in ast.walk(statement) if isinstance(part, ast.Name))
            plain = (int, float, str, list, tuple, dict, set, type(None))
            shown = [name for name in names if name in known and isinstance(known[name], plain)]
            told["values"] = [f"`{name} = {briefly(known[name])}`" for name in shown[:4]]
            node = statement.value if isinstance(statement, ast.Expr) else None
            if kind is IndexError and at.tb_next is None and isinstance(node, ast.Subscript):
                sequence, index = value_of(node.value, frame), value_of(node.slice, frame)
                if isinstance(sequence, (list, tuple, str)) and isinstance(index, int):
                    told["subscript"] = (written, int(index), len(sequence))
        except Exception:  # the line is still worth telling
            return told
        return told

    steps = []
    while trace:
        steps.append(trace)
        trace = trace.tb_next
    own = [step for step in reversed(steps) if not step.tb_frame.f_code.co_filename.startswith(("/", "<"))]
    name = kind.__name__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}"
    moment = {"type": name[:200], "text": str(error)[:300], "frames": [describe(step) for step in own[:8]]}
    print("\nlabjudge: raised", json.dumps(moment), file=sys.__stderr__)


sys.excepthook = report_values
