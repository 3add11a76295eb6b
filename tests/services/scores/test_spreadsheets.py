import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.services.scores.spreadsheets import as_csv, as_xlsx

AWKWARD = ["=1+1", "+1", "-1", "@SUM(A1)", "{=1+1}", "007", "http://example.edu", "<r>a & b</r>", "Żółć"]


def test_csv_follows_the_language_of_excel():
    rows = [["Żółć", 12.5, 100.0, 0.0, None]]
    assert as_csv(rows, "pl") == "\ufeffŻółć;12,5;100;0;\r\n".encode()
    assert as_csv(rows, "en") == "\ufeffŻółć,12.5,100,0,\r\n".encode()


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("007", '="007"'),
        ("1-2", '="1-2"'),
        ("123456789012", '="123456789012"'),
        ("412345", "412345"),
        *((text, f'="{text}"') for text in ("jan01", "MAR-1", "3 maj", "8:15 AM", "true")),
        *((text, text) for text in ("jan", "janek01", "jan412345", "Grupa 1", "1a")),
    ],
)
def test_text_that_excel_would_change_is_guarded_in_csv(text, cell):
    assert next(csv.reader([as_csv([[text]], "en").decode("utf-8-sig")])) == [cell]


@given(st.text('=+-@a ,;"\t\n\r', max_size=8), st.sampled_from(["en", "pl"]), st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_excel_splits_at(text, lang, separator):
    written = as_csv([["a", text, "b"]], lang).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers():
    sheet = openpyxl.load_workbook(io.BytesIO(as_xlsx([["text", "score"], *([text, 12.5] for text in AWKWARD)]))).active
    assert [(cell.value.rstrip(), cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [
        (text, "s", None) for text in AWKWARD
    ]
    assert {(cell.value, cell.data_type) for cell in sheet["B"][1:]} == {(12.5, "n")}
