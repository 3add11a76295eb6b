import pytest

from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.languages.defects import launching
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.source import Source
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import ADDS, refusal_of

GROUPS = """
groups.answers = { points = 60, tests = ["sample", "secret"] }
groups.memory = { points = 40, tests = ["secret/large"], check = "memory" }
"""
C_HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
CPP_HEADERS = "#include <iostream>\n#include <sstream>\n#include <thread>\n"


def c(body, before="", *, name="a.c", headers=C_HEADERS):
    """`body` is line 5, and runs after the right answer is printed."""
    start = 'int main(void) { int x, y; scanf("%d %d", &x, &y); printf("%d\\n", x + y); fflush(stdout);'
    return name, f"{headers}{before} {start}\n{body}\nreturn 0; }}\n"


def cpp(body, before=""):
    return c(body, before, name="a.cpp", headers=CPP_HEADERS)


def pascal(declarations, body):
    return "a.pas", f"{declarations}\nvar x, y: longint;\nbegin\nread(x, y); writeln(x + y);\n{body}\nend.\n"


@pytest.fixture
def judged(write_problem):
    def judge(name, text, **options):
        problem, source = open_problem(write_problem(GROUPS)), read_upload(name, text.encode())
        report = grade(problem, source, **options)
        return report, lambda: explain(problem, source, report)

    return judge


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (c("char *p = malloc(9); fclose(stderr);"), "Memory that line 5 allocates is never freed."),
        (c("char *p = NULL; size_t n; getline(&p, &n, stdin);"), "Memory that line 5 allocates"),
        (c("char *volatile p = malloc(3); p[3] = 0; free(p);"), "Line 5 writes `p[3]`, which is outside `p`."),
        (c("g[x / 4] = 1;", "int g[2], room[999];"), "Line 5 writes `g[x / 4]`, which is outside `g`."),
        (c("int *p = malloc(4); free(p); x = *p;"), "Line 5 uses memory that line 5 has already freed."),
        (cpp("auto *v = new std::vector<int>(9);"), "Memory that line 5 allocates"),
        (cpp('long *a = new long[2]; std::istringstream("7") >> a[2]; delete[] a;'), "Line 5 writes outside"),
        (cpp('char *a = new char[2]; std::istringstream in("7"); in >> a[2]; delete[] a;'), "Line 5 writes `a[2]`"),
        (cpp("delete new int[2];"), "`new[]` needs `delete[]`"),
        (pascal("var p: ^longint;", "new(p)"), "Memory that line 5 allocates"),
        (pascal("{$mode objfpc} type T = class end;", "T.Create"), "Memory that line 5 allocates"),
        (pascal("var p: ^longint;", "new(p); dispose(p); x := p^"), "Line 5 uses a pointer"),
        (pascal("var p: ^longint;", "getmem(p, 12); x := p[3]; freemem(p)"), "Line 5 uses a pointer"),
        (pascal("var a: array[1..399] of byte;", "y := a[x]"), "Line 5 reads `a[x]`, which is outside `a`."),
    ],
)
def test_a_leak_an_overrun_or_a_use_after_free_costs_only_the_memory_group(judged, program, words):
    report, _ = judged(*program)
    assert (report.verdict, report.score) == (Verdict.RUNTIME_ERROR, 60), report.failure
    assert [test.name for test in report.tests if test.verdict.is_failure] == ["secret/large/1"]
    assert words in report.first_failure.message.render()


@pytest.mark.parametrize(
    "program",
    [
        c('char *p = strdup(""); kept = malloc(8); *kept = malloc(0); if (x) exit(0);', "void **kept;"),
        c('kept = malloc(8); atexit(tidy); fopen("main", "r");', "void *kept; void tidy(void) { free(kept); }"),
        c("int m[2][2] = {0}; x = m[0][3] + twice(2000000000);", "inline int twice(int n) { return 2 * n; }"),
        c("for (int i = 0; i < 300000; i++) free(malloc(999));"),
        cpp(
            "std::ios::sync_with_stdio(false); static std::vector<int> s(9); thread_local std::vector<int> t(9);"
            "try { s.at(9); } catch (...) {} std::vector<int> v(9), none; (void)&none[0]; exit(0);"
        ),
        cpp('int *a = new int[2]; std::istringstream in("1 2"); for (x = 0; in >> a[x];) x++; delete[] a;'),
        cpp("std::thread([] { std::vector<int> v(9); for (;;) std::this_thread::yield(); }).detach();"),
        pascal(
            "{$mode objfpc}{$H+} uses SysUtils, Classes; var p: ^longint; l: TStringList; h: byte;"
            " procedure stop; var s: string; a: array of byte; begin s := IntToStr(7); SetLength(a, 9); halt end;",
            "h := x; for x := 1 to 30000 do begin new(p); dispose(p) end; l := TStringList.Create; l.Add('a'); l.Free;"
            " try StrToInt('?') except end; stop",
        ),
        ("a.py", ADDS),
    ],
)
def test_a_right_program_gets_every_point(judged, program):
    report, _ = judged(*program)
    assert (report.verdict, report.score) == (Verdict.ACCEPTED, 100), report.first_failure


@pytest.mark.parametrize("program", [c("void *p = malloc(4);"), pascal("var p: ^byte;", "new(p)")])
def test_a_leak_is_a_finding_at_its_allocation_in_both_tiers(judged, tier, program):
    report, explained = judged(*program, cores=2)
    finding = explained().findings[0]
    assert (report.score, finding.code, finding.line, finding.secret) == (60, "leak", 5, True)


HARNESSES = {
    "c": (
        {"main.c": c("release(malloc(1));", "void release(void *);")[1]},
        "release.c",
        "#include <stdlib.h>\nvoid release(void *block) { %s; }\n",
        "free(block)",
    ),
    "pascal": (
        {"main.pas": pascal("uses tidy; var p: pointer;", "getmem(p, 1); release(p)")[1]},
        "tidy.pas",
        "unit tidy; interface procedure release(block: pointer);\n"
        "implementation procedure release(block: pointer); begin %s end; end.\n",
        "freemem(block)",
    ),
}


@pytest.mark.parametrize("language", HARNESSES)
def test_what_the_teachers_main_allocates_may_be_the_students_to_free(write_problem, language):
    files, name, text, frees = HARNESSES[language]
    toml = f'{GROUPS}build.{language} = {{ files = "harness", student = ["{name}"] }}\n'
    answers = {"secret/small/1.ans": "9", "secret/large/1.ans": "900", "reference/accepted/adds.py": None}
    problem = open_problem(write_problem(toml, answers | {f"harness/{each}": files[each] for each in files}))
    sources = [Source(name, LANGUAGES[language], {name: text % body}, name) for body in (frees, "")]
    assert [grade(problem, source).score for source in sources] == [100, 60]


def test_the_statement_names_the_group_that_checks_memory(write_problem):
    statement = open_problem(write_problem(GROUPS)).statement("en").content.decode()
    assert "“memory” also needs clean memory" in statement
    assert "“answers”" not in statement


def test_a_wrong_answer_earns_nothing_for_its_clean_memory(judged):
    assert judged(*c('puts("more");'))[0].score == 0


def test_a_host_without_the_sanitizers_gives_no_grade(judged, monkeypatch):
    monkeypatch.setattr(launching, "has_sanitizers", lambda compiler: False)
    report, _ = judged(*c(""))
    assert (report.verdict, report.score) == (Verdict.JUDGE_ERROR, None)
    assert "labjudge doctor" in report.failure.render()


def test_a_checked_build_is_as_confined_as_a_plain_one(judged, tier, tmp_path):
    """An escape would lose a block, and so the points, as reading its own file is seen to."""
    canary, made = tmp_path / "canary", tmp_path / "made"
    canary.write_text("canary")
    canary.chmod(0o644)
    escapes = f'fopen("{canary}", "r") || fopen("{made}", "w") || fopen("here", "w") || socket(2, 1, 0) >= 0'
    loses = "{ void *lost = malloc(1); }"
    assert judged(*c(f"if ({escapes}) {loses}", "int socket();"))[0].score == 100
    assert not made.exists()
    assert judged(*c(f'if (fopen("main", "r")) {loses}'))[0].score == 60


def test_a_misspelt_check_is_refused(write_problem):
    assert "memory" in refusal_of(write_problem(GROUPS.replace('"memory"', '"memroy"')))
