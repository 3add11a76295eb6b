"""A folder with a `problem.toml` into a Problem. This runs before every grade, so it starts no program."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Lang, Message, say, verbatim
from labjudge.domain.verdicts import Verdict
from labjudge.languages.shapes import Shapes
from labjudge.problems.answers import AnswerFiles, ComputedAnswers
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.roots import MANIFEST
from labjudge.problems.files.saved import code_page_notes, read_text, use_named_code_page
from labjudge.problems.files.tables import Table, suggestion
from labjudge.problems.files.testfiles import TestFiles, gather, read_case, split_arguments
from labjudge.problems.groups import Plan, read_plan
from labjudge.problems.native.dialogues import for_submissions, with_dialogue
from labjudge.problems.native.generator import DEFAULT_MAX_SIZE, MAX_SIZE, Generator
from labjudge.problems.native.judging import Judging, program_named, read_judging
from labjudge.problems.native.kind import read_kind
from labjudge.problems.native.unused_folders import unused_folders
from labjudge.problems.native.validator import read_validator
from labjudge.problems.native.writing import PLAIN_FILE_NAME, with_writing
from labjudge.problems.outputs import Outputs
from labjudge.problems.problem import Answers, Downloads, Problem, Solution, Statement, Test
from labjudge.problems.solutions import SOLUTIONS, read_solutions
from labjudge.problems.statements.sources import Sources
from labjudge.problems.statements.statement import find_picture, find_statements, write_statement
from labjudge.problems.tasks.task import Task
from labjudge.puzzles.puzzle import Puzzle

# tomllib's time and memory grow with the square of a dotted key's parts.
MAX_KEY_PARTS = 32
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*+){{{MAX_KEY_PARTS}}}""")
_KEYS = (
    "encoding",
    "title",
    "checker",
    "puzzle",
    "reference",
    "generator",
    "validator",
    "input_file",
    "prompts",
    "interactor",
    "output_files",
    "scratch_folder",
    "build",
    "rules",
    "calls",
    "unit_tests",
    "samples",
    "limits",
    "groups",
    "solutions",
    "show_generated_secrets",
)
_WRITTEN_AS = {
    "time time_limit timelimit timeout": "limits = { time = 2 }",
    "memory memory_limit": "limits = { memory = 256 }",
    "output output_limit": "limits = { output = 16 }",
    "flags cflags": 'build.c.flags = ["-Wall"]',
    "files harness include": 'build.c.files = "harness"',
    "make makefile": 'build.c.make = "program"',
    "forbid forbidden": 'rules.forbid = ["qsort"]',
    "points max_score": "groups.NAME.points = 40",
    "float_tolerance": 'checker = { name = "tokens", float_tolerance = 1e-6 }',
    "ignore_case": 'checker = { name = "tokens", ignore_case = true }',
}
# A key that is added at the end of a file falls into the last section.
_HOMES = {key: say("problems.belongs_on_top") for key in _KEYS} | {
    key: say("problems.written_as", example=example) for keys, example in _WRITTEN_AS.items() for key in keys.split()
}
_EXTENSIONS = ("in", "args", "ans", "out")
_NOTES = ("md", "desc", "png", "jpg", "jpeg", "svg")


def read_folder(contents: Contents, settings: Mapping[str, str]) -> Problem:
    manifest = _in_its_encoding(contents, _manifest(contents).only(*_KEYS))
    kind = read_kind(contents, manifest)
    judging = kind.judging(read_judging(contents, manifest, settings))
    input_file = manifest.text("input_file")
    if input_file is not None and not PLAIN_FILE_NAME.fullmatch(input_file):
        raise manifest.refusal("input_file", "problems.not_a_file_name")
    own_tests = kind.own_tests()
    files = {} if own_tests else {test.name: test for test in _test_files(contents)}
    plan, tests = own_tests or _tests_in(files, contents, manifest, judging, input_file)

    task, downloads, notes = _with_build_tables(Task(), contents, manifest)
    task = _with_rules(kind.taking(task), manifest)
    written = {name: file for name, test in files.items() if (file := _answer_file(test))}
    task, closers = with_dialogue(task, contents, manifest, written)
    task = with_writing(task, manifest)
    solutions = read_solutions(contents, manifest, judging.choices, task.shapes)
    if "interactor" in manifest:
        written = {}  # they are the interactor's
    answers: Answers = AnswerFiles(contents, written)
    reference = _reference(contents, manifest, solutions, task.shapes)
    task = kind.running(task, reference)
    if reference:
        widest = _widest(plan.limits.values())
        answers = ComputedAnswers(
            contents, written, Outputs(contents, reference, task), widest, judging.default_checker, judging.puzzle
        )
    elif "interactor" in manifest:
        raise manifest.refusal("interactor", "problems.needs_reference")
    elif unanswered := [test.name for test in tests if test.name not in written]:
        raise Refusal("problems.no_answer", test=unanswered[0])
    elif needy := [key for key in ("generator", "puzzle", "output_files") if key in manifest]:
        raise manifest.refusal(needy[0], "problems.needs_reference")
    generator = _generator(contents, manifest, input_file)

    problem = Problem(
        name=contents.name,
        title=manifest.words("title") or verbatim(contents.name),
        digest=contents.digest,
        tests=tuple(tests),
        groups=plan.groups,
        answers=answers,
        statement=lambda lang: None,
        solutions=tuple(solutions),
        puzzle=judging.puzzle,
        inputs=generator or judging.puzzle,
        settings=judging.settings,
        choices=judging.choices,
        reference=contents.path(reference) if reference else None,
        input_file=input_file,
        picture=partial(find_picture, contents, ""),
        code_page_notes=tuple if "encoding" in manifest else partial(code_page_notes, contents),
        with_settings=partial(read_folder, contents),
        task=_with_inspection(for_submissions(task, manifest, answers, tests), tests),
        validator=read_validator(contents, manifest),
        downloads=downloads,
        notes=(*notes, *unused_folders(contents, manifest)),
        show_generated_secrets=manifest.flag("show_generated_secrets"),
        closers=(*judging.closers, *closers, *([generator.close] if generator else [])),
    )

    def statement(lang: Lang) -> Statement | None:
        # An `.ans` spares the web server a sandbox, unless a setting has changed the answer or prompts are to be shown.
        shown = written if judging.default_checker is judging.checker and "prompts" not in manifest else {}
        sources = Sources(contents, find_statements(contents, "", "statement"), shown, labels=kind.sample_labels)
        return write_statement(problem, sources, lang)

    return kind.finished(replace(problem, statement=statement))


def _tests_in(
    files: Mapping[str, TestFiles], contents: Contents, manifest: Table, judging: Judging, input_file: str | None
) -> tuple[Plan, list[Test]]:
    plan = read_plan(manifest, files, judging.parts)
    tests = []
    for name, limits in plan.limits.items():
        case = partial(_case, contents, files[name], _arguments(contents, files[name]), input_file, judging.puzzle)
        tests.append(Test(name, case, limits, judging.checker, files[name].sample))
    return plan, tests


def _with_inspection(task: Task, tests: Iterable[Test]) -> Task:
    if not any(test.limits.clean_memory for test in tests):
        return task
    from labjudge.problems.tasks.memory import with_memory_checks

    return with_memory_checks(task)


def _with_build_tables(task: Task, contents: Contents, manifest: Table) -> tuple[Task, Downloads, tuple[Message, ...]]:
    if "build" not in manifest:
        return task, {}, ()
    from labjudge.problems.native.recipes import read_build_tables

    tables = read_build_tables(contents, manifest)
    return tables.applied_to(task), tables.downloads, tables.notes


def _with_rules(task: Task, manifest: Table) -> Task:
    if "rules" not in manifest:
        return task
    from labjudge.problems.tasks.rules import with_rules

    return with_rules(task, manifest)


def _in_its_encoding(contents: Contents, manifest: Table) -> Table:
    """The code page that it names holds for every file, so it is read once more itself."""
    return _manifest(contents) if use_named_code_page(contents, manifest) else manifest


def _manifest(contents: Contents) -> Table:
    file = contents.file(MANIFEST) or MANIFEST
    text = read_text(contents, file)
    if _DEEP_KEY.search(text):
        raise Refusal("problems.key_too_deep", file=file, limit=MAX_KEY_PARTS)
    try:
        return Table(file, tomllib.loads(text), homes=_HOMES)
    except (ValueError, RecursionError) as error:
        place = re.search(r"\(at line (\d+)", str(error))
        lines = text.rstrip().split("\n")
        number = min(int(place[1]), len(lines)) if place else len(lines)
        reason = str(error).partition(" (at ")[0][:100]
        raise Refusal("problems.not_toml", file=file, line=number, text=lines[number - 1][:80], reason=reason) from None


def _test_files(contents: Contents) -> list[TestFiles]:
    """A file that is passed over would be a test that silently never runs, so every one must have a use."""
    tests, strays = gather(contents, "", ("in", "args"))
    for each in (*strays, *tests):
        for extension, file in each.by_extension.items():
            if extension not in (*_EXTENSIONS, *_NOTES) and not each.name.lower().endswith("/readme"):
                advice = suggestion(f".{extension}", [f".{known}" for known in _EXTENSIONS[:3]])
                raise Refusal("problems.unknown_extension", file=file, advice=advice)
    for each in strays:
        if answer := _answer_file(each):
            raise Refusal("problems.answer_alone", file=answer, test=each.name)
    for name in contents.sizes:
        if name[-3:].lower() == ".in" and name[:7].lower() not in ("sample/", "secret/") and name.count("/") == 1:
            folder = name.partition("/")[0]
            if folder.lower() in ("samples", "secrets", "tests", "test", "data"):
                raise Refusal("problems.misplaced_tests", folder=folder)
    if not tests:
        raise Refusal("problems.no_tests", name=contents.name, folders=["sample/", "secret/"])
    return tests


def _answer_file(test: TestFiles) -> str | None:
    return test.by_extension.get("ans") or test.by_extension.get("out")


def _arguments(contents: Contents, test: TestFiles) -> tuple[str, ...]:
    file = test.by_extension.get("args")
    return split_arguments(read_text(contents, file), file) if file else ()


def _case(
    contents: Contents, test: TestFiles, args: tuple[str, ...], input_file: str | None, puzzle: Puzzle | None
) -> Case:
    case = read_case(contents, test, args)
    stdin = puzzle.clean(case.stdin) if puzzle else case.stdin
    twin = ((input_file, stdin),) if input_file and input_file not in test.files else ()
    return Case(args, stdin, case.files + twin, test.name)


def _reference(contents: Contents, manifest: Table, solutions: list[Solution], shapes: Shapes) -> str | None:
    if "reference" in manifest:
        return program_named(contents, manifest, "reference", also_under=f"{SOLUTIONS}/")
    from labjudge.languages.registry import language_of
    from labjudge.languages.uploads.projects import is_code

    def is_taken(file: str) -> bool:
        language = language_of(file)
        return language.name in shapes if language and shapes else is_code(file, shapes)

    accepted = (each for each in solutions if each.verdicts == (Verdict.ACCEPTED,) and not each.settings)
    names = (contents.find(f"{SOLUTIONS}/{each.name}") or "" for each in accepted)
    return next((name for name in names if any(map(is_taken, contents.under(name) or [name]))), None)


def _widest(limits: Iterable[Limits]) -> Limits:
    distinct = set(limits)
    return Limits(
        max(each.cpu_ms for each in distinct),
        max(each.memory_bytes for each in distinct),
        max(each.output_bytes for each in distinct),
    )


def _generator(contents: Contents, manifest: Table, input_file: str | None) -> Generator | None:
    if "generator" not in manifest:
        return None
    if not manifest.is_table("generator"):
        return Generator(
            Outputs(contents, program_named(contents, manifest, "generator"), Task()), 1, DEFAULT_MAX_SIZE, input_file
        )
    table = manifest.table("generator").only("program", "min_size", "max_size")
    least = table.whole_number("min_size", 0, MAX_SIZE)
    least = 1 if least is None else least
    most = table.whole_number("max_size", least, MAX_SIZE)
    program = Outputs(contents, program_named(contents, table, "program"), Task())
    return Generator(program, least, max(least, DEFAULT_MAX_SIZE) if most is None else most, input_file)
