"""The parts of a statement that labjudge writes itself, in Markdown, so that they cannot drift from the tests."""

import shlex
from collections import Counter
from contextlib import closing
from dataclasses import replace

from labjudge.domain.cases import Produced
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import KIB, Limits
from labjudge.domain.messages import Lang, Message, say
from labjudge.domain.text import excerpt
from labjudge.languages.registry import LANGUAGES
from labjudge.problems.files.saved import read_data
from labjudge.problems.problem import Problem, Test
from labjudge.problems.statements.fences import fenced
from labjudge.problems.statements.sources import Sources
from labjudge.problems.tasks.writing import CompareFiles, judges_stdout

SAMPLES_SHOWN = 10
SAMPLE_BYTES = 4 * KIB


def samples(problem: Problem, sources: Sources, lang: Lang) -> str:
    if sources.dialogues is not None:
        shown = [[(say("dialogues.sample_dialogue"), each)] for each in sources.dialogues[:SAMPLES_SHOWN]]
    else:
        tests = [test for test in problem.tests if test.sample][:SAMPLES_SHOWN]
        with closing(problem):
            shown = [_streams(problem, sources, test) for test in tests]
    blocks = [f"## {say('statement.samples', count=min(len(shown), 2)).render(lang)}"] if shown else []
    for number, streams in enumerate(shown, 1):
        if len(shown) > 1:
            blocks.append(f"### {say('statement.sample', number=number).render(lang)}")
        for label, content in streams:
            start = excerpt(content, SAMPLE_BYTES)
            body = fenced(start.text + "…" * start.cut) if content else f"*{say('statement.nothing').render(lang)}*"
            blocks += [label.render(lang), body]
    return "\n\n".join(blocks)


def limits(problem: Problem, lang: Lang) -> str:
    of_test = {test.name: replace(test.limits, clean_memory=False) for test in problem.tests}
    usual = of_test[problem.tests[0].name]
    lines = [_limits_line(usual).render(lang)]
    for group in problem.groups:
        for other, count in Counter(of_test[name] for name in group.tests if of_test[name] != usual).items():
            code = "statement.in_group" if count == len(group.tests) else "statement.in_part_of_group"
            lines.append(say(code, group=group.title, limits=_limits_line(other)).render(lang))
    # Where memory is checked, a group that does not ask for it scores only a part.
    checked = {test.name for test in problem.tests if test.limits.clean_memory}
    for group in problem.groups:
        if group.part is None and checked.intersection(group.tests):
            lines.append(say("statement.clean_memory", group=group.title).render(lang))
    if quota := problem.task.policy.quota:
        lines.append(say("writing.quota", count=quota.files, size=quota.file_bytes).render(lang))
    languages = [LANGUAGES[name] for name in problem.task.recipes or LANGUAGES]
    factors = {each.title: each.allowance(usual).cpu_ms // usual.cpu_ms for each in languages}
    for factor in sorted(set(factors.values()) - {1}):
        titles = [title for title in factors if factors[title] == factor]
        lines.append(say("statement.allowance", languages=titles, factor=factor).render(lang))
    return f"## {say('statement.limits').render(lang)}\n\n" + "\n".join(f"- {line}" for line in lines)


def _streams(problem: Problem, sources: Sources, test: Test) -> list[tuple[Message, bytes]]:
    case = test.case()
    stdin = read_data(sources.contents, sources.inputs[test.name]) if test.name in sources.inputs else case.stdin
    input_label, answer_label = sources.labels
    streams = [(say("statement.arguments"), shlex.join(case.args).encode()), (say(input_label), stdin)]
    streams = [(label, content) for label, content in streams if content]
    streams += [(say("statement.file", name=name), it) for name, it in case.files if name != problem.input_file]
    if answer_label is None:
        return streams
    try:
        file = sources.outputs.get(test.name)
        has_files = isinstance(problem.task.check_step, CompareFiles)
        answer = Produced(read_data(sources.contents, file)) if file and not has_files else problem.answers.to(test)
    except JudgeFailure:
        # A student can still read the task while the reference cannot run. `verify` and grading report that.
        return streams
    beside_the_input = [(label, content) for label, content in streams if label.code != input_label]
    if answer.dialogue is not None:
        return [*beside_the_input, (say("dialogues.sample_dialogue"), answer.dialogue)]
    if answer.session is not None:
        streams = [*beside_the_input, (say("dialogues.sample_session"), answer.session)]
        streams += [(say("dialogues.typed"), stdin)] if stdin else []
        answer_label = "dialogues.judged"
    if judges_stdout(answer):
        streams.append((say(answer_label), answer.stdout))
    return [*streams, *((say("writing.written_file", name=name), content) for name, content in answer.files)]


def _limits_line(limits: Limits) -> Message:
    return say(
        "statement.limits_line", seconds=limits.cpu_ms / 1000, memory=limits.memory_bytes, output=limits.output_bytes
    )
