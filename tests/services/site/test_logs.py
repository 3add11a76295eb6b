import json
import logging

import pytest

from labjudge.services.site.logs import JsonFormatter, TextFormatter


def record(event, **fields):
    return logging.makeLogRecord({"msg": event, "levelname": "INFO", "name": "test", **fields})


def test_an_event_is_one_line_whatever_its_fields_hold():
    event = record("job ended", submission=7, reason="two\nlines \x1b[2J")
    assert json.loads(JsonFormatter().format(event)).items() >= {"event": "job ended", "submission": 7}.items()
    assert TextFormatter().format(event).endswith(r'job ended submission=7 reason="two\nlines \u001b[2J"')


@pytest.mark.parametrize("formatter", [JsonFormatter(), TextFormatter()])
@pytest.mark.parametrize(
    "text", ["postgresql://lab:hun@ter2@db/lab", "Bearer hunter2", "host=db password=hunter2 port=1"]
)
def test_a_secret_that_a_library_quotes_is_hidden(formatter, text):
    error = ValueError(text)
    line = formatter.format(record(text, reason=text, exc_info=(ValueError, error, None)))
    assert ("ter2" in line, line.count("[hidden]")) == (False, 3)


def test_a_huge_line_that_an_error_quotes_is_left_out_before_secrets_are_sought():
    event = record("failed", reason="first\n" + "://:" * 1_000_000 + "\npassword=hunter2")
    assert json.loads(JsonFormatter().format(event))["reason"] == "first\n[…]\npassword=[hidden]"
