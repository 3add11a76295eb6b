import pytest

from labjudge.domain.cases import Case
from labjudge.languages.java.java_sources import staged
from labjudge.sandbox.facts import Exceeded
from tests.fixtures.programs import LIMITS, built, printed, runs, uploaded

MAIN = "public static void main(String[] args) {}"


@pytest.mark.parametrize(
    ("text", "place", "start"),
    [
        (f"package pl . uw; public final class Zad {{ {MAIN} }}", "pl/uw/Zad.java", "pl.uw.Zad"),
        (f"class Board {{}} class Game {{ {MAIN} }}", "saved.java", "Game"),
        (f"public class Outer {{ static class Inner {{ {MAIN} }} }}", "Outer.java", "Outer$Inner"),
        (f"class Trial {{ {MAIN} }} public class Real {{ {MAIN} }}", "Real.java", "Real"),
        (f'// public class No {{\n@Note(of = {{"class X {{"}}) public class Yes {{ {MAIN} }}', "Yes.java", "Yes"),
        (f"public @Note(1) class A {{ Object o = A.class; char c = '{{'; {MAIN} }}", "A.java", "A"),
        ("public enum E { A; static public void main(final String... a) {} }", "E.java", "E"),
        (f"class A {{ void f(Object record) {{ if (record instanceof A) {{}} }} {MAIN} }}", "saved.java", "A"),
    ],
)
def test_the_file_is_named_and_the_class_is_found_whatever_the_student_chose(text, place, start):
    files, _, found = staged(uploaded({"saved.java": text}), 17)
    assert (list(files), found) == ([place], start)


def test_several_public_classes_with_polish_names_run_from_one_file():
    text = """package łamigłówki;
    public class Żółw { static int głębia(int n) { return n == 0 ? 0 : głębia(n - 1) + 1; } }
    public class Gra { public static void main(String[] a) {
        System.out.printf("żółć %.1f", Żółw.głębia(100000) / 1.0); } }"""
    assert printed({"zadanie (1).JAVA": text.encode("cp1250")}) == "żółć 100000.0"


def test_a_project_runs_without_its_unit_tests_and_leftovers():
    files = {
        "lab/src/main/java/app/App.java": "package app; public class App { public static void main(String[] a) "
        "{ System.out.print(model.Board.N); } }",
        "lab/src/main/java/model/Board.java": "package model; public class Board { public static int N = 7; }",
        "lab/src/main/java/module-info.java": "module lab {}",
        "lab/src/test/java/AppTest.java": "import org.junit.Test; class AppTest {}",
        "lab/.mvn/wrapper/MavenWrapperDownloader.java": f"class MavenWrapperDownloader {{ {MAIN} }}",
        "lab/target/classes/app/App.class": b"\xca\xfe\xba\xbe",
    }
    assert printed(files) == "7"


def test_an_input_file_can_be_read_in_every_usual_way(tier):
    text = """import java.io.*; import java.nio.file.*; import java.util.*;
    class Reading { public static void main(String[] args) throws IOException {
        Path path = Paths.get("input.txt");
        System.out.print(Files.readAllLines(path).get(0) + Files.lines(path).count() + new Scanner(path).next()
            + Files.newBufferedReader(path).readLine() + new Scanner(new File("input.txt")).next()); } }"""
    (read,) = runs({"Reading.java": text}, Case((), b"", (("input.txt", b"7\n"),)))
    assert read.facts.stdout == b"71777", read.facts.stderr


def test_the_log_names_the_students_file():
    build = built({"zad 4.java": f"package a;\npublic class Other {{ int x = y; {MAIN} }}"})
    assert build.program is None
    assert build.log.startswith("zad 4.java:2: error")


def test_a_missing_main_is_a_compile_error_that_says_so():
    build = built({"a.java": "class A { public void main(String[] args) {} }"})
    assert build.program is None
    assert "public static void main" in build.log


def test_a_full_heap_an_exception_and_endless_recursion_are_told_apart():
    text = """import java.util.*;
    public class Other {
        static int down(int n) { return down(n + 1) + 1; }
        public static void main(String[] args) {
            List<byte[]> kept = new ArrayList<>();
            if (args[0].equals("fit")) while (kept.size() < 58) kept.add(new byte[1 << 20]);
            else if (args[0].equals("hoard")) try { for (;;) kept.add(new byte[1 << 20]); } catch (Throwable all) {}
            else if (args[0].equals("recurse")) down(0);
            else Integer.parseInt(args[0]);
        }
    }"""
    fit, hoard, recurse, throw = runs(
        {"zad.java": text}, *(Case((word,)) for word in ("fit", "hoard", "recurse", "secret"))
    )
    assert fit.facts.succeeded
    assert (hoard.facts.exceeded, hoard.facts.stdout) == (Exceeded.MEMORY, b"")
    assert "zad.java, line 3: java.lang.StackOverflowError" in str(recurse.crash_detail)
    assert "zad.java, line 9: java.lang.NumberFormatException" in str(throw.crash_detail)
    assert "secret" not in repr(throw.crash)
    assert throw.limits.cpu_ms == 3 * LIMITS.cpu_ms
