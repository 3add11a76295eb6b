"""The keys `scratch_folder` and `output_files` of `problem.toml`."""

import re
from dataclasses import replace

from labjudge.domain.limits import MIB
from labjudge.problems.files.tables import Table
from labjudge.problems.tasks.task import Task
from labjudge.problems.tasks.writing import CollectFiles, CompareFiles
from labjudge.sandbox.policy import Quota

MAX_FILES = 64
MAX_FILE_MIB = 256
MAX_FOLDER_BYTES = 1024 * MIB

PLAIN_FILE_NAME = re.compile(r"\w[\w.-]{0,99}")
# A program's own files cannot be written over.
_PROGRAMS_OWN = re.compile(r"main|.*\.(py|pyc|class)")


def with_writing(task: Task, manifest: Table) -> Task:
    names = tuple(dict.fromkeys(manifest.list_of_text("output_files") or ()))
    if not (names or manifest.is_table("scratch_folder") or manifest.flag("scratch_folder")):
        return task
    quota = _quota(manifest)
    task = replace(task, policy=replace(task.policy, quota=quota))
    if not names:
        return task
    if "puzzle" in manifest:
        raise manifest.refusal("output_files", "problems.either_key", other="puzzle")
    if len(names) > quota.files:
        raise manifest.refusal("output_files", "writing.too_few_files", count=len(names), limit=quota.files)
    for name in names:
        if not PLAIN_FILE_NAME.fullmatch(name) or _PROGRAMS_OWN.fullmatch(name):
            raise manifest.refusal("output_files", "writing.bad_name", name=repr(name[:100]))
    return replace(task, run_step=CollectFiles(task.run_step, names), check_step=CompareFiles(task.check_step, names))


def _quota(manifest: Table) -> Quota:
    usual = Quota()
    if not manifest.is_table("scratch_folder"):
        return usual
    table = manifest.table("scratch_folder").only("files", "file_size")
    mebibytes = table.number("file_size", 0.01, MAX_FILE_MIB, "MiB")
    quota = Quota(
        table.whole_number("files", 1, MAX_FILES) or usual.files,
        round(mebibytes * MIB) if mebibytes else usual.file_bytes,
    )
    if quota.files * quota.file_bytes > MAX_FOLDER_BYTES:
        raise manifest.refusal("scratch_folder", "writing.too_much", limit=MAX_FOLDER_BYTES)
    return quota
