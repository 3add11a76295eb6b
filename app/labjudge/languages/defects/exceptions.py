"""An exception that nothing caught, in a tutor's words. The program writes its type and text, so both may be forged."""

import builtins
import re

from labjudge.domain.messages import Message, say
from labjudge.languages.defects.defect import Defect, Place

_MEANINGS = {
    "index": "IndexError ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException IndexOutOfBoundsException "
    "out_of_range",
    "key": "KeyError",
    "zero": "ZeroDivisionError EDivByZero EZeroDivide",
    "null": "NullPointerException",
    "name": "NameError UnboundLocalError",
    "type": "TypeError",
    "attribute": "AttributeError",
    "value": "ValueError",
    "number": "NumberFormatException InputMismatchException EConvertError",
    "no_input": "EOFError",
    "nothing_left": "NoSuchElementException EmptyStackException",
    "recursion": "RecursionError StackOverflowError",
    "module": "ModuleNotFoundError",
    "file": "FileNotFoundError FileNotFoundException NoSuchFileException",
    "changed": "ConcurrentModificationException",
    "size": "NegativeArraySizeException",
}
_MEANING_OF = {kind: meaning for meaning, kinds in _MEANINGS.items() for kind in kinds.split()}
_LIBRARY_PREFIXES = ("java.", "std::", "decimal.", "json.", "re.", "statistics.")
_PASCAL_TYPES = ("EAccessViolation", "EConvertError", "EDivByZero", "EInOutError", "EIntOverflow", "ERangeError")


def uncaught(place: Place, kind: str, text: str) -> Defect:
    short = re.split(r"\.|::", kind)[-1]
    meaning = "zero" if short == "ArithmeticException" and "zero" in text else _MEANING_OF.get(short)
    message = say("exceptions.uncaught", line=place.line)
    if meaning:
        message = say("exceptions.explained", line=place.line, type=short, meaning=say(f"exceptions.means_{meaning}"))
    values = say("exceptions.quoted", said=message, exception=": ".join(filter(None, (short, text))))
    return Defect("exception", place, message, _title(kind), values if text or not meaning else None)


def _title(kind: str) -> Message:
    """Any type but a library's may have been named by the student."""
    if hasattr(builtins, kind) or kind.startswith(_LIBRARY_PREFIXES) or kind in _PASCAL_TYPES:
        return say("exceptions.of_type", type=kind)
    return say("exceptions.of_another_type")
