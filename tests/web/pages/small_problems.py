"""Assignments with statements of the kinds that no bundled one has."""

from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.assignments import publishing

PNG = b"\x89PNG\r\n\x1a\n"


def add_problem(site, parent, slug, files):
    """Adds it to `lab` without verifying it, and returns the address of its page."""
    folder = parent / slug
    files = {"problem.toml": 'title = "Squares"\n', "sample/1.in": "7\n", "sample/1.ans": "49\n"} | files
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    course = staff_course(site.db, OPERATOR, "lab")
    digest = publishing.store_problem(site.db, folder)
    with site.db.writing():
        publishing.insert_assignment(site.db, OPERATOR, course, slug, digest)
    return f"/courses/lab/assignments/{slug}"
