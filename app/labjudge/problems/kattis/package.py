"""A Kattis package into a Problem, with no conversion step."""

import re
from dataclasses import replace
from functools import cache, partial

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import Lang, Message, say, verbatim
from labjudge.domain.text import printable
from labjudge.problems.answers import AnswerFiles
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import code_page_notes, read_text
from labjudge.problems.files.testfiles import TestFiles, checked_arguments, read_case
from labjudge.problems.groups import DEFAULT_POINTS, MAX_OUTPUT_MIB, MAX_POINTS
from labjudge.problems.kattis.data import Node, read_data_tree
from labjudge.problems.kattis.input_validators import accepted_solver, read_input_validators
from labjudge.problems.kattis.interactive import SampleDialogues, interactive_task, sample_dialogues
from labjudge.problems.kattis.metadata import Metadata, read_metadata
from labjudge.problems.kattis.rules import read_rules, refuse_custom_graders
from labjudge.problems.kattis.scoring import Rule, groups_of
from labjudge.problems.kattis.submissions import read_submissions
from labjudge.problems.kattis.time_limit import time_limit_ms
from labjudge.problems.kattis.validators import Validators, words
from labjudge.problems.problem import Group, Problem, Statement, Test
from labjudge.problems.statements.sources import Sources
from labjudge.problems.statements.statement import find_picture, find_statements, write_statement
from labjudge.problems.tasks.task import Task

# The format's "typical system defaults".
USUAL_MEMORY_MIB = 2048
USUAL_OUTPUT_MIB = 8
MAX_NOTES = 20

_STATEMENT_FOLDERS = ("statement/", "problem_statement/", "")
_TEX_TITLE = re.compile(r"(?m)^%%? *plainproblemname: *(.+)|^[^%\n]{0,80}\\problemname *\{((?:[^{}]|\{[^{}]*\})+)\}")


def read_package(contents: Contents) -> Problem:
    notes: list[Message] = []
    metadata = read_metadata(contents, notes)
    root = read_data_tree(contents, metadata, notes)
    refuse_custom_graders(root)
    rule, groups = _scoring(contents.name, root, metadata)
    validators = Validators(contents, metadata, notes)
    answers = {test.name: test.files.by_extension["ans"] for test in root.tests() if test.files}
    limits = _limits(metadata, largest_answer=max(contents.sizes[file] for file in answers.values()))
    tests = _tests(contents, root, rule, validators, limits)
    max_score = sum(group.points for group in groups)
    solutions, timed = read_submissions(contents, metadata, list(answers), max_score, notes)
    task = interactive_task(contents, metadata, tests, answers) if metadata.interactive else Task()
    limits = replace(limits, cpu_ms=time_limit_ms(contents, metadata, task, timed, tests, notes))
    validator = read_input_validators(contents, metadata, root)
    solver = accepted_solver(contents, solutions, task) if validator else None

    folder = next((each for each in _STATEMENT_FOLDERS if find_statements(contents, each, "problem")), "statement/")
    statements = find_statements(contents, folder, "problem")
    assumed = partial(code_page_notes, contents, "encodings.assumed_for_package")
    dialogues = tuple(sample_dialogues(contents).values()) if metadata.interactive else None
    problem = Problem(
        name=contents.name,
        title=_title(contents, metadata, statements),
        digest=contents.digest,
        tests=tuple(replace(test, limits=limits) for test in tests),
        groups=groups,
        answers=SampleDialogues(contents) if metadata.interactive else AnswerFiles(contents, answers),
        statement=lambda lang: None,
        solutions=tuple(solutions),
        picture=partial(find_picture, contents, folder),
        shares=rule.shares if rule else None,
        gives_up_early=rule is None,
        imported=True,
        notes=tuple(notes[-MAX_NOTES:]),
        code_page_notes=tuple if "encoding" in metadata.yaml else assumed,
        task=task,
        has_sample_dialogues=bool(dialogues),
        validator=validator,
        solver=partial(solver.on, limits=limits, occasion=say("problems.on_generated", args="-")) if solver else None,
        closers=tuple(program.close for program in (*validators.programs, solver) if program),
    )

    @cache  # turning LaTeX into Markdown is slow
    def statement(lang: Lang) -> Statement | None:
        samples = [test.name for test in tests if test.sample]
        outputs = answers | _shown(contents, samples, "ans.statement") | _shown(contents, samples, "out")
        inputs = _shown(contents, samples, "in.statement")
        sources = Sources(contents, statements, outputs, inputs, metadata.constants, dialogues=dialogues)
        return write_statement(problem, sources, lang)

    return replace(problem, statement=statement)


def _scoring(name: str, root: Node, metadata: Metadata) -> tuple[Rule | None, tuple[Group, ...]]:
    if not metadata.scoring:
        points = round(metadata.ini.number("points", 0, MAX_POINTS) or 0, 2) or float(DEFAULT_POINTS)
        return None, (Group("all", say("problems.all_tests"), points, tuple(test.name for test in root.tests())),)
    rule, total = read_rules(root, metadata)
    if rule.worth < 0.01:
        raise Refusal("kattis.worth_nothing", name=name)
    return rule, groups_of(rule, total)


def _limits(metadata: Metadata, largest_answer: int) -> Limits:
    """With the time still to be found."""
    output = metadata.mebibytes("output", max(USUAL_OUTPUT_MIB, 2 * largest_answer // MIB + 1))
    memory = metadata.mebibytes("memory", USUAL_MEMORY_MIB)
    return Limits(0, memory, min(output, MAX_OUTPUT_MIB * MIB), same_for_all_languages=True)


def _tests(contents: Contents, root: Node, rule: Rule | None, validators: Validators, limits: Limits) -> list[Test]:
    full_scores = {leaf.name: leaf.worth for leaf in rule.leaves() if leaf.graded} if rule else {}
    tests = []
    for test in root.tests():
        if test.files:
            settings = test.settings_with("args")
            case = partial(
                _case, contents, test.name, test.files, checked_arguments(words(settings, "args"), settings.file)
            )
            checker = validators.checker_for(test, full_scores.get(test.name))
            tests.append(Test(test.name, case, limits, checker, test.files.sample))
    return tests


def _case(contents: Contents, name: str, files: TestFiles, args: tuple[str, ...]) -> Case:
    return replace(read_case(contents, files, args), test=name)


def _shown(contents: Contents, samples: list[str], extension: str) -> dict[str, str]:
    return {name: file for name in samples if (file := contents.file(f"data/{name}.{extension}"))}


def _title(contents: Contents, metadata: Metadata, statements: dict[str, str]) -> Message:
    if metadata.yaml.is_table("name"):
        names = metadata.yaml.table("name").texts()
    else:
        names = {"en": name} if (name := metadata.yaml.text("name") or metadata.ini.text("name")) else {}
    for lang, file in sorted(statements.items()) if not names else ():
        if file.lower().endswith(".tex") and (found := _TEX_TITLE.search(read_text(contents, file))):
            names[lang or "en"] = printable(found[1] or _without_latex(found[2]))
    return verbatim((names.get("en") or next(iter(names.values()), "")).strip() or contents.name, names.get("pl"))


def _without_latex(title: str) -> str:
    if not re.search(r"[\\${}~]", title):
        return title
    from labjudge.problems.statements.formulas import plain_text

    return plain_text(title)
