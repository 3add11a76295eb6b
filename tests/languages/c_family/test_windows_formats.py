import pytest

from labjudge.languages.c_family.windows_formats import with_portable_formats


@pytest.mark.parametrize(
    "code",
    [
        'printf("FMTd\\n", n); scanf("FMTu FMTd", &a, &b);',
        'fprintf(file(1, 2), "a" "FMTx", n); snprintf(s, sizeof(s), last ? "FMTd" : "FMTd ", n);',
        '#define LLD "FMTd"\n#define LINE LLD "\\n"\nprintf(LINE, n);',
        'const char format[SIZE] = "FMTd"; std::printf(format, n);',
        'strcpy(format, "FMTd"); printf(format, n);',
        '#define pf printf\npf("FMTd", n);',
        'void say(const char *format, ...); say("FMTd", n);',
        'puts("%I64d"); cout << "%I64d"; printf("%s %%I64d FMTd", "%I64d", n); // printf("%I64d")',
        'char *s = "%I64d"; printf("%s", s); if (t == "%I64d") printf(t);',
    ],
)
def test_only_formats_are_rewritten(code):
    assert with_portable_formats({"a.c": code.replace("FMT", "%I64")}) == {"a.c": code.replace("FMT", "%ll")}
