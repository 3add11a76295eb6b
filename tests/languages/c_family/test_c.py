import pytest

from labjudge.languages.compiling import compile_source
from labjudge.sandbox.facts import Exceeded
from tests.fixtures.programs import built, printed, run, uploaded

IO = "#include <stdio.h>\n"
MAIN = IO + 'int main(void) { printf("%d", seven()); }'
SEVEN = "int seven(void) { return 7; }"

PRINTING_SEVEN = {
    "void main": {"a.c": IO + 'void main() { printf("7"); }'},
    "bare return": {"a.c": IO + 'int main() { if (printf("7")) { return; } }\nvoid after(void) { return; }'},
    "old style": {"a.c": 'main(argc, argv) int argc; char **argv; { printf("%d", f(6)); } f(x) { return x + 1; }'},
    "maths": {"a.c": IO + '#include <math.h>\nint main(int n, char **v) { printf("%g", sqrt(49 * n) + 0 * M_PI); }'},
    "own getline": {"a.c": IO + 'int getline(void) { return 7; } int main() { printf("%d", getline()); }'},
    "c23": {"a.c": IO + 'int main() { bool yes = true; printf("%d", 6 + yes); }'},
    "windows format": {"a.c": IO + 'int main() { char s[99]; printf("%d", sprintf(s, "%I64d", 1LL << 33) - 3); }'},
    "gets": {"a.c": IO + 'int main() { char s[9]; gets(s); printf("7"); }'},
    "windows console": {
        "a.c": '#include "stdafx.h"\n#include <Conio.h>\n#include <Windows.h>\n'
        'int main() { system("cls"); clrscr(); printf("7"); Sleep(99999); system("pause"); while (!kbhit()); getch(); }'
    },
    "own clrscr": {"a.c": IO + '#include <conio.h>\nvoid clrscr() { printf("7"); } int main() { clrscr(); }'},
    "big local array": {"a.c": IO + 'int main() { volatile char a[40000000]; a[0] = 7; printf("%d", a[0]); }'},
    "big unused global": {"a.c": IO + 'char a[1000000000]; int main() { a[5] = 7; printf("%d", a[5]); }'},
    "dev streams": {"a.c": IO + 'int main() { fopen("/dev/stdin", "r") && fputs("7", fopen("/dev/stdout", "w")); }'},
    "cpp habits": {
        "a.c": IO + 'struct P { int x; }; void f(P &p) { p.x = 7; } int main() { P p; f(p); printf("%d", p.x); }'
    },
    "header in another case": {
        "src/main.c": '#include "Seven.H"\n' + MAIN,
        "src/seven.c": '#include "..\\Include\\seven.h"\n' + SEVEN,
        "include/seven.h": "int shared; int seven(void);",
    },
    "included c file": {"main.c": '#include "seven.c"\n' + MAIN, "seven.c": SEVEN},
    "broken draft beside": {"zad.c": SEVEN + "\n" + MAIN, "notes.c": "to do"},
    "broken draft beside two files": {"zad.c": MAIN, "seven.c": SEVEN, "notes.c": "to do"},
    "c beside cpp": {"a.cpp": 'extern "C" int seven(void);\n' + MAIN, "seven.c": SEVEN},
    "c that cpp calls unawares": {"a.cpp": "int seven(void);\n" + MAIN, "seven.c": SEVEN},
    "cpp saved as c": {"A.C": "#include <iostream>\nint main() { std::cout << 7; }"},
    "cpp void main": {"a.cpp": IO + 'void main() { [] { return; }(); int a[] {7}; printf("%d", a[0]); return; }'},
    "cpp missing return": {
        "a.cc": IO + 'int show(int n) { for (int i = 0; i < n; i++) puts("7"); } int main(int n, char **) { show(n); }'
    },
    "cpp forgotten header": {"a.cpp": IO + 'int main() { printf("%d", (int)strlen("1234567")); }'},
    "method named main": {"a.cpp": IO + 'struct A { void main() { puts("7"); return; } }; int main() { A().main(); }'},
    "cpp20": {"a.cpp": IO + 'consteval int seven() { return 7; } int main() { printf("%d", seven()); }'},
    "cpp name taken since": {
        "a.cpp": IO + '#include <array>\nusing namespace std; int size = 7; int main() { printf("%d", size); }'
    },
}


@pytest.mark.parametrize("files", PRINTING_SEVEN.values(), ids=PRINTING_SEVEN)
def test_c_and_cpp_from_other_compilers_compile_and_run(files):
    assert printed(files) == "7"


@pytest.mark.parametrize("extension", ["c", "cpp"])
def test_a_mistake_in_a_second_file_is_shown_rather_than_the_missing_function(extension):
    build = built({f"a.{extension}": "int seven(void);\n" + MAIN, f"b.{extension}": "int seven(void) { return 7 }"})
    assert f"b.{extension}:1:27: error" in build.log
    assert "undefined reference" not in build.log


@pytest.mark.parametrize(("allowed", "compiles"), [(["c"], False), (["c", "pascal"], False), (["c", "cpp"], True)])
def test_c_with_cpp_habits_compiles_only_where_cpp_is_allowed(allowed, compiles):
    build = compile_source(uploaded(PRINTING_SEVEN["cpp habits"], allowed))
    assert (build.program is not None) == compiles
    assert ("a.c:2:" in build.log and "only as C++" in build.log) != compiles


def test_cpp_saved_as_c_counts_as_cpp():
    assert uploaded({"a.c": "#include <vector>\nint main() {}"}).language.name == "cpp"
    assert uploaded({"a.c": "/* no\n#include <vector>\n*/ int main() {}"}).language.name == "c"


@pytest.mark.parametrize("name", ["zadanie ż.c", "-o.c", "@list.cpp"])
def test_the_log_names_the_students_file(name):
    build = built({name: 'int main() {\n  int n = "seven"\n}'})
    assert build.program is None
    assert f"\n{name}:" in build.log
    assert "habits" not in build.log


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("#include <dos.h>\nint main() {}", "compile.windows_only"),
        ('int main() { int n; scanf_s("%d", &n); }', "compile.windows_only"),
        ('#include "plansza.h"\nint main() {}', "compile.own_file_missing"),
        ("int Main() {}", "compile.no_main"),
    ],
)
def test_what_is_missing_is_explained(text, note):
    build = built({"a.c": text})
    assert build.program is None
    assert [found.code for found in build.notes] == [note]
    assert "a.c" in build.log


@pytest.mark.parametrize(
    ("statement", "words"),
    [("*(volatile int *)0 = 1", "SIGSEGV"), ("return 7 / (n - 1)", "SIGFPE"), ("return 139", "exit code 139")],
)
def test_a_crash_names_its_signal_or_exit_code(statement, words):
    assert words in str(run({"a.c": f"int main(int n, char **v) {{ {statement}; }}"}).crash)


def test_a_failed_assertion_is_quoted_only_in_the_detail():
    crashed = run({"a.c": "#include <assert.h>\nint main(int secret, char **v) { assert(secret == 5); }"})
    assert "SIGABRT" in str(crashed.crash)
    assert "secret" not in str(crashed.crash)
    assert "a.c, line 2, the assertion `secret == 5`" in str(crashed.crash_detail)


def test_an_uncaught_exception_is_quoted_only_in_the_detail():
    crashed = run({"a.cpp": '#include <stdexcept>\nint main() { throw std::out_of_range("secret"); }'})
    assert "secret" not in str(crashed.crash)
    assert "std::out_of_range: secret" in str(crashed.crash_detail)


def test_bad_alloc_is_a_memory_limit():
    assert (
        run({"a.cpp": "int main() { for (;;) { char *volatile p = new char[1 << 30]; } }"}).facts.exceeded
        is Exceeded.MEMORY
    )


def test_a_global_array_too_large_to_load_is_a_memory_limit():
    assert (
        run({"a.c": "char a[100000][1000000]; int main(int n, char **v) { return a[n][n]++; }"}).facts.exceeded
        is Exceeded.MEMORY
    )
