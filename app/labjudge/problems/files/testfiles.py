"""Gathers the files that make up each test: they share a name and differ in extension."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal, TooLarge
from labjudge.problems.files.contents import MAX_FILE_BYTES, Contents
from labjudge.problems.files.saved import read_bytes, read_data

MAX_TESTS = 20_000
MAX_ARGUMENT_BYTES = 16 * 1024

_FILES_FOLDER = re.compile(r"\.files/", re.IGNORECASE)
_TEXT_ENDINGS = (
    *(".txt", ".text", ".in", ".ans", ".out", ".log", ".csv", ".tsv"),
    *(".json", ".xml", ".html", ".md", ".ini", ".cfg", ".conf", ".toml", ".yaml", ".yml"),
)
_DIGITS = re.compile(r"([0-9]+)")


@dataclass(slots=True)
class TestFiles:
    name: str
    by_extension: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """From the name in the working folder to the name in the problem."""

    @property
    def sample(self) -> bool:
        return self.name.startswith("sample/")


def gather(contents: Contents, root: str, inputs: Collection[str]) -> tuple[list[TestFiles], list[TestFiles]]:
    """The tests in `sample` and `secret` under `root`, and the files that go with none of the `inputs` extensions."""
    found: dict[str, TestFiles] = {}
    for folder in ("sample", "secret"):
        for file in contents.under(root + folder):
            _file_under(found, folder + file[len(root + folder) :], file)
    tests = {name: each for name, each in found.items() if each.files or any(map(each.by_extension.get, inputs))}
    if len(tests) > MAX_TESTS:
        raise TooLarge("problems.too_many_tests", name=contents.name, count=len(tests), limit=MAX_TESTS)
    in_any_case = {name.lower(): test for name, test in tests.items()}
    strays = []
    for each in found.values():
        if each.name in tests:
            if each.files and (size := sum(contents.sizes[file] for file in each.files.values())) > MAX_FILE_BYTES:
                raise TooLarge("problems.file_too_large", file=f"{each.name}.files", size=size, limit=MAX_FILE_BYTES)
        elif (test := in_any_case.get(each.name.lower())) and not test.by_extension.keys() & each.by_extension.keys():
            test.by_extension.update(each.by_extension)
        else:
            strays.append(each)
    return list(tests.values()), strays


def _file_under(found: dict[str, TestFiles], name: str, file: str) -> None:
    if mark := _FILES_FOLDER.search(name):
        base = name[: mark.start()]
        found.setdefault(base, TestFiles(base)).files[name[mark.end() :]] = file
        return
    base, dot, extension = name.rpartition(".")
    if not dot or "/" in extension:
        base, extension = name, ""
    first = found.setdefault(base, TestFiles(base)).by_extension.setdefault(extension.lower(), file)
    if first != file:
        raise Refusal("problems.same_test_file", file=file, other=first)


def read_case(contents: Contents, test: TestFiles, args: tuple[str, ...]) -> Case:
    stdin = read_data(contents, test.by_extension["in"]) if "in" in test.by_extension else b""
    return Case(args, stdin, tuple((name, read_attachment(contents, file)) for name, file in test.files.items()))


def read_attachment(contents: Contents, name: str) -> bytes:
    """A file for a program's working folder. Any bytes can look like text, so only its name may say that it is."""
    return read_data(contents, name) if is_text_name(name) else read_bytes(contents, name)


def is_text_name(name: str) -> bool:
    return name.lower().endswith(_TEXT_ENDINGS)


def checked_arguments(args: Iterable[str], file: str) -> tuple[str, ...]:
    args = tuple(args)
    if (size := sum(len(arg.encode()) + 1 for arg in args)) > MAX_ARGUMENT_BYTES:
        raise TooLarge("problems.file_too_large", file=file, size=size, limit=MAX_ARGUMENT_BYTES)
    return args


def split_arguments(line: str, file: str) -> tuple[str, ...]:
    """As a shell splits them, with quotes, but with nothing expanded."""
    args = checked_arguments(line.split(), file)
    if not any(mark in line for mark in "\"'\\\0"):
        return args
    import shlex

    try:
        if "\0" not in line:
            return checked_arguments(shlex.split(line), file)
    except ValueError:
        pass
    raise Refusal("problems.bad_arguments", file=file)


def natural_order(name: str) -> tuple[list[str | int], str]:
    """`2` before `10`."""
    pieces = _DIGITS.split(name.lower())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name
