import re
from pathlib import Path

import pytest

from labjudge.languages.editing.tokens import Kind, tokens_of
from labjudge.languages.lexing import C_LIKE, JAVA, PASCAL, PYTHON, apply_edits
from labjudge.similarity import comparing
from labjudge.similarity.comparing import compare
from labjudge.similarity.passages import passages
from labjudge.similarity.programs import Origin, Program
from labjudge.similarity.spread import clusters
from labjudge.similarity.tokens import MAX_TOKENS, read_tokens
from labjudge.similarity.vocabulary import VOCABULARIES
from tests.fixtures.similarity import copy_of, own_work

REFERENCE = Path(__file__).parents[2] / "reference"
# The file, the pattern of comments and strings, a comment, what starts a function, and a function that nothing calls.
LANGUAGES = {
    "c": ("beginner.c", C_LIKE, "/* mine */", r"\n(?=\w[^\n;]*\))", "int spare(int q) { return q % 77 ^ 5; }"),
    "cpp": ("beginner.cpp", C_LIKE, "// mine", r"\n(?=\w[^\n;]*\))", "int spare(int q) { return q % 77 ^ 5; }"),
    "java": ("Beginner.java", JAVA, "// mine", r"\n(?= +(?:public )?static)", "int spare(int q) { return q % 77; }"),
    "pascal": ("beginner.pas", PASCAL, "{ mine }", r"\n(?=procedure|function)", "procedure Spare; begin Halt(77) end;"),
    "python": ("beginner.py", PYTHON, "# mine", r"\n\n+(?=\w)", "def spare(q):\n    return q % 77 ^ 5"),
}


def in_c(*texts):
    return [Program(f"s{number}", "c", {"main.c": text}) for number, text in enumerate(texts)]


def standing_out(compared):
    return {(pair.first, pair.second) for pair in compared.pairs if compared.spread.stands_out(pair.similarity)}


@pytest.mark.parametrize("language", LANGUAGES)
def test_names_comments_layout_order_and_dead_code_hide_no_copy(language):
    file, not_code, comment, function, dead = LANGUAGES[language]
    original, unrelated = ((REFERENCE / problem / "accepted" / file).read_text() for problem in ("samotnik", "hanoi"))
    known = {word.lower() for word in VOCABULARIES[language].known | VOCABULARIES[language].optional}
    names = [
        each for each in tokens_of(original, not_code) if each.kind is Kind.WORD and each.text.lower() not in known
    ]
    names = [each for each in names if each.text not in ("include", "import", "using", "namespace", "program", "uses")]
    renamed = apply_edits(original, [(each.start, each.end, f"my_{each.text[::-1]}") for each in names])
    functions = re.split(function, renamed)
    assert len(functions) > 2
    copy = f"\n{dead}\n".join(reversed(functions)).replace("\n", f"  {comment}\n\n").replace(", ", " ,")
    programs = [Program(text[:999], language, {file: text}) for text in (original, unrelated, copy)]
    compared = compare(programs)
    assert standing_out(compared) == {(0, 2)}
    assert compared.pairs[0].similarity > 0.8


@pytest.mark.parametrize("scores_in_all", [20_000, 0], ids=["every pair", "likeliest partners"])
def test_disguised_copies_alone_stand_out_of_a_class(monkeypatch, scores_in_all):
    monkeypatch.setattr(comparing, "_SCORES_IN_ALL", scores_in_all)
    texts, steps = [own_work(seed) for seed in range(60)], []
    compared = compare(in_c(*texts, copy_of(texts[3]), copy_of(texts[40])), progress=lambda *step: steps.append(step))
    assert standing_out(compared) == {(3, 60), (40, 61)}
    assert sum(compared.spread.bands) == 62
    assert steps[-1] == (124, 124)


def test_the_teachers_code_counts_for_nothing_and_its_passages_are_marked():
    starter = own_work(99, 200)
    programs = in_c(starter + own_work(1, 30), starter + own_work(2, 30), own_work(3))
    assert standing_out(compare(programs)) == {(0, 1)}
    compared = compare(programs, [starter])
    assert compared.pairs[0].similarity < 0.2
    longest = max(passages(*programs[:2], compared.common), key=lambda passage: passage.tokens)
    assert (longest.a.first, longest.common) == (2, True)


def test_what_the_whole_class_has_counts_for_nothing_without_being_named():
    texts = [own_work(99, 200) + own_work(seed, 30) for seed in range(25)]
    compared = compare(in_c(*texts, copy_of(texts[7])))
    assert standing_out(compared) == {(7, 25)}
    assert compared.spread.usual < 0.3


@pytest.mark.parametrize("ways", [1, 2, 4])
def test_a_task_with_few_possible_solutions_accuses_nobody(ways):
    assert standing_out(compare(in_c(*(own_work(student % ways, 20) for student in range(24))))) == set()


def test_a_shared_rare_literal_or_name_counts_for_more():
    def similarity(literal, name):
        first = own_work(1) + 'void f() { puts("the bord is emty"); zzyzx(); }'
        return compare(in_c(first, own_work(2) + f'void g() {{ puts("{literal}"); {name}(); }}')).pairs[0].similarity

    assert similarity("the bord is emty", "other") > similarity("nothing is there", "other") + 0.03
    assert similarity("nothing is there", "zzyzx") > similarity("nothing is there", "other")


def test_others_are_compared_with_the_class_alone_and_nobody_with_themselves():
    others = [
        Program("s0", "c", {"a.c": own_work(0)}, Origin.EARLIER),
        Program("old", "c", {"a.c": own_work(1)}, Origin.EARLIER),
        *(Program(f"old{number}", "c", {"a.c": own_work(50)}, Origin.EARLIER) for number in range(2)),
        *(Program(f"variant{number}", "c", {"a.c": own_work(2)}, Origin.SOLUTION) for number in range(12)),
    ]
    assert standing_out(compare([*in_c(*map(own_work, range(4))), *others])) == {(1, 5), (2, 8)}


@pytest.mark.parametrize("language", ["c", "java", "pascal", "python"])
def test_a_hostile_source_is_read_only_so_far(language):
    """Any of these would outlast the suite's time limit if the work were quadratic."""
    openers = ("/*", '"\\', "'", "(*", "{", '"""', 'R"a(', "from a", "import ", "#  ", "uses a", "9.", "\ud800")
    for text in ("", *(opener * 100_000 for opener in openers)):
        assert len(read_tokens(language, {"a": text}).kinds) <= MAX_TOKENS
    same = [Program(author, language, {"a": "x = x + 1\n" * 100_000}) for author in "ab"]
    assert compare(same).cut == [0, 1]
    assert passages(*same)[0].tokens == MAX_TOKENS


def test_no_program_and_empty_programs_have_no_pairs():
    assert compare([]).pairs == compare(in_c("", "// nothing", "x")).pairs == []


def test_a_passage_names_its_file_and_lines_on_both_sides():
    shared = "int f(int a) {\n  while (a > 1) a = a / 2 + 7;\n  return a * a;\n}\n"
    a = Program("a", "c", {"one.c": "char c[2];\n", "two.c": "// mine\n" + shared})
    b = Program("b", "c", {"main.c": "\n\n\n" + shared.replace("a", "b")})
    (passage,) = passages(a, b)
    assert (passage.a.file, passage.a.first, passage.a.last) == ("two.c", 2, 4)
    assert (passage.b.file, passage.b.first, passage.b.last) == ("main.c", 4, 6)


def test_a_cluster_is_three_or_more_joined_by_pairs():
    found = clusters([("a", "b"), ("x", "y"), ("c", "d"), ("d", "b"), ("a", "c")])
    assert [sorted(cluster) for cluster in found] == [["a", "b", "c", "d"]]
