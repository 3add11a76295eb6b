"""A program as a row of numbers that owes nothing to its names, comments or layout."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from labjudge.similarity.vocabulary import VOCABULARIES, Vocabulary

MAX_TOKENS = 50_000
"""Read of one program, comments included. All that is done with it later is linear in this number."""

_ASSIGNMENT = zlib.crc32(b"=")
_TYPES = [zlib.crc32(name) for name in (b"int", b"long", b"char", b"float", b"double", b"bool", b"boolean", b"String")]


class Kind(IntEnum):
    SKIPPED = 0
    FIXED = 1
    """By the language."""
    NAME = 2
    LITERAL = 3


@dataclass(frozen=True, slots=True)
class Tokens:
    """Each array has an item for each token."""

    kinds: NDArray[np.uint32]
    spellings: NDArray[np.uint32]
    """Hashed."""
    lengths: NDArray[np.uint32]
    files: NDArray[np.intp]
    """The file's position among the program's."""
    offsets: NDArray[np.intp]
    cut: bool


def read_tokens(language: str, files: Mapping[str, str]) -> Tokens:
    vocabulary = VOCABULARIES[language]
    found: list[str] = []
    offsets: list[int] = []
    counts = []
    for text in files.values():
        matches = list(islice(vocabulary.token.finditer(text), MAX_TOKENS - len(found)))
        found += [match[0] for match in matches]
        offsets += [match.start() for match in matches]
        counts.append(len(matches))
    distinct = {text: number for number, text in enumerate(dict.fromkeys(found))}
    table = np.array([(*_classified(text, vocabulary), len(text)) for text in distinct], np.uint32).reshape(-1, 3)
    kinds, spellings, lengths = table[[distinct[text] for text in found]].T
    code = np.flatnonzero(kinds != Kind.SKIPPED.value)
    kept = np.delete(code, _unused_variables(kinds[code], spellings[code]))
    in_file, starts = np.repeat(np.arange(len(counts)), counts), np.array(offsets, np.intp)
    return Tokens(kinds[kept], spellings[kept], lengths[kept], in_file[kept], starts[kept], len(found) == MAX_TOKENS)


def _unused_variables(kinds: NDArray[np.uint32], spellings: NDArray[np.uint32]) -> NDArray[np.intp]:
    """The tokens of each `int spare = 0` whose name stands nowhere else. Strewn about, they would break every run."""
    names = np.flatnonzero(kinds == Kind.NAME.value)
    _, firsts, uses = np.unique(spellings[names], return_index=True, return_counts=True)
    once = names[firsts[uses == 1]]
    once = once[(once > 0) & (once < len(kinds) - 2)]
    unused = once[(spellings[once + 1] == _ASSIGNMENT) & (kinds[once + 2] == Kind.LITERAL.value)]
    typed = unused[np.isin(spellings[unused - 1], _TYPES)]
    return np.concatenate([typed - 1, unused, unused + 1, unused + 2])


def _classified(text: str, vocabulary: Vocabulary) -> tuple[Kind, int]:
    if text[0].isdigit() or text[0] in "\"'" or text.startswith('R"'):
        # Without its quotes, of which Python has two kinds.
        kind, spelling = Kind.LITERAL, text.strip("\"'")
    else:
        spelling = text.lower() if vocabulary.ignores_case else text
        kind = Kind.NAME if spelling.isidentifier() and spelling not in vocabulary.known else Kind.FIXED
    if vocabulary.skipped.match(text) or (kind is not Kind.LITERAL and spelling in vocabulary.optional):
        return Kind.SKIPPED, 0
    return kind, zlib.crc32(spelling.encode(errors="replace"), text[0] in "\"'")
