from dataclasses import dataclass, replace

from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.messages import verbatim
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages import compiling
from labjudge.languages.recipe import Recipe
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import contents_of, open_problem
from labjudge.problems.native import folder
from labjudge.problems.outputs import Outputs
from labjudge.problems.tasks.running import PlainRun
from labjudge.problems.tasks.task import Task
from tests.fixtures.problem_folders import ADDS_SMALL_NUMBERS


@dataclass(frozen=True)
class WithMain:
    def build(self, source, recipe, compiler):
        text = source.files[source.main] + "\nimport sys\nsys.stderr.write(f'{double(int(input()))}\\n')\n"
        return compiler(replace(source, files={source.main: text}), recipe)


@dataclass(frozen=True)
class FromStderr:
    def run(self, runner, case, limits):
        execution = PlainRun().run(runner, case, limits)
        return replace(execution, produced=Produced(execution.run.facts.stderr))


@dataclass(frozen=True, kw_only=True)
class Numbered(Recipe):
    number: int


def test_answers_grades_hints_the_search_and_verify_all_go_through_the_task(write_problem, monkeypatch):
    # The folder's reader makes the problem's task first, and then the generator's.
    tasks = iter([Task(build_step=WithMain(), run_step=FromStderr()), Task()])
    monkeypatch.setattr(folder, "Task", lambda: next(tasks))
    files = {
        "sample/1.in": "2\n",
        "secret/1.in": "30\n",
        "g.py": "import sys\nprint(sys.argv[1])\n",
        "reference/accepted/a.py": "def double(n): return 2 * n",
        "reference/wrong_answer/square.py": "def double(n): return n * n",
    }
    toml = 'generator = { program = "g.py", max_size = 1 }\n[solutions."wrong_answer/square.py"]\nhint = "No."'
    problem = open_problem(write_problem(toml, base=files))
    assert verify(problem).findings == ()
    source = read_upload("mine.py", b"def double(x): return x ** 2")
    report = grade(problem, source)
    explanation = explain(problem, source, report)
    seen = explanation.counterexample.evidence
    assert (report.verdict, explanation.diagnosis.code) == (Verdict.WRONG_ANSWER, "square")
    assert (seen.input.text, seen.expected.text, seen.actual.text) == ("1\n", "2\n", "1\n")


def test_a_program_is_compiled_for_each_grade_and_not_again_for_its_explanation(write_problem, monkeypatch):
    problem, source = open_problem(write_problem()), read_upload("mine.py", ADDS_SMALL_NUMBERS.encode())
    compile_source, compiled = compiling.compile_source, []
    monkeypatch.setattr(compiling, "compile_source", lambda *args: compiled.append(args[0]) or compile_source(*args))
    grade(problem, source)
    assert explain(problem, source, grade(problem, source)).counterexample
    assert compiled.count(source) == 2


def test_a_build_is_cached_for_each_recipe(tmp_path, monkeypatch):
    source, recipes = read_upload("a.py", f"print({str(tmp_path)!r})".encode()), []
    compile_source = compiling.compile_source
    monkeypatch.setattr(compiling, "cache_dir", lambda kind: tmp_path)
    monkeypatch.setattr(compiling, "compile_source", lambda *args: recipes.append(args[1]) or compile_source(*args))
    for number in (1, 2, 1):
        assert Task(recipes={"python": Numbered(number=number)}).cached_build(source).program
    assert [recipe.number for recipe in recipes] == [1, 2]


def test_an_answer_is_cached_for_each_task(write_problem, own_cache):
    contents = contents_of(write_problem(files={"random.py": "import os\nprint(os.urandom(8).hex())\n"}))

    def answer(task):
        outputs = Outputs(contents, "random.py", task)
        produced = outputs.on(Case(), Limits(cpu_ms=5000), verbatim("here"))
        outputs.close()
        return produced

    tasks = [Task(), Task(recipes={"python": Numbered(number=1)}), Task(run_step=FromStderr())]
    assert answer(Task()) == answer(Task())
    assert len(set(map(answer, tasks))) == 3
