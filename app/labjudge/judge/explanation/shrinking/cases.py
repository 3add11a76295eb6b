"""Shrinks a test: its input, and its arguments and files if the validator looks at them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from labjudge.domain.cases import Case
from labjudge.domain.limits import MIB
from labjudge.judge.explanation.shrinking.shrinker import Shrinker, Trial, gives_away
from labjudge.judge.explanation.shrinking.values import VALUE

MAX_SHRUNK_BYTES = 2 * MIB
NONSENSE = "?! not an input \x7f\n"


@dataclass(frozen=True, slots=True)
class _Text:
    """One of the texts that a case is made of."""

    of: Callable[[Case], str]
    put: Callable[[Case, str], Case]


def shrink_case(
    case: Case, input_file: str | None, is_valid: Callable[[Case], bool], fails: Callable[[Case], bool]
) -> None:
    """Each case that fails is smaller than the one before. Either function may end the work by raising."""
    smallest = case

    def shrink(text: _Text) -> None:
        def attempt(shorter: str) -> Trial:
            nonlocal smallest
            candidate = text.put(smallest, shorter)
            if not is_valid(candidate):
                return Trial.INVALID
            if not fails(candidate):
                return Trial.PASSES
            smallest = candidate
            return Trial.FAILS

        if 0 < len(text.of(smallest)) <= MAX_SHRUNK_BYTES:
            Shrinker(text.of(smallest), attempt).shrink()

    stdin, *others = _texts(case, input_file)
    checked = [text for text in others if text.of(case) and not is_valid(text.put(case, NONSENSE))]
    for text in (stdin, *checked):
        shrink(text)


def gives_case_away(shrunk: Case, whole: Case, samples: Sequence[Case], input_file: str | None) -> bool:
    """A text that a sample has too is no secret. Any other must have been shrunk, and its values too."""
    public = {text.of(sample) for sample in samples for text in _texts(sample, input_file)}
    words = {word for text in public for word in VALUE.findall(text)}
    pairs = [(text.of(shrunk), text.of(whole)) for text in _texts(whole, input_file)]
    secret = [(left, before) for left, before in pairs if left and left not in public]
    return any(left == before or gives_away(left, before, words) for left, before in secret)


def _texts(case: Case, input_file: str | None) -> list[_Text]:
    twin = input_file if (input_file, case.stdin) in case.files else None

    def with_stdin(case: Case, text: str) -> Case:
        return replace(_with_file(case, twin, text), stdin=_encoded(text))

    def with_arguments(case: Case, text: str) -> Case:
        return replace(case, args=tuple(text.splitlines()))

    def file(name: str) -> _Text:
        return _Text(lambda case: _decoded(dict(case.files)[name]), lambda case, text: _with_file(case, name, text))

    return [
        _Text(lambda case: _decoded(case.stdin), with_stdin),
        _Text(lambda case: "\n".join(case.args), with_arguments),
        *(file(name) for name, _ in case.files if name != twin),
    ]


def _with_file(case: Case, name: str | None, text: str) -> Case:
    return replace(case, files=tuple((each, _encoded(text) if each == name else it) for each, it in case.files))


def _decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
