import pytest

from labjudge.languages.registry import LANGUAGES
from labjudge.languages.rules import braces, pascal, python
from labjudge.languages.source import Source


def read(language, text):
    name = f"a{LANGUAGES[language].extensions[0]}"
    reader = {"python": python, "pascal": pascal}.get(language, braces)
    return reader.read(Source(name, LANGUAGES[language], {name: text}, name))


BREACHES = [
    ("c", "qsort", "int main(void) {\n qsort(a, n, sizeof *a, by_value); }"),
    ("c", "qsort", "void qsort(void *, int, int, int (*)());\nint main() { qsort(a, 1, 2, f); }"),
    ("c", "qsort", "#include <stdlib.h>\n#define S qsort\nint main() { S(a, 1, 2, f); }"),
    ("c", "pow", "int main() { int x, y;\n y = x * pow(x, 2); return y; }"),
    ("c", "pow", "int main() { int x;\n printf(s, x * pow(x, 2)); }"),
    ("c", "strlen", "int main() { int i;\n for (i = 0; i < strlen(s); i++) { s[i] = 0; } }"),
    ("c", "strlen", "int main() {\n if (strlen(s)) { return 1; } }"),
    ("c", "strlen", "int main() {\n int a = 1, n = strlen(s); }"),
    ("c", "string.h", "#include <stdio.h>\n#include <string.h>"),
    ("cpp", "sort", "void sort(int *a) { }\nint main() { std::sort(a, a + 3); }"),
    ("cpp", "std::sort", "using namespace std;\nint main() { sort(a, a + 3); }"),
    ("cpp", "sort", "void sort(int *a) { }\nint main() { list<int> all; all.sort(); }"),
    ("cpp", "max", "int main() { int a, b;\n if (a < b && b > max(a, 1)) cout << 1; }"),
    ("cpp", "max", "int f() { int max = 0; return max; }\nint main() { cout << max(1, 2); }"),
    ("cpp", "max", "int f() {\n if (i < n) return a[i] > max(a, b); }"),
    ("java", "reverse", "class A { String reverse() {\n return new StringBuilder(s).reverse().toString(); } }"),
    ("java", "sort", "package lab.sort; class A { void f() {\n g().sort(null); } }"),
    ("python", "sort", "class A:\n    def sort(self): self.all.sort()\n    def clear(self): self.all = []"),
    ("cpp", "vector", "#include <vector>\nint main() { const vector<int> all(3); }"),
    ("cpp", "max", "int main() {\n return a ? max(a, b) : min(a, b); }"),
    ("java", "sort", "class A { static void sort(int[] a) {\n Arrays.sort(a); } }"),
    ("java", "Arrays.sort", "class A { void f(int[] a) {\n java.util.Arrays.sort(a); } }"),
    ("java", "Arrays.sort", "import static java.util.Arrays.*;\nclass A { void f(int[] a) { sort(a); } }"),
    ("java", "sort", "class A { void sort(List<Integer> all) {\n all.sort(null); } }"),
    ("java", "sort", "class A { void sort() { var all = new ArrayList<Integer>(9);\n all.sort(null); } }"),
    ("java", "sorted", "class A { void f() { boolean sorted;\n all.stream().sorted().count(); } }"),
    ("java", "TreeSet", "class A { void f() {\n Set<Integer> all = new TreeSet<>(); } }"),
    ("pascal", "sort", "var all: TStringList;\nbegin all.Sort end."),
    ("pascal", "Power", "function power(a: real): real;\nbegin power := Math.Power(a, 2) end; uses math; begin end."),
    ("pascal", "length", "var s: string;\nbegin writeln(1, LENGTH(s)) end."),
    ("python", "sorted", "a = []\nprint(f'{sorted(a)}')"),
    ("python", "sorted", "def f(sorted): return sorted\norder = sorted"),
    ("python", "sort", "def sort(a):\n    a.sort()"),
    ("python", "sum", "a = []\nsum = sum(a)"),
    ("python", "heapq", "a = []\nfrom heapq import merge as m"),
    ("python", "math.gcd", "import math as m\nm.gcd(1, 2)"),
    ("python", "math.gcd", "from math import *\ngcd(1, 2)"),
]
NO_BREACHES = [
    ("c", "qsort", '/* qsort(a) */ char *s = "qsort(a)"; // qsort'),
    ("c", "qsort", "static void qsort(int *a, int n);\nvoid f() { qsort(a, 1); } static void qsort(int *a, int n) { }"),
    ("c", "strdup", "char *strdup(const char *s) { return 0; } main() { strdup(0); }"),
    ("c", "sorted", "int main() { int i = f(1, 2), *p, sorted; g(&sorted); while (!sorted) sorted = 1; }"),
    ("c", "max", "#define max(a, b) ((a) > (b) ? (a) : (b))\nint main() { return max(1, 2); }"),
    ("c", "max", "struct range { int min, max; }; int f(struct range *r) { return r->max; }"),
    ("c", "sorted", "void f(int n, int *sorted) { sorted[0] = n; }"),
    ("c", "list", "typedef struct { int n; } list; list *make(list *other) { return (list *) other; }"),
    ("c", "list", "typedef struct node *list; list make(list other) { return other; }"),
    ("c", "sort", "void each(void (*sort)(int *)) { sort(0); }"),
    (
        "cpp",
        "sort",
        "#include <algorithm>\nstruct L { void sort() const; }; void L::sort() const { } void f(L l) { l.sort(); }",
    ),
    ("cpp", "sorted", "int main() { std::vector<std::pair<int, int>> sorted(3); sorted.clear(); }"),
    ("cpp", "sort", "int main() { auto sort = [&](int n) { return n; }; sort(1); }"),
    ("cpp", "max", "struct A { int max; A(int m) : max(m) { } };"),
    ("cpp", "stack", "template <class T> class stack { }; stack<int> all;"),
    (
        "java",
        "sort",
        "class A { static void sort(int[] a) throws E { } void f() { A.sort(a); this.sort(a); new A().sort(a); } }",
    ),
    ("java", "sorted", "class A { void f() { int[] sorted = g(); h(sorted.length); } }"),
    ("java", "Arrays.sort", "class A { void f() { Collections.sort(a); Arrays.fill(a, 0); } }"),
    ("pascal", "sort", "{ sort } procedure Sort(var a: T); begin end; begin SORT(a); writeln('sort') end."),
    ("pascal", "max", "var min, max, i: integer; begin max := 1; writeln(max) end."),
    ("cpp", "stack", "class S { private: int *stack; int top() { return stack[0]; } };"),
    ("c", "sorted", "void f(int *const sorted) { sorted[0] = 1; }"),
    ("c", "sorted", "int main() { int **a, **sorted; sorted = a; }"),
    ("c", "sorted", "enum state { mixed, sorted }; int f() { return sorted; }"),
    ("c", "sorted", "struct item { int n; } sorted[9]; int f() { return sorted[0].n; }"),
    ("cpp", "max", "int main() { auto [min, max] = bounds(); return max - min; }"),
    ("cpp", "max", "int main() { int max(0); return max; }"),
    ("cpp", "sort", "struct S { void sort() { } }; int main() { unique_ptr<S> one; one->sort(); }"),
    ("cpp", "sort", "struct S { void sort() { } }; typedef S Mine; int main() { Mine one; one.sort(); }"),
    ("cpp", "sort", "#define ALL(v) v, v + n\nvoid sort(int *a, int *b) { } int main() { sort(ALL(a)); }"),
    ("cpp", "sort", "void sort(map<int, int> a, bool b) { } int main() { sort(map<int, int>(), x < y); }"),
    ("cpp", "sort", "struct S { void sort() { } }; void sort(int *a); int main() { sort(a); }"),
    ("c", "sort", "void sort() { } int main() { sort(1); }"),
    ("java", "sort", "package lab.sort; import lab.sort.Tools; class A { }"),
    ("java", "sort", "class A { static void sort(int[] row) { } void f() { rows.forEach(row -> sort(row)); } }"),
    ("java", "sort", "class A { void sort() { } void f() { var a = new A(); a.sort(); } }"),
    ("java", "sort", "class A { void f() { var a = new Object() { void sort() { } }; a.sort(); } }"),
    ("java", "sort", "class A { void sort() { } void f() { var a = new Stack<A>().peek(); a.sort(); } }"),
    ("java", "sum", "class A { void f() { all.reduce(0, (sum, each) -> sum + each); } }"),
    ("java", "sum", "class A { void f() { all.forEach(sum -> g(sum)); } }"),
    ("java", "sorted", "class A { void f(int... sorted) { g(sorted); } }"),
    ("java", "max", "record R(int min, int max) { } class A { int f(R range) { return range.max(); } }"),
    ("python", "max", "def f():\n    global max\n    max = 0\nf()\nprint(max)"),
    ("python", "list", "def f(a: list) -> list: return a"),
    ("python", "sorted", "# sorted(a)\nprint('sorted(a)')"),
    ("python", "sorted", "def sorted(a): return a\nprint(sorted([]))"),
    ("python", "sorted", "def f(a):\n    sorted = False\n    while not sorted: sorted = True"),
    ("python", "sort", "class L:\n    def sort(self): pass\nL().sort()"),
]


@pytest.mark.parametrize(("language", "name", "text"), BREACHES)
def test_a_librarys_name_is_found_on_its_line(language, name, text):
    assert {use.line for use in read(language, text).uses_of(name)} == {2}


@pytest.mark.parametrize(("language", "name", "text"), NO_BREACHES)
def test_a_comment_a_string_or_a_name_of_ones_own_is_no_use_of_the_library(language, name, text):
    assert list(read(language, text).uses_of(name)) == []


@pytest.mark.parametrize(
    ("language", "recursive", "text"),
    [
        ("c", True, "int f(int n) { return n ? n * f(n - 1) : 1; }"),
        (
            "c",
            True,
            "int odd(int); int even(int n) { return !n || odd(n - 1); } int odd(int n) { return n && even(n - 1); }",
        ),
        (
            "c",
            False,
            "int f(int); int main() { return f(1); } int f(int n) { /* f(n) */ while (n) { n--; } return n; }",
        ),
        ("c", False, "int sum(int n) { int sum = 0; sum += n; return sum; }"),
        ("cpp", True, "int main() { function<int(int)> f = [&](int n) -> int { return f(n - 1); }; }"),
        ("cpp", True, "int main() { auto f = [](auto &&self, int n) -> int { return self(self, n - 1); }; }"),
        ("cpp", True, "struct N { N *next; int size() const { return next->size() + 1; } };"),
        ("cpp", False, "struct S { vector<int> all; int size() { return all.size(); } };"),
        ("cpp", False, "struct S { int n; S(int m) : n(m) { S other; } };"),
        ("java", True, "class A { static int[] f(int[] a) throws E { return A.f(a); } }"),
        ("java", False, "class A { static void sort(int[] a) { Arrays.sort(a); } }"),
        ("java", False, "class A { A() { } public static void main(String[] a) { new A(); } }"),
        (
            "pascal",
            True,
            "function f(n: integer): integer; begin if n > 0 then begin f := F(n - 1) end end; begin end.",
        ),
        ("pascal", True, "procedure p; var c: char; begin read(c); case c of 'a': p end end; begin p end."),
        ("pascal", True, "procedure b; forward; procedure a; begin b end; procedure b; begin a end; begin end."),
        ("pascal", False, "function f(n: integer): integer; begin f := 1; f := f * n end; begin f(1) end."),
        ("pascal", False, "type T = class procedure p; end; procedure T.p; begin end; begin x.p end."),
        ("java", False, "class A { static void print(int[] a) { System.out.print(a[0]); } }"),
        ("java", False, "class A { String reverse() { return new StringBuilder(s).reverse().toString(); } }"),
        ("java", False, "class A { void sort(int[] a) { sort(a, a.length); } void sort(int[] a, int n) { } }"),
        ("java", True, "class A { void f(int a) { f(a, 1); } void f(int a, int n) { f(a - n); } }"),
        ("java", True, "class A { void f(int... all) { f(1, 2); } }"),
        ("java", False, "class A extends B { void f() { super.f(); } }"),
        ("java", True, "class A { int f(Kind k) { return switch (k) { case ONE -> f(TWO); default -> 1; }; } }"),
        ("java", True, "class A { int each; void f(int n) { all.forEach(each -> f(each)); } }"),
        ("cpp", False, "void swap(int *a, int i, int j) { swap(a[i], a[j]); }"),
        ("cpp", True, "int f(int n, int k = 0); int f(int n, int k) { return f(n - 1); }"),
        ("cpp", True, "int f(map<int, int> &seen, int n) { return f(seen, g(n, 1)); }"),
        ("c", True, "void f(void) { f(); }"),
        ("c", True, "int f(n) int n; { return n ? n * f(n - 1) : 1; }"),
        ("c", True, "gcd(a, b) register int a, b; { return b ? gcd(b, a % b) : a; }"),
        ("c", True, "void walk(t, g, a) struct n *t; int (*g)(); char a[9]; { walk(t->next, g, a); }"),
        ("c", False, "int f(); int main() { return f(1); } int f(n) int n; { while (n) n--; return n; }"),
        ("cpp", True, "auto f(int n) noexcept(true) -> array<int, 2> { return f(n - 1); }"),
        ("cpp", False, "string operator+(P a, P b) { a += b; return a; }"),
        ("cpp", True, "string operator*(string s, int n) { return n ? s + s * (n - 1) : s; }"),
        ("cpp", True, "struct N { unique_ptr<N> next; int size() { return next->size() + 1; } };"),
        ("cpp", True, "#define REP(i, n) for (int i = 0; i < n; i++)\nvoid f(int n) { REP(i, n) { f(i); } }"),
        ("c", True, "int f(int i, int n) { if (i < n) return a[i] > f(i + 1, n); return 0; }"),
        ("cpp", True, "template <class T> auto f(T n) -> decltype(n) { return f(n - 1); }"),
        ("pascal", False, "function size(s: T): integer; begin size := s.size end; begin end."),
        ("pascal", True, "function T.size: integer; begin size := next.size + 1 end; begin end."),
        ("python", False, "class S:\n    def __init__(self): self.all = []\n    def pop(self): self.all.pop()"),
        ("python", True, "def depth(t): return 1 + max(map(depth, t), default=0)"),
        ("python", True, "f = lambda n: n and f(n - 1)"),
        ("python", True, "class N:\n    def size(self): return self.next.size() + 1"),
        ("python", False, "def total(a):\n    total = 0\n    print(total)\ntotal([])"),
        ("python", False, "def sort(a): a.sort()"),
        ("python", False, "class B(A):\n    def __init__(self): super().__init__()"),
    ],
)
def test_recursion_is_a_function_that_leads_back_to_itself(language, recursive, text):
    assert read(language, text).has_recursion() is recursive


@pytest.mark.parametrize(
    ("recursive", "members"),
    [
        (True, 'friend ostream &operator<<(ostream &o, const N &n) { return o << n.v << " " << *n.next; }'),
        (True, "friend ostream &operator<<(ostream &o, const N &n) { for (auto &k : n.kids) o << k; return o; }"),
        (True, "friend ostream &operator<<(ostream &o, const N &n) { return o << n.kids[0]; }"),
        (True, "friend ostream &operator<<(ostream &o, const N &n) { return operator<<(o, *n.next); }"),
        (True, "void put(ostream &o) { o << *next; } friend void operator<<(ostream &o, N &n) { n.put(o); }"),
        (False, "friend ostream &operator<<(ostream &o, const N &n) { return o << n.v << n.all[0] << endl; }"),
        (False, "int get() { return v; } friend ostream &operator<<(ostream &o, N &n) { return o << n.get(); }"),
        (True, "bool operator==(const N &b) const { return v == b.v && *next == *b.next; }"),
        (False, "bool operator<(const N &b) const { return v < b.v; }"),
        (False, "N operator+(const N &b) const { return N(v + b.v); }"),
        (True, "int operator()(int i) { return i ? i * (*this)(i - 1) : 1; }"),
        (False, "int operator()(int i) { return abs(i) * (v + 1); }"),
        (True, "int operator[](int i) { return i ? (*next)[i - 1] : v; }"),
        (False, "int operator[](int i) { return all[i]; }"),
        (True, "operator int() const { return v + int(*next); }"),
        (False, "operator int() const { return v; }"),
        (True, "~N() { delete next; }"),
        (False, "struct L { N *head; ~L() { delete head; } };"),
    ],
)
def test_an_operator_or_a_destructor_recurses_when_applied_to_the_students_own_type(recursive, members):
    text = f"struct N {{ int v; N *next; vector<N> kids; vector<int> all; {members} }};"
    assert read("cpp", text).has_recursion() is recursive
