"""Right numbers in other words. Words may also be the answer itself, so only those that recur count as wording."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

from labjudge.judge.explanation.slips.numbers import NUMBER
from labjudge.judge.explanation.slips.outputs import Output

# A program has few sentences of its own, and they are short.
_MOST_TEMPLATES = 20
_LONGEST_TEMPLATE = 200
_LEAST_LIKENESS = 0.8
_PLACE = "\0"


def differs_in_wording(outputs: Iterable[Output], answers: Callable[[], Iterable[str]], all_failed: bool) -> bool:
    """`answers` are those of all tests. A template is a line without its numbers."""
    failed = []
    for output in outputs:
        if not _has_right_numbers(output):
            return False
        failed.append(output)
    distinct = set(answers())
    forms = {_template(answer) for answer in distinct}
    # Answers that differ in their numbers alone are one sentence, however it is broken into lines.
    if all_failed and len(distinct) > 1 and len(forms) == 1:
        printed = {_template(output.actual) for output in failed}
        return len(printed) == 1 and printed != forms
    changed = _reworded(failed)
    tests_with = Counter(template for answer in answers() for template in set(_templates(answer)))
    if not changed or len(changed) > _MOST_TEMPLATES or any(other in tests_with for other in changed.values()):
        return False
    in_every_answer = all(changed.keys() <= set(_templates(answer)) for answer in distinct)
    if all_failed and len(distinct) > 1 and in_every_answer:
        return all(map(_is_text, changed))
    recurs = len(distinct) == 1 or any(tests_with[one] > 1 for one in changed)
    return recurs and all(_is_misspelled(one, other, tests_with) for one, other in changed.items())


def _has_right_numbers(output: Output) -> bool:
    return NUMBER.findall(output.expected) == NUMBER.findall(output.actual)


def _reworded(failed: Sequence[Output]) -> dict[str, str]:
    """What is printed in place of each template. Empty unless that is always the same, and shows in each output."""
    printed_for: dict[str, str] = {}
    for output in failed:
        wanted, printed = _templates(output.expected), _templates(output.actual)
        if len(wanted) != len(printed) or wanted == printed:
            return {}
        if any(printed_for.setdefault(one, other) != other for one, other in zip(wanted, printed, strict=True)):
            return {}
    return {one: other for one, other in printed_for.items() if one != other}


def _template(text: str) -> str:
    return " ".join(NUMBER.sub(_PLACE, text).split())


def _templates(text: str) -> list[str]:
    return [template for line in text.split("\n") if (template := _template(line))]


def _is_text(template: str) -> bool:
    """Rather than a row of a drawing."""
    return _PLACE in template or any(map(str.isalpha, template))


def _is_misspelled(wanted: str, printed: str, templates: Counter[str]) -> bool:
    """`printed` is nearer to `wanted` than to any other template, so it is no other answer in other words."""
    if len(templates) > _MOST_TEMPLATES or not any(map(str.isalpha, wanted)):
        return False
    likeness = {template: _likeness(template, printed) for template in templates}
    own = likeness.pop(wanted)
    return own >= _LEAST_LIKENESS and own > max(likeness.values(), default=0)


def _likeness(one: str, other: str) -> float:
    if max(len(one), len(other)) > _LONGEST_TEMPLATE:
        return 0
    return SequenceMatcher(None, one.lower(), other.lower(), autojunk=False).ratio()
