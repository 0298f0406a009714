"""Files that are too large for a widget's websocket. The fields in pictures.html send them to our server over HTTP."""

import io
import os
import re
from pathlib import Path
from typing import BinaryIO

from mechatron import Refusal
from mechatron.campaign import Campaign
from workbook.parts.panel import uploaded

FOLDER_VARIABLE = "MECHATRON_UPLOADS"  # where the server leaves them for its kernels
PREFIX = "upload-"  # of such a file's name, which no base64 begins with


def received(value: str) -> BinaryIO:
    """Return the file that was chosen in a `file_field`, from what its control was sent. Closing it deletes it."""
    if not re.fullmatch(rf"{PREFIX}\w+", value):  # there is no server of ours, so it came by the websocket
        return io.BytesIO(uploaded(value))
    try:
        return open(Path(os.environ[FOLDER_VARIABLE], value), "rb", opener=_once)
    except (KeyError, OSError) as error:
        raise Refusal("The file is no longer there. Choose it again.") from error


def picture_from(campaign: Campaign, value: str) -> str:
    """Keep the picture that was chosen in a `picture_field`, and return its name."""
    with received(value) as file:
        return campaign.add_picture(file.read())


def _once(path: str, flags: int) -> int:
    """Open a file that will be gone once it is closed. Windows has a flag for that, and cannot delete an open file."""
    descriptor = os.open(path, flags | (temporary := getattr(os, "O_TEMPORARY", 0)))
    if not temporary:
        Path(path).unlink()
    return descriptor
