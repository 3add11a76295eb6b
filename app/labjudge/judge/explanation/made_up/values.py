"""Other numbers and words, like those of the tests."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from random import Random

# Tests with a few small numbers leave too little room, so numbers may always go this far.
LEAST_RANGE = 30
_SMALL = 9
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,9})?")
# With no more letters than this, the tests have an alphabet of their own, as DNA has.
_FEW_LETTERS = 5
_PAIRED = "\"'\\"


class Values:
    def __init__(self, tests: Sequence[Sequence[str]], dice: Random, *, may_change_lengths: bool) -> None:
        """Each test is given as the words that may change."""
        self._dice = dice
        words = [word for test in tests for word in test]
        # With a leading zero or twenty digits somewhere, the length of a run of digits may be what matters.
        self._digits_are_text = any(word.isdigit() and not _NUMBER.fullmatch(word) for word in words)
        self._numbers = sorted(float(word) for word in words if self._is_number(word))
        in_tests = Counter(word for test in tests for word in set(test) if len(word) > 1 and not word.isdigit())
        self._keywords = {word for word, count in in_tests.items() if count > max(1, len(tests) / 2)}
        texts = [word for word in words if word not in self._keywords and not self._is_number(word)]
        self._symbols = sorted({word for word in texts if len(word) == 1 and not word.isalnum()})
        self._lengths_differ = may_change_lengths and len(set(map(len, texts))) > 1
        used = set("".join(texts))
        self._alphabets = [_alphabet(letters, used) for letters in (string.ascii_lowercase, string.ascii_uppercase)]

    def other(self, words: Sequence[str]) -> list[str]:
        numbers = iter(self._other_numbers([word for word in words if self._is_number(word)]))
        texts = iter(self._other_texts([word for word in words if not self._is_number(word)]))
        return [next(numbers if self._is_number(word) else texts) for word in words]

    def _is_number(self, word: str) -> bool:
        return _NUMBER.fullmatch(word) is not None and not (self._digits_are_text and word.isdigit())

    def _other_numbers(self, words: Sequence[str]) -> list[str]:
        if not words:
            return []
        values = self._drawn([float(word) for word in words])
        return [_written_like(word, value) for word, value in zip(words, values, strict=True)]

    def _drawn(self, own: list[float]) -> list[float]:
        """Never a negative number or a zero unless a test has one. Ties, order and extremes come often."""
        dice, seen = self._dice, self._numbers or own
        most = max(dice.choice((seen[-1], max(map(abs, own)))), LEAST_RANGE)
        least = min(max(seen[0], -most), -_SMALL) if seen[0] < 0 else min(seen[0], 1)

        def between(low: float, high: float) -> list[float]:
            return [dice.uniform(low, high) for _ in own]

        match dice.choice(("one changed", "near", "any", "any", "small", "seen", "lowest", "ordered", "two values")):
            case "one changed":
                at = dice.randrange(len(own))
                return [*own[:at], dice.uniform(least, most), *own[at + 1 :]]
            case "near":
                return [max(least, value + dice.choice((-1, 0, 1))) for value in own]
            case "small":
                return between(max(least, -_SMALL), _SMALL + 3)
            case "seen":
                return dice.choices(seen, k=len(own))
            case "lowest":
                return between(least, -1 if least < 0 else least + 3)
            case "ordered":
                return sorted(between(least, most), reverse=dice.random() < 0.5)
            case "two values":
                return dice.choices(between(least, most)[:2], k=len(own))
        return between(least, most)

    def _other_texts(self, words: list[str]) -> list[str]:
        dice = self._dice
        if dice.random() < 0.6:
            # One substitution for the whole input keeps what was equal, as in a palindrome.
            shuffled = "".join(letter for letters in self._alphabets for letter in dice.sample(letters, len(letters)))
            table = str.maketrans("".join(self._alphabets), shuffled)
            words = [word if word in self._keywords else word.translate(table) for word in words]
        free = [at for at, word in enumerate(words) if word not in self._keywords]
        for at in dice.choices(free, k=dice.randint(0, 3)) if free else ():
            words[at] = self._other_text(words[at])
        return words

    def _other_text(self, word: str) -> str:
        dice = self._dice
        if word in self._symbols:
            return dice.choice(self._symbols)
        at = dice.randrange(len(word))
        alphabet = next((alphabet for alphabet in (string.digits, *self._alphabets) if word[at] in alphabet), None)
        if alphabet is None:
            new = dice.choice(_signs_for(word[at], word))
        elif self._lengths_differ and word[at].isalpha() and len(word) > 1 and dice.random() < 0.4:
            new = word[at] * dice.choice((0, 2))
        else:
            its_own = "".join(letter for letter in word if letter in alphabet)
            new = dice.choice(dice.choice((alphabet, its_own, alphabet[0] + alphabet[-1])))
        return word[:at] + new + word[at + 1 :]


def _signs_for(sign: str, word: str) -> str:
    """Quotes and escapes stay. A drawing keeps to its own signs, and prose gets those on either side of the letters."""
    if sign in _PAIRED:
        return sign
    if not any(map(str.isalnum, word)):
        return "".join(other for other in word if other not in _PAIRED)
    return "!@[_{~" if sign in "!?" else sign


def _alphabet(letters: str, used: set[str]) -> str:
    own = "".join(letter for letter in letters if letter in used)
    return letters if len(own) > _FEW_LETTERS else own


def _written_like(number: str, value: float) -> str:
    decimals = len(number.partition(".")[2])
    return number if value == float(number) else f"{value:z.{decimals}f}"
