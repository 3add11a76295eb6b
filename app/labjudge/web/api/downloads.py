"""Files that a browser saves rather than shows."""

from fastapi import Response
from fastapi.responses import StreamingResponse

from labjudge.services.scores.spreadsheets import Download
from labjudge.web.api.shapes import INERT


def attachment(download: Download) -> Response:
    """Never cached, as these hold grades and one-time links."""
    headers = {
        "Content-Disposition": f'attachment; filename="{download.filename}"',
        "Cache-Control": "no-store",
        **INERT,
    }
    if isinstance(download.content, bytes):
        return Response(download.content, headers=headers, media_type=download.media_type)
    return StreamingResponse(download.content, headers=headers, media_type=download.media_type)
