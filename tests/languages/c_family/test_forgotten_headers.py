from tests.fixtures.programs import printed


def test_headers_that_another_compiler_brings_along_are_included_and_no_others():
    program = """#include <iostream>
using namespace std;
int queue[2] = {3, 4}, ranges;
int main() {
    auto sum = make_unique<int>(accumulate(queue, queue + 2, ranges));
    std::function<int()> get = [&] { return *sum; };
    stringstream text;
    text << setw(1) << get();
    cout << text.str();
}"""
    assert printed({"a.cpp": program}) == "7"
