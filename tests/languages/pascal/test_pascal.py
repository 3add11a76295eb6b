import pytest

from labjudge.domain.limits import Limits
from labjudge.sandbox.facts import Exceeded
from tests.fixtures.programs import built, printed, run

UNIT = "unit {0}; interface function Seven: integer; implementation function Seven: integer; begin Seven := 7 end; end."

PRINTING_SEVEN = {
    "no heading": {"a.pas": "begin writeln(7) end."},
    "standard heading": {"a.p": "program a(input, output); begin writeln(output, 7) end."},
    "text after the end": {"a.pas": "begin writeln(7) end.\nJan Kowalski, grupa 3\x1a"},
    "goto": {"a.pp": "label 1; begin goto 1; writeln(0); 1: writeln(7) end."},
    "result without a directive": {"a.pas": "function f: integer; begin Result := 7 end; begin writeln(f) end."},
    "loop variable changed": {"a.pas": "var i: integer; begin for i := 1 to 7 do begin i := 7; writeln(i) end end."},
    "brace inside a comment": {"a.pas": "{ a { b }\nbegin writeln(7) end."},
    "dos directives": {"a.pas": "{$M 16384,0,655360}{$N+,E+,F+,R-}\nuses dos; begin writeln(7) end."},
    "stack checks": {
        "a.pas": "{$M 16384,0,655360}{$S+} procedure p(n: longint); begin if n > 0 then p(n - 1) end;"
        "begin p(1000000); writeln(7) end."
    },
    "objfpc": {"a.pas": "{$mode objfpc}{$H+} uses SysUtils; begin try StrToInt('x') except writeln(7) end end."},
    "lazarus": {"a.lpr": "uses {$IFDEF UNIX}cthreads,{$ENDIF} Classes; begin writeln(SizeOf(integer) + 3) end."},
    "delphi": {
        "a.dpr": "{$APPTYPE CONSOLE}\n{$R *.res}\nuses System.SysUtils; begin writeln(SizeOf(integer) + 3) end."
    },
    "usual units": {"a.pas": "uses Math, StrUtils, DateUtils, fgl, Strings; begin writeln(Max(7, 1)) end."},
    "file named like a unit": {"math.pas": "uses math; begin writeln(Max(7, 1)) end."},
    "program named like its procedure": {"a.pas": "program go; procedure go; begin writeln(7) end; begin go end."},
    "program named like its unit": {"a.pas": "program Math; uses Math; begin writeln(Max(7, 1)) end."},
    "windows console": {"a.pas": "uses Windows, WinCrt; begin SetConsoleOutputCP(CP_UTF8); Sleep(9999); write(7) end."},
    "pause at the end": {"a.pas": "begin writeln(7); readln; readln end."},
    "polish letter as a char": {
        "a.pas": "var c: char; begin c := 'ż'; if c in ['ą', 'ż'] then writeln(7) end.".encode("cp1250")
    },
    "deep recursion": {
        "a.pas": "function f(n: longint): longint; begin if n = 0 then f := 7 else f := f(n - 1) + 0 * n end;"
        "begin writeln(f(500000)) end."
    },
    "unit in another case": {
        "Zad/ZAD.PAS": "uses myunit; begin writeln(Seven) end.",
        "Zad/MyUnit.Pas": UNIT.format("MyUnit"),
    },
    "unit in a folder": {"a.dpr": "uses U in 'Src\\U.pas'; begin writeln(Seven) end.", "src/u.pas": UNIT.format("U")},
    "own unit named crt": {"a.pas": "uses crt; begin writeln(Seven) end.", "crt.pas": UNIT.format("crt")},
    "include in another case": {
        "a.pas": "{$I Inc\\Stale}\n{$I-}begin writeln(N) end.",
        "inc/STALE.INC": "const N = 7;",
    },
    "included pas file": {"a.pas": "{$include 'stale.pas'} begin writeln(N) end.", "Stale.pas": "const N = 7;"},
    "lazarus backup": {"a.lpr": "begin writeln(7) end.", "backup/a.lpr": "begin writeln(6) end.", "a.lpi": "<CONFIG/>"},
}


@pytest.mark.parametrize("files", PRINTING_SEVEN.values(), ids=PRINTING_SEVEN)
def test_pascal_as_it_is_taught_compiles_and_runs(files):
    assert printed(files) == "7"


def test_crt_draws_nothing_waits_for_nothing_and_uses_up_no_input():
    program = """uses Crt; var s: string; i: longint;
    begin
      ClrScr; TextColor(Yellow + Blink); GotoXY(3, 4); Delay(60000); ReadKey;
      readln(s);
      for i := 1 to 100 do begin if KeyPressed then Halt(1); write(s) end;
      while KeyPressed do ReadKey;
      repeat until KeyPressed; repeat until ReadKey = #27; repeat until UpCase(ReadKey) = 'N'
    end."""
    assert printed({"a.pas": program}, stdin=b"ab\n") == "ab" * 100


def test_the_log_names_the_students_file_and_only_the_real_mistake():
    build = built({"Moje Zadanie (1).PAS": "function f: integer;\nbegin Result := 1 end;\nbegin writeln(oops) end."})
    assert build.program is None
    assert 'Moje Zadanie (1).PAS(3,15) Error: Identifier not found "oops"' in build.log
    assert "Result" not in build.log
    assert "main-program" not in build.log


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (UNIT.format("a"), "compile.only_a_unit"),
        ("library a; begin end.", "compile.only_a_unit"),
        ("var a: array[1..1000000000] of longint; begin a[1] := 1; write(a[1]) end.", "compile.huge_globals"),
        ("uses Graph; begin end.", "compile.needs_a_screen"),
        ("uses Plansza; begin end.", "compile.own_file_missing"),
    ],
)
def test_what_is_missing_is_explained(text, note):
    build = built({"a.pas": text})
    assert build.program is None
    assert [found.code for found in build.notes] == [note]


@pytest.mark.parametrize(
    ("heading", "statement", "words"),
    [
        ("", "writeln(1 div n)", "error 200: division by zero"),
        ("{$R+}", "a[n] := 1", "error 201"),
        ("", "p^ := 1", "SIGSEGV"),
        ("", "read(n)", "error 106"),
        ("", "Assign(input, 'dane.txt'); Reset(input)", "Unless it called Halt(2)"),
        ("uses SysUtils;", "StrToInt('x')", "exception"),
        ("uses SysUtils;", "p^ := 1", "exception"),
    ],
)
def test_a_run_time_error_is_told_in_words_with_its_line(heading, statement, words):
    text = f"{heading} var n: longint; a: array[1..3] of byte; p: ^byte;\nbegin\n{statement};\nwriteln\nend."
    crashed = run({"Zad 4.pas": text}, stdin=b"***")
    assert words in str(crashed.crash)
    assert "Zad 4.pas, line 3" in str(crashed.crash_detail)


def test_halt_with_a_code_is_no_run_time_error():
    crashed = run({"a.pas": "begin Halt(1) end."})
    assert (crashed.crash.code, crashed.crash_detail) == ("crash.exit_code", None)


def test_endless_recursion_is_a_memory_limit_that_points_at_the_stack():
    crashed = run(
        {"a.pas": "procedure p(n: longint); begin p(n + 1); writeln end; begin p(0) end."}, limits=Limits(5000)
    )
    assert (crashed.facts.exceeded, crashed.crash.code) == (Exceeded.MEMORY, "crash.stack_full")


def test_the_containers_of_the_free_component_library_can_be_used():
    program = (
        "uses Contnrs; var queue: TQueue; begin queue := TQueue.Create; queue.Push(@queue); writeln(queue.Count) end."
    )
    assert printed({"main.pas": program}) == "1"
