"""How each language is read. A word that is not listed here is taken for a name that its author chose."""

import keyword
import re
from dataclasses import dataclass

from labjudge.languages import lexing

_WORD = r'(?!R")[^\W\d]\w*+'
_NUMBER = r"\d\w*+(?:\.\d\w*+)?"
_SYMBOL = r"[-+*/%&|^<>=!:]=|<>|<<|>>|&&|\|\||\+\+|--|->|::|\S"


@dataclass(frozen=True, slots=True)
class Vocabulary:
    family: str
    """Only programs of one family are compared."""
    token: re.Pattern[str]
    skipped: re.Pattern[str]
    """Matches the start of a token that is a comment or an import."""
    known: frozenset[str]
    """Keywords, and the names of the library that a lab uses most."""
    optional: frozenset[str]
    """What can be added or left out at will."""
    ignores_case: bool = False


def _vocabulary(family: str, not_code: str, imports: str, comments: str, known: str, optional: str) -> Vocabulary:
    token = re.compile(f"{imports}|{_WORD}|{not_code}|{_NUMBER}|{_SYMBOL}", re.DOTALL)
    skipped = re.compile(f"{imports}|{comments}")
    return Vocabulary(family, token, skipped, frozenset(known.split()), frozenset(optional.split()), family == "pascal")


_BRACES = """break case char continue default do double else enum float for if int long return short switch void while
    class new this true false try catch throw"""

_C = _vocabulary(
    "c",
    lexing.C_LIKE,
    imports=r"#[ \t]{0,8}include[^\n]*+|using namespace \w++",
    comments=r"/[/*]",
    known=f"""{_BRACES} auto bool define delete goto nullptr operator signed sizeof struct template typedef typename
    union unsigned main printf scanf fprintf fscanf sprintf sscanf puts putchar getchar gets fgets fopen fclose stdin
    stdout stderr EOF NULL FILE malloc calloc realloc free memset memcpy strlen strcmp strcpy strcat atoi qsort exit abs
    sqrt pow cin cout endl getline string vector map set pair queue stack push_back size_t sort swap""",
    optional="{ } ; const static inline std :: public private",
)
_JAVA = _vocabulary(
    "java",
    lexing.JAVA,
    imports=r"(?:import|package) [\w.* ]++",
    comments=r"/[/*]",
    known=f"""{_BRACES} boolean byte extends implements instanceof interface null super throws main System out in print
    println printf Scanner nextInt nextLong nextDouble nextLine next hasNext hasNextInt hasNextLine BufferedReader
    InputStreamReader readLine String StringBuilder Integer Long Double Math List ArrayList Map HashMap Set HashSet
    Arrays Collections parseInt charAt equals append toString""",
    optional="{ } ; public private protected static final",
)
_PASCAL = _vocabulary(
    "pascal",
    lexing.PASCAL,
    imports=r"(?i:uses|program) [\w, ]++",
    comments=r"//|\{|\(\*",
    known="""and array case const div do downto else for function goto if in mod nil not of or procedure record repeat
    set then to type until var while with xor boolean byte char int64 integer longint real string word true false read
    readln write writeln eof eoln length setlength inc dec ord chr abs sqr sqrt new dispose exit break continue halt""",
    optional="begin end ;",
)
_PYTHON = _vocabulary(
    "python",
    lexing.PYTHON,
    imports=r"(?:from [\w.]++ )?import [\w., *]++",
    # A string in triple quotes is nearly always a comment.
    comments="#|\"\"\"|'''",
    known=f"""{" ".join(keyword.kwlist)} print input int float str list dict set tuple range len enumerate zip map
    sorted reversed abs any all open sys stdin argv read readline split strip join append pop sort format __name__""",
    optional="; \\ pass",
)

VOCABULARIES = {"c": _C, "cpp": _C, "java": _JAVA, "pascal": _PASCAL, "python": _PYTHON}
