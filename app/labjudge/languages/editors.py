"""How each language is edited. Only the search for small edits imports this."""

from labjudge.languages.c_family.c_editor import C_EDITOR, CPP_EDITOR
from labjudge.languages.java.java_editor import JAVA_EDITOR
from labjudge.languages.pascal.pascal_editor import PASCAL_EDITOR
from labjudge.languages.python.python_editor import PYTHON_EDITOR

EDITORS = {"c": C_EDITOR, "cpp": CPP_EDITOR, "java": JAVA_EDITOR, "pascal": PASCAL_EDITOR, "python": PYTHON_EDITOR}
