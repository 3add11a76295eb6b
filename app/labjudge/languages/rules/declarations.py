"""Finds what a file of C, C++ or Java declares."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from labjudge.languages.lexing import blank, closing_brackets, line_finder
from labjudge.languages.rules.reading import Tokens

# A name after one of these is used, not declared.
NO_TYPES = {
    *("if", "for", "while", "switch", "catch", "try", "synchronized", "constexpr", "noexcept"),
    *("return", "else", "do", "case", "new", "delete", "throw", "throws", "sizeof", "using", "import", "goto"),
    *("extends", "implements", "instanceof", "assert", "yield", "and", "or", "not", "typename"),
}
UNKNOWN_TYPE = "auto"
CONVERSION = "operator type"
"""The one name of `operator int`, `operator bool` and the like."""

_INCLUDE = r"(?m)^[ \t]*+#[ \t]*+include[ \t]*+(<[^>\n]*+>)?.*"
_DIRECTIVE_LINE = r"(?m)^[ \t]*+#(?:\\\n|.)*+"
_ACCESS = {"public", "private", "protected"}
_MODIFIERS = {"const", "static", "final", "typedef", "inline", "extern", "volatile", *_ACCESS}
_DECLARE_TYPES = {"class", "struct", "union", "enum", "interface", "record", "namespace"}
_KEYWORDS = NO_TYPES | _MODIFIERS | _DECLARE_TYPES
_IN_TEMPLATE = {",", "::", ".", "*", "&", "?", "[", "]", "(", ")"}
_STATEMENT_ENDS = ("", ";", "{", "}")
# How far a type or a function's heading is followed, which keeps the reading linear.
REACH = 60


@dataclass(slots=True)
class Own:
    """The names that a student declares, in any file and any scope."""

    macros: set[str] = field(default_factory=set)
    functions: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    """With the number of parameters of each overload."""
    flexible: set[str] = field(default_factory=set)
    """Functions with default arguments or `...`, of which a call's length tells nothing."""
    types: set[str] = field(default_factory=set)
    variables: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """With the types that each is given."""
    made_of: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Every word in the type of a variable or of a function's result: `vector` and `Node` for `vector<Node>`."""
    operators: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """With the tokens of each one's sign."""
    operand_types: set[str] = field(default_factory=set)
    """Every word among the operators' parameters."""


@dataclass(frozen=True, slots=True)
class Body:
    function: str
    parameters: int
    end: int


class File:
    def __init__(self, name: str, code: str, *, is_java: bool) -> None:
        self.name, self.is_java = name, is_java
        line_at = line_finder(code)
        self.includes = [(found[1], line_at(found.start())) for found in re.finditer(_INCLUDE, code) if found[1]]
        code = re.sub(_INCLUDE, lambda found: blank(found[0]), code)
        self.macros = set(re.findall(r"#[ \t]*+define[ \t]++(\w+)", code))
        # A macro's text is a statement of its own, in which its name declares nothing.
        code = re.sub(
            _DIRECTIVE_LINE, lambda found: re.sub(r"#\s*+\w*+[ \t]*+\w*+", ";(", found[0], count=1) + ");", code
        )
        self.tokens = Tokens(code)
        self.closing = closing_brackets(enumerate(self.tokens.texts))
        self.opening = {end: start for start, end in self.closing.items()}
        self.bodies: dict[int, Body] = {}
        """By where each opens."""
        self.declaring: set[int] = set()

    def inside(self, opening: int) -> Iterator[int]:
        """The tokens between these brackets, of which a nested pair gives only its first."""
        at = opening + 1
        while at < self.closing.get(opening, opening):
            yield at
            at = self.closing.get(at, at) + 1

    def declare(self, own: Own) -> None:
        tokens = self.tokens
        list_types: dict[int, str] = {}  # at each comma that goes on with a declaration, as in `int low, high`
        for at, name in tokens.names():
            is_a_conversions_type = tokens[at - 1] == "operator" and tokens[at + 1] == "("
            if name in _KEYWORDS or name in own.macros or is_a_conversions_type:
                continue
            kind = self._type_before(at) or list_types.get(self._before_declarator(at))
            if name == "operator" and self._define_operator(at, own):
                pass
            elif self._names_a_type(at, kind):
                own.types.add(name)
            elif tokens.texts[at - 2 : at + 3] == ["(", "*", name, ")", "("] and tokens[at - 3] not in NO_TYPES:
                own.variables[name].add("function")
            elif definition := self._definition_at(at):
                self._define(f"~{name}" if tokens[at - 1] == "~" else name, *definition, own)
                own.made_of[name] |= self._words_of_type(at, kind)
            elif kind and tokens[at + 1] in ("=", ";", ",", ")", "[", ":", "(", "{"):
                if tokens[at + 1] == "(":
                    self._note_flexibility(name, at + 1, own)
                if not self._is_a_prototype(at, kind):
                    own.variables[name].add(self._class_created_for(at) or kind)
                own.made_of[name] |= self._words_of_type(at, kind)
                if (comma := self._next_declarator(at)) is not None:
                    list_types[comma] = kind
            else:
                continue
            self.declaring.add(at)
        for at in self._untyped_names():
            own.variables[tokens[at]].add(UNKNOWN_TYPE)
            own.made_of[tokens[at]].add(UNKNOWN_TYPE)
        if tokens[0] == "package":
            for part in " ".join(tokens.texts[1:REACH]).partition(";")[0].split("."):
                own.variables[part.strip()].add("package")

    def _names_a_type(self, at: int, kind: str | None) -> bool:
        tokens = self.tokens
        if tokens[at - 1] in _DECLARE_TYPES or (tokens[at - 1], tokens[at + 1]) == ("using", "="):
            return True
        if tokens[at + 1] != ";":
            return False
        if tokens[at - 1] == "}":  # typedef struct { … } name;
            return True
        for before in range(at - 1, at - REACH, -1):
            if tokens[before] in (*_STATEMENT_ENDS, "typedef"):
                return bool(kind) and tokens[before] == "typedef"
        return False

    def _is_a_prototype(self, at: int, kind: str) -> bool:
        """`T name(…)` with no body is one, unless T is given arguments."""
        tokens = self.tokens
        is_a_class = tokens[at - 1] == ">" or kind[0].isupper() or kind == "string"
        return tokens[at + 1] == "(" and not is_a_class and not tokens[at + 2].isdigit()

    def _define(self, name: str, heading: int, body: int, own: Own) -> None:
        parameters = angles = 0
        for at in self.inside(heading):
            text = self.tokens[at]
            angles += (text == "<") - (text == ">")
            parameters += not parameters or (text == "," and not angles)
        if self.tokens.texts[heading + 1 : heading + 3] == ["void", ")"]:
            parameters = 0
        own.functions[name].add(parameters)
        self._note_flexibility(name, heading, own)
        self.bodies[body] = Body(name, parameters, self.closing.get(body, body))

    def _define_operator(self, at: int, own: Own) -> bool:
        """Whether one is defined here."""
        tokens = self.tokens
        heading = next((each for each in range(at + 2, at + REACH) if tokens[each] in ("(", *_STATEMENT_ENDS)), at)
        sign = tuple(tokens.texts[at + 1 : heading])
        if self.is_java or tokens[heading] != "(" or (body := self._body_after(heading)) is None:
            return False
        name = CONVERSION if sign[0].isidentifier() else "operator" + "".join(sign)
        if name != CONVERSION:
            own.operators[name] = sign
        own.operand_types.update(tokens.texts[heading:body])
        self._define(name, heading, body, own)
        return True

    def _words_of_type(self, at: int, kind: str | None) -> set[str]:
        tokens, before = self.tokens, self._before_declarator(at)
        if tokens[before] == ">" and kind:
            return {kind, *filter(str.isidentifier, tokens.texts[self._template_start(before) : before])}
        # Later in a list, a template's arguments are out of sight. A built-in type has none.
        is_whole = tokens[before] == kind or kind in ("int", "long", "char", "float", "double", "bool", "string")
        return {kind if kind and is_whole else UNKNOWN_TYPE}

    def _class_created_for(self, at: int) -> str | None:
        """The `ArrayList` of `var all = new ArrayList<>();`. An anonymous class has methods of its own."""
        tokens = self.tokens
        if (tokens[at - 1], tokens[at + 1], tokens[at + 2]) != ("var", "=", "new") or tokens[at + 4] not in ("<", "("):
            return None
        arguments = next((each for each in range(at + 4, at + REACH) if tokens[each] in ("(", ";")), at)
        return tokens[at + 3] if tokens[self.closing.get(arguments, at) + 1] == ";" else None

    def _note_flexibility(self, name: str, heading: int, own: Own) -> None:
        tokens = self.tokens
        if any(tokens[at] == "=" or tokens[at] == tokens[at + 1] == "." for at in self.inside(heading)):
            own.flexible.add(name)

    def _untyped_names(self) -> Iterator[int]:
        """Enumerators, the names in `auto [low, high]`, and the parameters of Java's lambdas."""
        tokens = self.tokens
        for at, text in enumerate(tokens.texts):
            is_enum = text == "{" and "enum" in (tokens[at - 1], tokens[at - 2], tokens[at - 3])
            is_binding = text == "[" and tokens[self._before_declarator(at)] == "auto"
            is_lambda = self.is_java and tokens[self.closing.get(at, at) + 1] == "->"
            if is_enum or is_binding or (is_lambda and text == "("):
                yield from (each for each in self.inside(at) if tokens[each - 1] == "," or each == at + 1)
            elif is_lambda and tokens[at - 1] in ("(", ",", "=", "return"):
                yield at

    def _before_declarator(self, at: int) -> int:
        """Steps back over the `*const` of `int *const name`, and the like."""
        tokens, before = self.tokens, at - 1
        if tokens[before - 2] == tokens[before - 1] == tokens[before] == ".":
            before -= 3
        while before > at - REACH and tokens[before] in ("*", "&", "&&", "[", "]", "const"):
            before -= 1
        return before

    def _type_before(self, at: int) -> str | None:
        """The `vector` of `vector<int> &name`, if the name stands where one is declared."""
        tokens, before = self.tokens, self._before_declarator(at)
        if tokens[at - 1] == "[" or (tokens[at - 1] == "&&" and tokens[before] != "auto"):
            return None
        if tokens[before] == "}":
            return self._structure_ending_at(before)
        if tokens[before] == ">":
            before = self._template_start(before) - 1
        kind = tokens[before]
        if not kind.isidentifier() or kind in NO_TYPES or kind in _MODIFIERS:
            return None
        may_be_a_product = tokens[at - 1] in ("*", "&")
        return kind if not may_be_a_product or self._may_start_a_type(before, at) else None

    def _structure_ending_at(self, end: int) -> str | None:
        start = self.opening.get(end, end)
        return UNKNOWN_TYPE if "struct" in (self.tokens[start - 1], self.tokens[start - 2]) else None

    def _may_start_a_type(self, at: int, name: int) -> bool:
        tokens, before = self.tokens, self.tokens[at - 1]
        return (
            before in (*_STATEMENT_ENDS, "::")
            or (before == ":" and tokens[at - 2] in _ACCESS)
            or (before in ("(", ",") and tokens[name + 1] != "(")
            or (before.isidentifier() and before not in NO_TYPES)
        )

    def _template_start(self, end: int) -> int:
        """Where its `<` is; -1 if this `>` compares or shifts."""
        depth = brackets = 0
        for at in range(end, end - REACH, -1):
            text = self.tokens[at]
            depth += (text == ">") - (text == "<")
            brackets += (text == ")") - (text == "(")
            if not depth:
                return at if self.tokens[at - 1] != "<" and not brackets else -1
            if not (text in _IN_TEMPLATE or text in ("<", ">") or text[:1].isalnum() or text[:1] == "_"):
                break
        return -1

    def _definition_at(self, at: int) -> tuple[int, int] | None:
        """Where the parameters and the body open, if a function or a named lambda is defined here."""
        tokens, heading = self.tokens, at + 1
        if tokens[at + 1] == "=" and tokens[at + 2] == "[":
            heading = self.closing.get(at + 2, at) + 1
        elif tokens[at - 1] in ("new", ".", "->", ",") or (tokens[at - 1] == ":" and tokens[at - 2] == ")"):
            return None
        body = self._body_after(heading) or self._old_style_body_after(heading)
        return (heading, body) if body else None

    def _old_style_body_after(self, heading: int) -> int | None:
        """K&R C declares the parameters before the body: `int gcd(a, b) int a, b; {`."""
        tokens, end = self.tokens, self.closing.get(heading, heading)
        if self.is_java or tokens[heading] != "(" or not tokens[end + 1].isidentifier():
            return None
        names = {tokens[at] for at in self.inside(heading)} - {","}
        if not all(map(str.isidentifier, names)):
            return None
        declares_one = False
        for at in range(end + 1, end + 4 * REACH):
            if tokens[at] in _STATEMENT_ENDS:
                if tokens[at] != ";" or not declares_one:
                    break
                if tokens[at + 1] == "{":
                    return at + 1
                declares_one = False
            declares_one |= tokens[at] in names
        return None

    def _body_after(self, heading: int) -> int | None:
        tokens = self.tokens
        if tokens[heading] != "(" or heading not in self.closing:
            return None
        after = self.closing[heading] + 1
        initialises = tokens[after] == ":" and tokens[after + 2] in ("(", "{") and tokens[heading - 2] != "?"
        for _ in range(REACH):
            if tokens[after] == "{":
                return after
            if tokens[after] == "(" and (initialises or tokens[after - 1] in ("decltype", "noexcept", "throw")):
                after = self.closing.get(after, after)
            elif not (
                tokens[after].isidentifier()
                or tokens[after].isdigit()
                or tokens[after] in ("->", "::", "<", ">", "*", "&", ".", ",")
                or (initialises and tokens[after] == ":")
            ):
                break
            after += 1
        return None

    def _next_declarator(self, at: int) -> int | None:
        for _ in range(REACH):
            at = self.closing.get(at, at) + 1
            if self.tokens[at] in (",", ";", ")", "}", ""):
                return at if self.tokens[at] == "," else None
        return None
