from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.puzzles.jigsaw import Jigsaw, suite
from labjudge.puzzles.jigsaw.pictures import covered_by
from labjudge.puzzles.jigsaw.reading import numbers_in
from labjudge.puzzles.jigsaw.sea import assemble
from labjudge.puzzles.jigsaw.tiles import tidied, tiles_of, to_case
from tests.fixtures.puzzles import bundled_cases, observe

MADE = {generated.case: generated for _, generated in islice(suite.tests("checking"), 4)}
CASE, SAMPLE = next(iter(MADE.items()))
FORMS = [
    "{}\n{}\n",
    "{} {}",
    "{},{}",
    "({}, {})\n",
    "Part 1: {}\r\nPart 2: {}\r\n",
    "Part 1: {}, Part 2: {}",
    "part1={} part2={}",
    "Part 1 {}\nPart 2 {}",
    "--- Day 20, part 1 ---\n{}\n--- Day 20, part 2 ---\n{}\n",
    "Part One: {}\nPart Two: {}.",
    "Część 1:\n{}\nCzęść 2:\n{}\n",
    "1) {}\n2) {}\n",
    "1. {}\n2. {}\n",
    "[1] {} [2] {}",
    "Answer #1 -> {}\nAnswer #2 -> {}\n",
    "Wynik 1 - {}\nWynik 2 - {}\n",
    "1st answer: {}\n2nd answer: {}\n",
    "Product of the 4 corners: {}\nRoughness (part 2): {}\n",
    "corners: {} roughness: {}",
    "\ufeff{}\n\n{}",
]


def answer(case):
    return f"{MADE[case].corners}\n{MADE[case].roughness}\n".encode()


def check(text):
    return Jigsaw().check(CASE, answer(CASE), text.format(a=SAMPLE.corners, b=SAMPLE.roughness).encode())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "numbers", [("20899048083289", "273"), ("20899048083289", "2"), ("-12345678", "1"), ("0", "273")]
)
def test_labels_are_not_taken_for_answers_nor_answers_for_labels(form, numbers):
    assert numbers_in(form.format(*numbers).encode()) == list(numbers)


@pytest.mark.parametrize(
    ("text", "verdict", "parts"),
    [
        ("Part 1: {a}\nPart 2: {b}", "accepted", ("corners", "roughness")),
        ("{a}\n7", "wrong_answer", ("corners",)),
        ("Part 1: {a}\nPart 2: to do", "wrong_answer", ("corners",)),
        ("7 {b}", "wrong_answer", ("roughness",)),
        ("Part 2: {b}", "wrong_answer", ("roughness",)),
        ("{b} {a}", "wrong_answer", ()),
        ("-{a} {b}.5", "wrong_answer", ()),
        ("", "wrong_answer", ()),
        ("{a} 100 {b}", "format_error", ("corners",)),
        ("9 tiles read\n{a} {b}", "format_error", ()),
        ("9" * 100_000, "wrong_answer", ()),
    ],
    ids=range(11),
)
def test_each_number_earns_its_own_part(text, verdict, parts):
    found = check(text)
    assert (found.verdict, found.parts) == (verdict, parts)


def test_right_numbers_in_the_wrong_order_are_called_swapped():
    assert check("{b} {a}").message.code == "jigsaw.swapped"


@given(st.binary() | st.text("0123456789 \n-.:)e#Part").map(str.encode))
def test_any_output_gets_a_message_that_keeps_the_answers_secret(output):
    found = Jigsaw().check(CASE, answer(CASE), output)
    assert found.verdict == "wrong_answer"
    assert str(SAMPLE.roughness) not in found.message.render()
    assert len(found.digest) <= 64


def every_dark_cell(made):
    return made.roughness + len(covered_by(made.monsters))


@pytest.mark.parametrize(
    ("program", "code"),
    [
        (lambda made: (made.corners, len(made.monsters)), "counted_monsters"),
        (lambda made: (made.corners, every_dark_cell(made)), "no_monsters_found"),
        (lambda made: (made.corners, made.roughness if made is SAMPLE else every_dark_cell(made)), "no_monsters_found"),
        (lambda made: (made.corners % 2**32, made.roughness), "overflow"),
        (lambda made: (made.corners % 2**32 - 2**32, made.roughness), "overflow"),
        (lambda made: (made.corners % 2**32,), "overflow"),
        (lambda made: (made.corners, made.roughness), None),
        (lambda made: (made.corners, made.roughness + 15 if made is SAMPLE else 5), None),
        (lambda made: (made.corners, len(made.monsters) if made is SAMPLE else made.roughness), None),
        (lambda made: (made.corners + (made is SAMPLE), made.roughness), None),
        (lambda made: (f"{made.corners:e}", made.roughness), None),
        (lambda made: (), None),
    ],
)
def test_a_mistake_is_named_only_if_it_shows_on_every_failed_test(program, code):
    cases = {str(number): case for number, case in enumerate(MADE)}
    seen = observe(Jigsaw(), cases, answer, lambda case: " ".join(map(str, program(MADE[case]))).encode())
    assert getattr(Jigsaw().diagnose(seen), "code", None) == code


def test_the_picture_shows_the_monsters_and_a_wrong_product_shows_the_layout():
    [picture], [layout] = Jigsaw().draw(CASE), check("1 {b}").figures
    assert "".join(picture.rows).count("#") == SAMPLE.roughness
    assert "".join(picture.rows).count("O") == 15 * len(SAMPLE.monsters)
    assert sorted(map(int, " ".join(layout.rows).split())) == sorted(tiles_of(CASE))


STRANGER = ("#########.", *["#........."] * 4, *[".........."] * 3, ".........#", "...#...###")


def with_last_tile(change):
    *others, (number, tile) = tiles_of(CASE).items()
    return to_case({**dict(others), number: change(tile)}).stdin


@pytest.mark.parametrize(
    ("stdin", "says"),
    [
        (b"", "has 0 tiles"),
        (b"%PDF-1.7\n", "Line 1 should begin a tile"),
        (CASE.stdin[:-11], "has 9 rows"),
        (CASE.stdin[:-2], "should be 10 characters"),
        (CASE.stdin[:-122], "has 8 tiles"),
        (CASE.stdin + CASE.stdin[:121], "second time"),
        (to_case(dict.fromkeys(range(169), ("#" * 10,) * 10)).stdin, "square of 9 to 144"),
        (with_last_tile(lambda tile: ("#" * 10, *tile[1:])), "reads the same both ways"),
        (with_last_tile(lambda tile: next(iter(tiles_of(CASE).values()))), "one pair of tiles at most"),
        (with_last_tile(lambda tile: STRANGER), "do not form a square"),
        (
            to_case(
                {n: (t[0], *(r[0] + "." * 8 + r[9] for r in t[1:9]), t[9]) for n, t in tiles_of(CASE).items()}
            ).stdin,
            "show in 0",
        ),
    ],
    ids=range(11),
)
def test_bad_tiles_are_refused_with_their_cause(stdin, says):
    with pytest.raises(Refusal, match=says):
        Jigsaw().validate(Case((), tidied(stdin)))


def test_stray_white_space_is_tidied_away():
    assert tidied(b"\n" + CASE.stdin.replace(b"\n\n", b"\n").replace(b"\n", b" \n") + b"\n\n") == CASE.stdin


@given(
    st.lists(
        st.tuples(st.integers(0, len(CASE.stdin)), st.sampled_from([b"#", b".", b"#", b".", b"\n", b"", b"7", b"\xff"]))
    )
)
def test_damaged_tiles_still_form_a_square_or_are_refused(edits):
    stdin = CASE.stdin
    for at, instead in edits:
        stdin = stdin[:at] + instead + stdin[at + 1 :]
    try:
        [figure] = Jigsaw().draw(Case((), tidied(stdin)))
    except Refusal as refusal:
        assert refusal.message.render("pl")
    else:
        assert [len(row) for row in figure.rows] == [24] * 24


def second_number(case, misses_edges, fifteen_each):
    sea = assemble(tiles_of(case))
    last = len(sea.picture)
    found = [(top, left) for top, left in sea.monsters if not misses_edges or (top + 3 < last and left + 20 < last)]
    return f"{sea.corners} {sea.dark_cells - (15 * len(found) if fifteen_each else len(covered_by(found)))}".encode()


@pytest.mark.parametrize(
    ("mistakes", "key"),
    [((True, False), "edge_missed"), ((False, True), "overlap_miscounted"), ((True, True), "edge_and_overlap")],
)
def test_missed_edges_and_miscounted_overlaps_are_named_alone_and_together(mistakes, key):
    right, wrong = (lambda case: second_number(case, False, False)), (lambda case: second_number(case, *mistakes))
    assert Jigsaw().diagnose(observe(Jigsaw(), bundled_cases("jigsaw"), right, wrong)).message.code == f"jigsaw.{key}"
