from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from labjudge.cli.output.junit import JunitCase, junit_xml


def test_each_suite_counts_its_cases_and_outcomes():
    cases = [
        JunitCase("hanoi", "ala", 0.25),
        JunitCase("samotnik", "ala", 1, "failure", "100 → 70", "first in test 7"),
        JunitCase("samotnik", "ola", 0.5, "error", "the checker crashed"),
    ]
    root = ElementTree.fromstring(junit_xml("lab", cases))
    figures = [[node.get(key) for key in ("name", "tests", "failures", "errors", "time")] for node in (root, *root)]
    assert figures == [
        ["lab", "3", "1", "1", "1.750"],
        ["hanoi", "1", "0", "0", "0.250"],
        ["samotnik", "2", "1", "1", "1.500"],
    ]
    assert root.find(".//failure").text == "100 → 70\nfirst in test 7"
    assert root.find(".//testcase").get("classname") == "hanoi"


def test_no_two_cases_of_a_suite_share_a_name():
    root = ElementTree.fromstring(junit_xml("lab", [JunitCase("s", name) for name in ("a", "a", "a (2)")]))
    assert len({case.get("name") for case in root.iter("testcase")}) == 3


@given(st.text(st.characters()))
def test_any_text_gives_well_formed_xml(text):
    root = ElementTree.fromstring(junit_xml(text, [JunitCase(text, text, 0, "failure", text, text)]))
    assert len(root.findall(".//failure")) == 1
