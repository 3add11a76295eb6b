import pytest

from labjudge.languages.recognising import languages_like
from labjudge.languages.registry import LANGUAGES


@pytest.mark.parametrize("name", LANGUAGES)
def test_no_languages_own_program_is_taken_for_another(name):
    assert languages_like(LANGUAGES[name].self_test)[:1] in ([name], [])


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("a, b = map(int, input().split())\r\nprint(a + b)", ["python"]),
        ("VAR n: integer;\nBEGIN\n  readln(n);\n  print(n);\nEND.", ["pascal"]),
        ("#include <stdio.h>\nint main(void) {}", ["c", "cpp"]),
        ("#include <iostream>\nint main() {}", ["cpp"]),
        ("import java.util.*;\nclass A {}", ["java"]),
        ('text = """\nbegin\n"""\nprint(text)', []),
        ("42", []),
    ],
)
def test_a_language_is_named_only_where_the_signs_agree(code, names):
    assert languages_like(code) == names
