import pytest

from labjudge.domain.errors import Refusal
from labjudge.languages.java.java_sources import classes_to_start, outline
from tests.fixtures.programs import built, uploaded


def with_main(name, body=""):
    return f"class {name} {{ public static void main(String[] args) {{ {body} }} }}\n"


@pytest.mark.parametrize(
    "declaration",
    [
        'public static void main(@SuppressWarnings("unused") final String[] args)',
        'public static @SuppressWarnings({"a", "b"}) void main(String @A(b = @B(1)) [] args)',
    ],
)
def test_an_annotation_does_not_hide_main(declaration):
    found = outline(f'public @Tag({{"a"}}) class A {{ {declaration} {{}} }}')
    assert (found.mains, found.needs_java_25, found.public) == (["A"], False, [("A", 0)])


@pytest.mark.parametrize(
    ("files", "started"),
    [
        ({"a.java": with_main("Helper") + with_main("Sum", "new Helper();")}, "Sum"),
        ({"Helper.java": with_main("Helper"), "Sum.java": with_main("Sum", "new Helper();")}, "Sum"),
        ({"a.java": with_main("SumTest", "new Sum();") + with_main("Sum")}, "Sum"),
        ({"a.java": with_main("Draft", "new Main();") + with_main("Main")}, "Main"),
        ({"a.java": with_main("Draft") + "public " + with_main("Sum")}, "Sum"),
    ],
)
def test_of_two_classes_with_main_the_program_is_started(files, started):
    assert classes_to_start(uploaded(files)) == [started]


def test_the_report_says_which_class_ran():
    build = built({"a.java": with_main("Helper") + with_main("Sum", "new Helper();")})
    assert build.program.entry == "Sum"
    assert "The class Sum was run" in str(build.notes[0])


def test_two_classes_that_nothing_decides_between_are_refused_by_name():
    with pytest.raises(Refusal, match="First, Second"):
        uploaded({"a.java": with_main("First") + with_main("Second")})
