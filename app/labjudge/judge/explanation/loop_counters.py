"""A copy of a program that counts the turns of its loops, and reports them on stderr each time their total doubles.

A report is `@turns TOTAL` and, for each loop that turned since the last one, `NUMBER:FIRST:TURNS`, where FIRST is the
total at its very first turn.
"""

import ast
import re
from collections.abc import Callable

from labjudge.languages.language import Language
from labjudge.languages.lexing import closing_brackets, code_only
from labjudge.languages.pascal.pascal_sources import with_declarations
from labjudge.languages.python.python_sources import syntax_tree

MAX_LOOPS = 200

Counted = tuple[str, list[int]]
"""The new text, and the line of each loop by its number."""

_C = """#include <stdio.h>
static int labjudge_turn(int loop) {
    static unsigned long total, next = 1, first[200], turns[200];
    int each;
    total++; turns[loop]++;
    if (!first[loop]) first[loop] = total;
    if (total < next) return 0;
    next *= 2;
    fprintf(stderr, "\\n@turns %lu", total);
    for (each = 0; each < 200; turns[each++] = 0)
        if (turns[each]) fprintf(stderr, " %d:%lu:%lu", each, first[each], turns[each]);
    fprintf(stderr, "\\n");
    return 0;
}
"""
_JAVA = """
class LabjudgeTurns {
    static long total, next = 1;
    static long[] first = new long[200], turns = new long[200];
    static boolean turn(int loop) {
        total++; turns[loop]++;
        if (first[loop] == 0) first[loop] = total;
        if (total < next) return false;
        next *= 2;
        StringBuilder report = new StringBuilder("\\n@turns ").append(total);
        for (int each = 0; each < 200; turns[each++] = 0)
            if (turns[each] > 0)
                report.append(' ').append(each).append(':').append(first[each]).append(':').append(turns[each]);
        System.err.println(report);
        return false;
    }
}
"""
_PASCAL = """
var labjudge_total, labjudge_last: int64; labjudge_first, labjudge_turns: array[0..199] of int64;
function labjudge_turn(loop: longint): boolean;
var each: longint;
begin
  labjudge_turn := false; inc(labjudge_total); inc(labjudge_turns[loop]);
  if labjudge_first[loop] = 0 then labjudge_first[loop] := labjudge_total;
  if labjudge_total < 2 * labjudge_last then exit;
  labjudge_last := labjudge_total;
  writeln(stderr); write(stderr, '@turns ', labjudge_total);
  for each := 0 to 199 do begin
    if labjudge_turns[each] > 0 then write(stderr, ' ', each, ':', labjudge_first[each], ':', labjudge_turns[each]);
    labjudge_turns[each] := 0
  end;
  writeln(stderr); flush(stderr)
end;
"""
_PYTHON = """
def labjudge_turn(loop, total=[0], first={}, turns={}, write=__import__("os").write):
    now = total[0] = total[0] + 1
    first.setdefault(loop, now)
    turns[loop] = turns.get(loop, 0) + 1
    if not now & (now - 1):
        counts = "".join(" %d:%d:%d" % (each, first[each], turns[each]) for each in turns)
        write(2, ("\\n@turns %d%s\\n" % (now, counts)).encode())
        turns.clear()
"""
_PASCAL_LOOP = re.compile(r"(?is)\brepeat\b|\b(?:while|for)\b[^;]*?\bdo\b")


def with_counters(text: str, language: Language) -> Counted | None:
    """None if it has no loop, or too many."""
    counted = _WAYS[language.name](text, code_only(text, language.not_code))
    return counted if 0 < len(counted[1]) <= MAX_LOOPS else None


def _c(text: str, code: str) -> Counted:
    counted, lines = _inserted(text, _loops_like_c(code), " if (labjudge_turn({})) {{}} else ")
    return _C + counted, lines


def _java(text: str, code: str) -> Counted:
    counted, lines = _inserted(text, _loops_like_c(code), " if (LabjudgeTurns.turn({})) {{}} else ")
    return counted + _JAVA, lines


def _pascal(text: str, code: str) -> Counted:
    loops = [found.span() for found in _PASCAL_LOOP.finditer(code)]
    counted, lines = _inserted(text, loops, " if labjudge_turn({}) then else ")
    return with_declarations(counted, _PASCAL), lines


def _python(text: str, code: str) -> Counted:
    module = syntax_tree(text)
    if not module:
        return text, []
    loops = [node for node in ast.walk(module) if isinstance(node, ast.While | ast.For)]
    for number, loop in enumerate(loops):
        loop.body[:0] = ast.parse(f"labjudge_turn({number})").body
    futures = (at for at, node in enumerate(module.body, 1) if getattr(node, "module", "") == "__future__")
    start = max(futures, default=0)
    module.body[start:start] = ast.parse(_PYTHON).body
    try:
        return ast.unparse(module), [loop.lineno for loop in loops]
    except (ValueError, RecursionError, MemoryError):
        return text, []


def _loops_like_c(code: str) -> list[tuple[int, int]]:
    """Where each loop and its body start. The `while` that ends a `do` has none, and a macro's loop no one line."""
    code = re.sub(r"(?m)^[ \t]*#(?:.*\\\n)*.*", lambda found: " " * len(found[0]), code)
    closing = closing_brackets(enumerate(code))
    loops, tails = [], set()
    for found in re.finditer(r"\b(?:(do)\s*\{|(?:while|for)\s*\()", code):
        end = closing.get(found.end() - 1)
        if end is None or found.start() in tails:
            continue
        if found[1]:
            tails.add(code.find("while", end))
        loops.append((found.start(), found.end(1) if found[1] else end + 1))
    return loops


def _inserted(text: str, loops: list[tuple[int, int]], counter: str) -> Counted:
    """The body becomes an `else`, so that its end need not be found."""
    loops = loops[: MAX_LOOPS + 1]
    lines = [text.count("\n", 0, start) + 1 for start, _ in loops]
    for number, (_, body) in sorted(enumerate(loops), key=lambda each: -each[1][1]):
        text = text[:body] + counter.format(number) + text[body:]
    return text, lines


_WAYS: dict[str, Callable[[str, str], Counted]] = {
    "c": _c,
    "cpp": _c,
    "java": _java,
    "pascal": _pascal,
    "python": _python,
}
