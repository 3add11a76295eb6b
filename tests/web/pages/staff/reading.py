"""Reading a page as a browser would, so that a test sends the very form that was shown."""

import io
import re
import zipfile
from html.parser import HTMLParser

from markupsafe import Markup

from tests.fixtures.problem_folders import FOLDER

HOME = "/courses/lab/staff"
HOSTILE = "=1+1\"'><img/src=x/onerror=alert(1)>{{7*7}}"


def words(reply):
    return Markup(reply.text.replace("</td>", " ")).striptags()


def rows(reply):
    """The words of each row in the bodies of a page's tables."""
    bodies = "".join(re.findall(r"<tbody>.*?</tbody>", reply.text, re.DOTALL))
    return [Markup(row.replace("<", " <")).striptags() for row in re.findall(r"<tr.*?</tr>", bodies, re.DOTALL)]


def fields(reply, action):
    """What the form with that action sends if nobody touches it. A name that comes twice has a list.

    Without its id and what it showed, it is taken each time as if it had been opened just then.
    """
    reader = _Reader(action)
    reader.feed(reply.text)
    assert reader.found is not None, f"no form is sent to {action}"
    found = {name: values for name, values in reader.found.items() if name not in ("form_id", "shown")}
    return {name: values[0] if len(values) == 1 else values for name, values in found.items()}


def problem_zip(**changed):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in (FOLDER | changed).items():
            archive.writestr(f"sum/{name}", content)
    return buffer.getvalue()


class _Reader(HTMLParser):
    def __init__(self, action):
        super().__init__()
        self.action, self.found, self.inside, self.open = action, None, False, None

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        name = attributes.get("name")
        if tag == "form":
            self.inside = (attributes.get("action"), attributes.get("method")) == (self.action, "post")
            self.found = {} if self.inside else self.found
        elif not self.inside:
            return
        elif tag == "input" and attributes["type"] != "file":
            if attributes["type"] not in ("checkbox", "radio") or "checked" in attributes:
                self.found.setdefault(name, []).append(attributes.get("value", ""))
        elif tag in ("select", "textarea"):
            self.open = tag, name
        elif tag == "option" and self.open and ("selected" in attributes or self.open[1] not in self.found):
            self.found[self.open[1]] = [attributes["value"]]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.found[self.open[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None
