import io
import zipfile
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.services.courses.classlist.reading import SeveralSheets, read_class_list
from labjudge.services.courses.classlist.workbook import MAX_SHEETS, MAX_UNPACKED_BYTES, MAX_XML_ELEMENTS

HEADER = ["Imię", "Nazwisko", "Nr albumu"]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(sheets, number_format="General", hidden=()):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        style = book.add_format({"num_format": number_format})
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row, style)
            if title in hidden:
                sheet.hide()
    return file.getvalue()


def edited(content, member, edit):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if name == member else old.read(name))
    return file.getvalue()


def students(content, sheet=None):
    return [(each.name, each.student_id) for each in read_class_list("list.xlsx", content, sheet).students]


ANNA = workbook({"List": [HEADER, ["Anna", "Nowak", 123456]]})


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1234, "000000", "001234"),
        (1234, r"\s000000", "s001234"),
        (1234.0, "General", "1234"),
        (123456, "#,##0.00", "123456"),
        (123456789012, "0.00E+00", "123456789012"),
        ("001234", "@", "001234"),
    ],
)
def test_a_student_number_keeps_the_zeros_that_excel_shows(value, number_format, shown):
    assert students(workbook({"List": [HEADER, ["Anna", "Nowak", value]]}, number_format)) == [("Anna Nowak", shown)]


@pytest.mark.parametrize(("value", "number_format"), [(date(2026, 1, 5), "d-mmm"), (12.5, "General"), (1e17, "0")])
def test_a_student_number_that_excel_has_spoiled_is_refused_with_its_row(value, number_format):
    with pytest.raises(Refusal, match="Row 4"):
        students(workbook({"List": [["Title"], [], HEADER, ["Anna", "Nowak", value]]}, number_format))


def test_the_list_is_found_among_covers_and_hidden_sheets():
    sheets = {
        "Cover": [["Name", "Programming 1"], ["Term", "winter"]],
        "Empty": [],
        "Last year": [HEADER, ["Jan", "Kos", 1]],
        "List": [["Title"], ["", *HEADER], ["", "Anna", "Nowak", 2, "", "a remark"]],
    }
    assert students(workbook(sheets, hidden={"Last year"})) == [("Anna Nowak", "2")]


def test_of_two_lists_one_must_be_chosen():
    content = workbook({"2025": [HEADER, ["Jan", "Kos", 1]], "Grupa Ż": [HEADER, ["Anna", "Nowak", 2]]})
    with pytest.raises(SeveralSheets) as refused:
        students(content)
    assert refused.value.sheets == ("2025", "Grupa Ż")
    assert students(content, "grupa ż") == [("Anna Nowak", "2")]
    with pytest.raises(Refusal, match="its sheets are: 2025, Grupa Ż"):
        students(content, "2026")


def test_a_group_merged_down_its_rows_belongs_to_each_of_them():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Login", "anna", "jan", "ewa"])
        sheet.write("B1", "Grupa")
        sheet.merge_range("B2:B3", "L1")
    assert [each.group for each in read_class_list("list.xlsx", file.getvalue()).students] == ["L1", "L1", None]


def test_a_csv_file_that_excel_put_into_one_column_is_split():
    assert students(workbook({"List": [["name,album"], ["Anna Nowak,007"]]})) == [("Anna Nowak", "007")]


def test_a_sheet_that_declares_too_small_a_size_is_read_whole():
    assert students(edited(ANNA, SHEET, lambda xml: xml.replace(b'"A1:C2"', b'"A1"'))) == [("Anna Nowak", "123456")]


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    def padded(size):
        return edited(ANNA, "docProps/app.xml", lambda xml: xml + b" " * size)

    assert students(padded(MAX_UNPACKED_BYTES - 100_000))
    with pytest.raises(TooLarge, match="unpacks to more than 30 MiB"):
        students(padded(3 * MAX_UNPACKED_BYTES))


@pytest.mark.parametrize(
    "edit",
    [
        lambda xml: xml.replace(b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
        lambda xml: xml.replace(b'<row r="2"', b'<row r="99999999999"'),
        lambda xml: xml[: len(xml) // 2],
    ],
)
def test_entities_endless_rows_and_cut_sheets_are_refused(edit):
    with pytest.raises(Refusal, match=r"damaged|spans more than"):
        students(edited(ANNA, SHEET, edit))


def test_a_small_file_of_countless_elements_is_refused_before_it_is_parsed():
    def with_elements(count):
        return edited(ANNA, "docProps/app.xml", lambda xml: xml + b"<c/>" * count)

    assert students(with_elements(MAX_XML_ELEMENTS - 1000))
    with pytest.raises(TooLarge, match="XML elements"):
        students(with_elements(7 * MAX_XML_ELEMENTS))


def test_sheets_cannot_share_one_part():
    two = workbook({"List": [HEADER, ["Anna", "Nowak", 1]], "Other": []})
    with pytest.raises(Refusal, match="damaged"):
        students(edited(two, "xl/_rels/workbook.xml.rels", lambda xml: xml.replace(b"sheet2", b"sheet1")))


def test_a_workbook_may_have_only_so_many_sheets():
    def with_sheets(count):
        return workbook({"List": [HEADER, ["Anna", "Nowak", 1]]} | {f"S{number}": [] for number in range(count - 1)})

    assert students(with_sheets(MAX_SHEETS))
    with pytest.raises(TooLarge):
        students(with_sheets(MAX_SHEETS + 1))


def test_another_kind_of_zip_is_told_to_be_saved_as_xlsx():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    with pytest.raises(Refusal, match="neither CSV nor XLSX"):
        students(file.getvalue())


@given(
    st.sampled_from([SHEET, "xl/workbook.xml", "xl/sharedStrings.xml", "xl/styles.xml"]),
    st.integers(0, 1000),
    st.text('0123456789-.eA<>"/', max_size=8),
)
def test_a_damaged_workbook_gives_students_or_a_refusal(member, at, inserted):
    try:
        assert students(edited(ANNA, member, lambda xml: xml[:at] + inserted.encode() + xml[at + 1 :]))
    except Refusal as refused:
        assert refused.message.render("pl")
