"""What `problem.yaml` and `domjudge-problem.ini` say. A feature that labjudge lacks is refused here, by name."""

from dataclasses import dataclass

from labjudge.domain.limits import MAX_MEMORY_BYTES, MIB
from labjudge.domain.messages import Message, say
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import use_named_code_page
from labjudge.problems.files.tables import Table, suggestion
from labjudge.problems.kattis.documents import check_keys, read_ini, read_yaml, unsupported

_LEGACY = ("legacy", "legacy-icpc")
_NEWER = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft")
_TYPES = ("pass-fail", "scoring", "interactive", "multi-pass", "submit-answer")
_VALIDATION = ("default", "custom", "score", "interactive", "multi-pass")
_DECISIVE = (
    *("problem_format_version", "type", "limits", "validation", "validator_flags"),
    *("scoring", "grading", "constants", "allow_file_writing"),
)
_HARMLESS = (
    *("name", "uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner"),
    *("keywords", "languages", "embargo_until"),
    "encoding",  # labjudge's own
)
_DECISIVE_LIMITS = ("time_limit", "time_multiplier", "time_multipliers", "time_resolution", "memory", "output")
_OTHER_LIMITS = (
    *("time_safety_margin", "code", "compilation_time", "compilation_memory"),
    *("validation_time", "validation_memory", "validation_output", "validation_passes"),
)


@dataclass(frozen=True, slots=True)
class Metadata:
    yaml: Table
    ini: Table
    legacy: bool
    scoring: bool
    custom_validation: bool
    """Asked for by a legacy package. In the newer version a validator's presence is enough."""
    validator_scores: bool
    """A legacy package says that its validator gives every score."""
    constants: dict[str, str]
    interactive: bool = False

    @property
    def limits(self) -> Table:
        return self.yaml.table("limits")

    def mebibytes(self, key: str, usual: int) -> int:
        """In bytes, and no more than the sandbox can grant."""
        return min(round((self.limits.number(key, 0.01, 1_000_000) or usual) * MIB), MAX_MEMORY_BYTES)


def read_metadata(contents: Contents, notes: list[Message]) -> Metadata:
    yaml = read_yaml(contents, "problem.yaml")
    if use_named_code_page(contents, yaml):
        yaml = read_yaml(contents, "problem.yaml")
    ini = read_ini(contents, "domjudge-problem.ini")
    legacy = yaml.choice("problem_format_version", (*_LEGACY, *_NEWER)) in (None, *_LEGACY)
    check_keys(yaml, _DECISIVE, _HARMLESS, notes)
    check_keys(yaml.table("limits"), _DECISIVE_LIMITS, _OTHER_LIMITS, notes)
    types, validation = _words(yaml, "type", _TYPES), _words(yaml, "validation", _VALIDATION)
    scoring = "scoring" in types
    _refuse_what_is_missing(contents, yaml, ini, {*types, *validation})
    if yaml.list_of_text("languages") not in (None, ("all",)):
        notes.append(say("kattis.languages_ignored"))
    if contents.under("attachments"):
        notes.append(say("kattis.attachments_ignored"))
    custom = "custom" in validation or "special_compare" in ini
    scores = scoring and "score" in validation
    interactive = "interactive" in (*types, *validation)
    return Metadata(
        yaml, ini, legacy, scoring, custom or interactive, scores, _constants(yaml.table("constants")), interactive
    )


def _words(table: Table, key: str, choices: tuple[str, ...]) -> list[str]:
    words = " ".join(table.list_of_text(key) or ()).lower().split()
    for word in words:
        if word not in choices:
            raise table.refusal(key, "problems.unknown_value", value=word[:80], advice=suggestion(word, choices))
    return words


def _refuse_what_is_missing(contents: Contents, yaml: Table, ini: Table, kinds: set[str]) -> None:
    objectives = {yaml.table(key).choice("objective", ("min", "max")) for key in ("scoring", "grading")}
    compares = contents.find("output_validators") or contents.find("output_validator")
    features = (
        ("multi-pass" in kinds, yaml.file, say("kattis.multi_pass")),
        ("submit-answer" in kinds, yaml.file, say("kattis.submit_answer")),
        ("scoring" in kinds and "min" in objectives, yaml.file, say("kattis.lowest_score_wins")),
        (yaml.flag("allow_file_writing"), yaml.file, say("kattis.file_writing")),
        (contents.under("include"), "include/", say("kattis.included_code")),
        (contents.under("static_validator"), "static_validator/", say("kattis.static_validator")),
        ("special_run" in ini, ini.file, say("kattis.special_run")),
        ("special_compare" in ini and not compares, ini.file, say("kattis.special_compare")),
    )
    for present, file, feature in features:
        if present:
            raise unsupported(file, feature)


def _constants(table: Table) -> dict[str, str]:
    """A constant may be a table of spellings, whose plain one is `value`."""
    constants = {}
    for name, spellings in table.texts_or_tables():
        if isinstance(spellings, str):
            constants[name] = constants[f"{name}.value"] = spellings
        else:
            constants.update({f"{name}.{form}": text for form, text in spellings.texts().items()})
            constants[name] = constants.get(f"{name}.value", "")
    return constants
