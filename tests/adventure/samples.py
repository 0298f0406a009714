"""A small adventure, and zips and pictures to go with it."""

import io
import zipfile
from pathlib import Path

from PIL import Image

FILE = Path(__file__).with_name("night-shift.toml")
TEXT = FILE.read_text(encoding="utf-8")
NPC, HALL = "Dispatcher Ödön", "The sorter’s hall"


def illustrated(picture="bay.png"):
    return TEXT.replace('name = "The loading bay"', f"name = \"The loading bay\"\npicture = '{picture}'")


def png(colour="red"):
    Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    file.seek(0)
    return file
