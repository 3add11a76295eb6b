import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.services.courses.classlist.reading import MAX_CLASS_LIST_BYTES, read_class_list
from labjudge.services.courses.classlist.students import MAX_CELL_LENGTH, MAX_STUDENTS, UnclearList

ROWS = [
    ["Imię", "Nazwisko", "Nr albumu", "E-mail", "Grupa"],
    ["Łucja", "Żółć", "001234", "lucja@example.edu", "1"],
    ["Jan", "Śliwiński-Bąk", "412345", "jan@example.edu", "2"],
]
CLEAN = "".join(";".join(row) + "\n" for row in ROWS)
STUDENTS = [
    ("Łucja Żółć", None, "lucja@example.edu", "001234", "1"),
    ("Jan Śliwiński-Bąk", None, "jan@example.edu", "412345", "2"),
]


def read(text):
    return read_class_list("list.csv", text if isinstance(text, bytes) else text.encode())


def students(text):
    return [(each.name, each.login, each.email, each.student_id, each.group) for each in read(text).students]


def refusal(text):
    with pytest.raises(Refusal) as refused:
        read(text)
    assert refused.value.message.render("pl")
    return str(refused.value.message)


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250"])
def test_every_encoding_and_separator_gives_the_same_students(encoding, separator):
    assert students(CLEAN.replace(";", separator).replace("\n", "\r\n").encode(encoding)) == STUDENTS


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + CLEAN,
        '\ufeff"sep=:"\r\n' + CLEAN.replace(";", ":"),
        "Lista studentów, semestr zimowy, 2026/27, grupa 1, 2, 3, 4\n\n;;;;\n" + CLEAN,
        "Przedmiot:;Wstęp do programowania\nNazwisko;dr Prowadząca\n" + CLEAN,
        CLEAN.replace("\n", "\n\n;;;;\n"),
        CLEAN.replace("\n", ";;\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(";", " ; "),
        CLEAN.replace("Łucja;", "\xa0Łucja\u200b\xa0;").replace("Nr albumu", "Nr\xa0albumu"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("001234", '="001234"'),
        CLEAN.replace("001234", "'001234").replace("412345", "412 345"),
        CLEAN.replace("412345", "412345.0").replace(";2\n", ";2,0\n"),
        CLEAN.replace("jan@example.edu", "mailto:Jan@Example.edu"),
        CLEAN + "Razem;2\n",
        CLEAN + "\nLiczba studentów: 2\n-----\nWygenerowano 2026-10-01 12:00;USOSweb\nStrona 1 z 1\n",
        CLEAN + ";Suma;2;;\nProwadzący:;dr Prowadząca\n",
        CLEAN.replace("Jan;", "Grupa 2\n" + CLEAN.splitlines()[0] + "\nJan;"),
        CLEAN + CLEAN.splitlines()[1],
        "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
        CLEAN + "\x1a",
        CLEAN + "Warszawa, 1 października 2026\n",
    ],
)
def test_a_list_as_people_save_it_reads_like_a_clean_one(text):
    assert students(text) == STUDENTS


@pytest.mark.parametrize(
    "header",
    [
        "IMIĘ;NAZWISKO;NR ALBUMU;EMAIL;GRUPA",
        "imie;nazwisko;nr_albumu;email;grupy",
        "Imiona;Nazwisko studenta;Numer indeksu;Adres e-mail;Grupa lab.",
        "First name;Last name;ID number;Email address;Groups",
        "firstname;lastname;idnumber;mail;group1",
        "Given Name;Surname;Student No.;E-Mail;Lab group",
        "Name;Surname;StudentID;Student e-mail;Section",
        "Vorname / First name;Name;Nr. indeksu:;E-mail (uczelniany);Gr.",
    ],
)
def test_headings_are_known_in_any_spelling(header):
    assert students(header + "\n" + CLEAN.partition("\n")[2]) == STUDENTS


@pytest.mark.parametrize(
    ("heading", "cell", "name"),
    [
        ("Imię i nazwisko", "Anna Maria Nowak", "Anna Maria Nowak"),
        ("Nazwisko i imię", "Nowak Anna", "Anna Nowak"),
        ("Nazwisko, imię", "Nowak - Kos Anna", "Anna Nowak-Kos"),
        ("Nazwisko i imiona", "NOWAK KOS Anna Maria", "Anna Maria NOWAK KOS"),
        ("Nazwisko i imię", "van der Berg Anna", "Anna van der Berg"),
        ("Student", "Nowak Kos, Anna", "Anna Nowak Kos"),
        ("Full name", "Adam Nowak, Jr.", "Adam Nowak, Jr."),
        ("name", "=1+1", "=1+1"),
        ("name", "Null", "Null"),
        ("name", "Suma Anna", "Suma Anna"),
        ("name", "Page", "Page"),
    ],
)
def test_one_name_column_is_read_as_given_name_then_family_name(heading, cell, name):
    listed = read(f"{heading};album\n{cell};123456\n")
    assert [student.name for student in listed.students] == [name]
    assert not listed.notes


def test_a_guess_at_where_the_family_name_ends_is_noted_with_its_row():
    listed = read("Nazwisko i imię;album\nNowak Anna Maria;123456\n")
    assert str(listed.notes[0]).startswith("Row 2: “Nowak Anna Maria” is read as “Anna Maria Nowak”")


def test_a_usos_export_gives_the_lab_group_and_leaves_out_those_who_withdrew():
    listed = read(
        "os_id;nazwisko;imie;imie2;skreslony;rezygnacja;indeks;login_office365;grupy\n"
        '77;Nowak;Anna;Maria;0;0;401;an@example.edu;"CWI101, LAB102, WYK1"\n'
        "78;Kos;Jan;;0;1;402;jk@example.edu;WYK1\n"
    )
    assert [(each.name, each.student_id, each.email, each.group) for each in listed.students] == [
        ("Anna Nowak", "401", "an@example.edu", "LAB102")
    ]
    assert [note.params["row"] for note in listed.notes] == [3]
    assert listed.unused_columns == ("os_id", "imie2")


def test_a_moodle_export_leaves_out_teachers_and_its_own_numbering():
    text = (
        "Identifier,ID,Username,Full name,ID number,Email address,Roles\n"
        "Participant 9,1,ANowak,Anna Nowak,,an@example.edu,Student\n"
        'Participant 8,2,tk,Tea Cher,,tc@example.edu,"Non-editing teacher"\n'
    )
    assert students(text) == [("Anna Nowak", "anowak", "an@example.edu", None, None)]


@pytest.mark.parametrize(
    ("text", "login", "email", "number"),
    [
        ("Nr;Name\n412345;Anna Nowak", None, None, "412345"),
        ("Nr;Name\n1.;Anna Nowak", None, None, None),
        ("ID;Name\nanowak;Anna Nowak", "anowak", None, None),
        ("Student;Imię;Nazwisko\n012345;Anna;Nowak", None, None, "012345"),
        ("Student;Name;Kontakt\nanowak;Anna Nowak;an@example.edu", "anowak", "an@example.edu", None),
        ("Student's name;Student #\nAnna Nowak;7", None, None, "7"),
    ],
)
def test_a_vague_heading_is_read_by_what_stands_under_it(text, login, email, number):
    assert students(text) == [("Anna Nowak", login, email, number, None)]


@pytest.mark.parametrize("encoding", ["windows-1250", "ISO-8859-2", "cp852", "mac_latin2", "utf-16"])
def test_a_named_encoding_overrides_the_guess(encoding):
    listed = read_class_list("list.csv", "name\nADAM PÓŁTORAK\nJan Bąk\n".encode(encoding), encoding=encoding)
    assert [each.name for each in listed.students] == ["ADAM PÓŁTORAK", "Jan Bąk"]
    assert listed.assumed_encoding is None


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "Łucja Wiśniewska\nJan Bąk\nEwa Woźniak\nMichał Dąbrowski"),
        ("iso8859-2", "Łucja Wiśniewska\nJan Bąk\nEwa Woźniak\nMichał Dąbrowski"),
        ("cp1252", "José Muñoz\nHélène Lefèvre\nJoão Simões\nInês Peña"),
    ],
)
def test_a_code_page_is_guessed_and_named(encoding, names):
    listed = read(f"name\n{names}\n".encode(encoding))
    assert ([each.name for each in listed.students], listed.assumed_encoding) == (names.split("\n"), encoding)


def test_numbers_that_differ_only_in_leading_zeros_are_different_students():
    assert len(students("name,album\nAnna Nowak,0123\nJan Kos,123\n")) == 2


def test_a_group_in_the_first_column_does_not_make_a_row_a_heading():
    assert students("Grupa;Nr albumu\nGrupa 1;123456\n") == [(None, None, None, "123456", "Grupa 1")]


def test_a_remark_of_several_lines_is_one_cell():
    listed = read('name;album;uwagi\nAnna Nowak;1;"late,\nby a week"\nJan Kos;2;\n')
    assert [(each.row, each.name) for each in listed.students] == [(2, "Anna Nowak"), (4, "Jan Kos")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Ewa;Kos;001234;ewa@example.edu;1", "001234 is also in row 2"),
        ("Ewa;Kos;999;jan@example.edu;1", "jan@example.edu is also in row 3"),
        ("Łucja;Żółć;001234;lucja@example.edu;2", "has “1” where this row has “2”"),
        ("Ewa;Kos;4,12E+11;ewa@example.edu;1", "rounded"),
        ("Ewa;Kos;2026-01-05;ewa@example.edu;1", "not a student number"),
        ("Ewa;Kos;ewa@example.edu;999;1", "not one e-mail address"),
        ("Ewa;Kos;999;ewa(at)example.edu;1", "not one e-mail address"),
        ("Ewa;Kos;;;1", "no student number"),
        ("Nazwisko;Imię;Album;Mail;Grupa", "starts another table"),
        ("Ewa Kos", "no student number"),
        (";;999;ewa@example.edu;1", "no name"),
        ("Ewa Kos;999;;ewa@example.edu;1", "number where a name belongs"),
        ("Ewa;Maria;Kos;999;ewa@example.edu;1", "6 cells but the header has 5"),
        ("Ewa;K\ufffds;999;;1", "cannot be read"),
        ("Ewa;K\x00s;999;;1", "cannot be read"),
        (f"Ewa;{'s' * (MAX_CELL_LENGTH + 1)};999;;1", "longer than 200"),
        (f"{'a' * 150};{'s' * 150};999;;1", "longer than 200"),
        pytest.param("Ewa;" + "s" * 1_000_000, "has a cell of more than", id="huge cell"),
        ('Ewa;"Kos;999;;1\nOla;Lis;998;;1', "quotation mark"),
        ('Ewa;"Kos;999;;1\nOla;Lis;998;;1\nAla;"Bem;997;;1', "quotation mark"),
    ],
)
def test_an_unclear_row_is_named_with_its_cause(row, cause):
    said = refusal(CLEAN + row + "\n")
    assert "Row 4" in said
    assert cause in said


def test_a_login_is_stored_as_it_will_be_looked_up():
    assert students("login,name\n# ANowak,Anna\n")[0][1] == "anowak"
    assert "Row 2" in refusal("login\nanna nowak\n")


def test_rows_are_numbered_as_in_an_editor():
    assert "Row 7" in refusal("sep=;\nTitle\n\n" + CLEAN + "Ewa;Kos;;;1\n")


def test_namesakes_with_nothing_to_tell_them_apart_are_refused():
    assert "Row 3: Jan Kos is also in row 2" in refusal("name\nJan Kos\nJan Kos\n")


def test_a_column_given_twice_must_agree():
    assert students("name,email,e-mail\nJan Kos,,j@example.edu\n")[0][2] == "j@example.edu"
    assert "Row 2: the columns email, e-mail" in refusal("name,email,e-mail\nJan Kos,k@example.edu,j@example.edu\n")


def test_every_unclear_row_is_kept_and_the_first_ten_are_told():
    with pytest.raises(UnclearList) as refused:
        read("name,email\n" + "Jan Kos,nowhere\n" * 25)
    assert len(refused.value.problems) == 25
    assert str(refused.value.message).endswith("15 more rows are unclear.")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"name,email\n", "lists no students"),
        (b"Jan,Kos,123456\n", "no header row"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "old Excel file"),
        (b"%PDF-1.7\n", "neither CSV nor XLSX"),
        (b"<html><table><tr><td>name", "neither CSV nor XLSX"),
        (b"PK\x03\x04 and nothing more", "damaged"),
    ],
)
def test_a_file_that_is_no_class_list_is_refused_by_name(content, cause):
    said = refusal(content)
    assert said.startswith("list.csv")
    assert cause in said


def test_the_limits_admit_the_largest_class_and_refuse_more():
    def listing(count):
        return "login\n" + "".join(f"s{number}\n" for number in range(count))

    assert len(read(listing(MAX_STUDENTS)).students) == MAX_STUDENTS
    assert students(CLEAN.encode().ljust(MAX_CLASS_LIST_BYTES, b";")) == STUDENTS
    for text in (listing(MAX_STUDENTS + 1), listing(10 * MAX_STUDENTS), bytes(MAX_CLASS_LIST_BYTES + 1)):
        with pytest.raises(TooLarge):
            read(text)


NAME = st.from_regex(r"[A-ZŁŚŻ][a-ząćęłńóśźż]{2,9}(-[A-Z][a-z]{2,6})?", fullmatch=True)


@given(
    people=st.lists(
        st.tuples(NAME, NAME, st.from_regex("[0-9]{6}", fullmatch=True)), min_size=1, unique_by=lambda p: p[2]
    ),
    order=st.permutations(range(4)),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_class_comes_back_as_it_was_written(people, order, separator, encoding, quoting):
    rows = [("Imię", "Nazwisko", "Nr albumu", "Uwagi"), *((*person, "a, b; c") for person in people)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([row[at] for at in order] for row in rows)
    read_back = [(name, number) for name, _, _, number, _ in students(text.getvalue().encode(encoding))]
    assert read_back == [(f"{given} {family}", number) for given, family, number in people]


@given(
    st.lists(st.tuples(st.integers(0, len(CLEAN)), st.binary(max_size=4) | st.sampled_from([b'"', b";", b"\n", b","])))
)
def test_a_damaged_list_gives_printable_students_or_a_refusal(insertions):
    content = CLEAN.encode()
    for at, inserted in insertions:
        content = content[:at] + inserted + content[at:]
    try:
        listed = students(content)
    except Refusal as refused:
        assert refused.message.render("pl")
    else:
        assert listed
        assert all(not set(value) & set("\x00\n\x1b\ufffd") for student in listed for value in student if value)
