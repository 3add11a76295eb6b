"""Changes of a string: of its spacing, and towards what the program should have printed.

They could write a test's answer into the program. The further inputs then refuse the edit.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import TypeVar

from labjudge.languages.editing.sites import Editor, Rank, Rewrite, Site
from labjudge.languages.editing.tokens import Token

_READ_CHARACTERS = 400
_MAX_OF_A_KIND = 6
_NUMBER = r"-?\d+(?:\.\d+)?"
_PIECE = rf"{_NUMBER}|\w+|\s|[^\w\s]"
_LITERAL = re.compile(r"""(?s)("{3}|'{3}|["'])(.*)\1""")

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Wanted:
    """What some outputs lack."""

    replacements: Sequence[tuple[str, str]]
    """A piece that was printed, and the piece that belongs there."""
    additions: Sequence[str]
    lines: Sequence[Sequence[str]]
    """Each line that is missing, as the text around its numbers."""
    decimals: Sequence[int]
    is_of_text: bool
    """They have the right numbers, so the fault is probably in a string."""

    @classmethod
    def between(cls, outputs: Iterable[tuple[bytes, bytes]]) -> "Wanted":
        """Each pair is what was printed and what was expected."""
        changes: list[tuple[str, str]] = []
        lines: list[tuple[str, ...]] = []
        decimals: list[int] = []
        is_of_text = True
        for pair in outputs:
            printed, expected = (output[:_READ_CHARACTERS].decode(errors="replace") for output in pair)
            have, want = re.findall(_PIECE, printed), re.findall(_PIECE, expected)
            for tag, start, end, wanted_start, wanted_end in SequenceMatcher(None, have, want, False).get_opcodes():
                if tag != "equal":
                    changes.append(("".join(have[start:end]), "".join(want[wanted_start:wanted_end])))
            lines += [
                tuple(re.split(_NUMBER, line)) for line in expected.splitlines() if line not in printed.splitlines()
            ]
            decimals += [len(digits) for digits in re.findall(r"\d\.(\d+)", expected)]
            is_of_text &= re.findall(_NUMBER, printed) == re.findall(_NUMBER, expected)
        replacements = _first([change for change in changes if change[0]])
        return cls(
            replacements, _first([new for old, new in changes if not old]), _first(lines), _first(decimals), is_of_text
        )


def _first(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))[:_MAX_OF_A_KIND]


def rewrites_of_literal(site: Site, token: Token, wanted: Wanted, editor: Editor) -> Iterator[Rewrite]:
    found = _LITERAL.fullmatch(token.text)
    if not found:
        return
    quote, content = found.groups()
    is_character = editor.is_character(site, token)
    likely = Rank.COMMON if wanted.is_of_text else Rank.LIKELY
    changed = [(text, likely) for text in _towards(content, wanted, editor, quote)]
    changed += [(text, Rank.LIKELY) for text in _formats(content, wanted.decimals)]
    changed += [(text, Rank.LIKELY if wanted.is_of_text else Rank.POSSIBLE) for text in _spacings(content, editor)]
    if len(content) == 1:
        changed.append((content.swapcase(), Rank.LIKELY))
    for text, rank in changed:
        if not text:  # to remove the statement is the neater edit, where that does as well
            yield from (removal._replace(rank=rank) for removal in site.rewrites)
        if not is_character or re.fullmatch(r"\\?[ -~]", text):
            yield Rewrite(token.start, token.end, quote + text + quote, rank)


def _towards(content: str, wanted: Wanted, editor: Editor, quote: str) -> Iterator[str]:
    def written(text: str) -> str:
        if not editor.has_escapes:
            return text.replace(quote, 2 * quote).replace("\n", "'#10'")
        return text.replace("\\", "\\\\").replace(quote, "\\" + quote).replace("\n", r"\n").replace("\t", r"\t")

    for old, new in wanted.replacements:
        if written(old) in content:
            yield content.replace(written(old), written(new))
            yield content.replace(written(old), written(new), 1)
            yield written(new).join(content.rsplit(written(old), 1))
    placeholders = re.findall(editor.placeholder, content)
    ending = r"\n" if content.endswith(r"\n") else ""
    for addition in map(written, wanted.additions):
        yield from (addition + content, content.removesuffix(ending) + addition + ending)
    for parts in wanted.lines:
        if len(parts) == len(placeholders) + 1:
            yield "".join(written(part) + value for part, value in zip(parts, [*placeholders, ending], strict=True))
        elif not placeholders:
            yield from map(written, parts[:3])


def _formats(content: str, decimals: Sequence[int]) -> Iterator[str]:
    """Each changes every conversion of the string."""
    for count in decimals:
        yield re.sub(r"%\d*(?:\.\d*)?(l?)[fg]", rf"%.{count}\1f", content)
        yield re.sub(r"\{([^{}:]*)(?::[^{}]*)?\}", rf"{{\1:.{count}f}}", content)
    for flags in ("", "02"):
        yield re.sub(r"%\d*d", f"%{flags}d", content)
        yield re.sub(r"\{([^{}:]*)(?::\d*d?)?\}", rf"{{\1:{flags}}}", content)


def _spacings(content: str, editor: Editor) -> Iterator[str]:
    for space in (" ", r"\n", r"\t") if editor.has_escapes else (" ",):
        yield from (content.removesuffix(space), content.removeprefix(space))
        if space != r"\t":
            yield from (content + space, space + content)
    if editor.has_escapes:
        yield from (content.replace(" ", r"\n"), content.replace(r"\n", " "), content.replace(r" \n", r"\n"))
    yield ""
