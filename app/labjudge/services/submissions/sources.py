"""The program that was chosen from each upload. No rights are checked here."""

from contextlib import suppress

from sqlalchemy import select, update

from labjudge.db.database import Db
from labjudge.db.tables.submissions import Submission, Upload
from labjudge.domain.errors import Refusal
from labjudge.languages.uploads.stored import Chosen, Uploaded

_BATCH = 100
_UPLOADED = select(Submission.filename, Upload.content, Upload.languages, Upload.encodings, Upload.chosen).join(
    Submission.upload
)


def stored_upload(db: Db, submission_id: int) -> Uploaded:
    return Uploaded(*db.execute(_UPLOADED.where(Submission.id == submission_id)).one())


def read_old_uploads(db: Db) -> None:
    """Release 1.0.0 stored only the bytes. A migration cannot choose from them, as that takes the languages' code."""
    unread = list(db.scalars(select(Upload.submission_id).where(Upload.chosen.is_(None))))
    for start in range(0, len(unread), _BATCH):
        read = []
        for submission_id in unread[start : start + _BATCH]:
            with suppress(Refusal):  # whoever asks for this one is told why; the site must open
                chosen = Chosen.of(stored_upload(db, submission_id).source())
                read.append({"submission_id": submission_id, "chosen": chosen})
        if read:
            with db.writing():
                db.execute(update(Upload), read)
