"""Made-up programs in C that owe nothing to one another, and disguised copies of any program in C."""

import random
import re

from labjudge.languages.editing.tokens import Kind, tokens_of
from labjudge.languages.lexing import C_LIKE, code_only

_WORDS = """board count depth edge first grid height index jump key left move next offset peg queue row size total
upper value width""".split()  # noqa: SIM905
# A name that follows a type or a comma of a declaration, roughly. Those of the library are never declared.
_DECLARED = r"(?:\b(?:int|long|char|float|double|void|define)\b[\s*]+|,[\s*]*)([A-Za-z_]\w*)"
_NEVER_RENAMED = {"main", "int", "long", "char", "float", "double", "const", "unsigned", "sizeof", "stdin", "NULL"}


def independent_program(rng: random.Random, lines: int = 200) -> str:
    """Few kinds of statement and few numbers, so that any two have much in common by chance, as in a class."""
    text = ["#include <stdio.h>"]
    while len(text) < lines - 4:
        text += _function(rng, f"step{len(text)}", min(rng.randint(12, 30), lines - 4 - len(text)))
    return "\n".join([*text, "int main(void) {", '    printf("%d\\n", step1(1, 2));', "    return 0;", "}", ""])


def disguised(text: str, rng: random.Random) -> str:
    """With other names, comments and layout, its functions in another order, and dead code in and between them."""
    head, *functions = _top_level_parts(text)
    functions += ["\n".join(_function(rng, f"unused{number}", 10)) for number in range(2)]
    rng.shuffle(functions)
    text = "\n".join([head, *functions])
    names = sorted(set(re.findall(_DECLARED, code_only(text, C_LIKE))) - _NEVER_RENAMED)
    renamed = {name: f"{rng.choice(_WORDS)}_{number}" for number, name in enumerate(names)}
    return "\n".join(_disguised_line(line, renamed, rng) for line in _without_comments(text).split("\n"))


def _disguised_line(line: str, renamed: dict[str, str], rng: random.Random) -> str:
    if line.lstrip().startswith("#include"):
        return line
    tokens = tokens_of(line, C_LIKE)
    words = [renamed.get(token.text, token.text) if token.kind is Kind.WORD else token.text for token in tokens]
    if words[-1:] == [";"] and line[:1].isspace() and rng.random() < 0.2:
        words.append(f"\n  int spare{rng.randrange(10**6)} = {rng.randrange(100)};")
    if rng.random() < 0.2:
        words.append(f"/* {' '.join(rng.sample(_WORDS, 3))} */")
    return " ".join(words)


def _without_comments(text: str) -> str:
    return re.sub(C_LIKE, lambda found: " " if found[0][0] == "/" else found[0], text, flags=re.DOTALL)


def _top_level_parts(text: str) -> list[str]:
    """The directives at its top, and then pieces that each end with a function."""
    head = re.match(r"(?:\s*#[^\n]*\n)*", code_only(text, C_LIKE))
    ends, depth = [0, head.end() if head else 0], 0
    for brace in re.finditer(r"[{}]", code_only(text, C_LIKE)):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            ends.append(brace.end())
    return [text[start:end] for start, end in zip(ends, [*ends[1:], None], strict=True)]


def _function(rng: random.Random, name: str, lines: int) -> list[str]:
    names = rng.sample(_WORDS, 4)
    body = [f"    {_statement(rng, names)}" for _ in range(lines - 4)]
    opening = [f"int {name}(int {names[0]}, int {names[1]}) {{", f"    int {names[2]} = 0, {names[3]} = 1;"]
    return [*opening, *body, f"    return {rng.choice(names)};", "}"]


def _statement(rng: random.Random, names: list[str]) -> str:
    one, other = rng.sample(names, 2)
    value = _expression(rng, names)
    return rng.choice(
        [
            f"{one} = {value};",
            f"{one} += {value};",
            f"if ({one} {rng.choice(['<', '>', '==', '!='])} {other}) {other} = {value};",
            f"while ({one} > {value}) {one}--;",
            f"for (int i = 0; i < {one}; i++) {other} += i;",
            f'printf("{rng.choice(_WORDS)} %d\\n", {value});',
        ]
    )


def _expression(rng: random.Random, names: list[str]) -> str:
    terms = [rng.choice([*names, str(int(rng.paretovariate(0.7)))]) for _ in range(rng.randint(1, 3))]
    return "".join(f"{term} {rng.choice('+-*')} " for term in terms[1:]) + terms[0]
