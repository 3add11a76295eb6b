"""The languages that labjudge grades."""

import copyreg

from labjudge.languages.c_family.c import C
from labjudge.languages.c_family.cpp import CPP
from labjudge.languages.java.java import JAVA
from labjudge.languages.language import Language
from labjudge.languages.names import extension_of
from labjudge.languages.pascal.pascal import PASCAL
from labjudge.languages.python.python import PYTHON

LANGUAGES: dict[str, Language] = {language.name: language for language in (PASCAL, C, CPP, PYTHON, JAVA)}


def _named(name: str) -> Language:
    return LANGUAGES[name]


# Languages are compared by identity, so one that comes from another process must be this process's own.
copyreg.pickle(Language, lambda language: (_named, (language.name,)))


def language_of(name: str) -> Language | None:
    """By the file's extension alone."""
    extension = extension_of(name)
    return next((language for language in LANGUAGES.values() if extension in language.extensions), None)


def is_source_name(name: str) -> bool:
    extension = extension_of(name)
    return any(extension in language.extensions + language.companions for language in LANGUAGES.values())
