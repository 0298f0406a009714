"""Turning a picture, as a phone or a scanner saved it, into the small WebP that a campaign keeps."""

import hashlib
import io
import re
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from mechatron import limits
from mechatron.refusal import Refusal

if TYPE_CHECKING:  # Pillow is imported where it is used, since few kernels need it
    from PIL.Image import Image

SUFFIX = ".webp"
_QUALITY = 85
_BROKEN = OSError, SyntaxError, ValueError, EOFError, struct.error  # what Pillow raises for a damaged file
_SMALLER = "Save a smaller copy, or scan it at a lower resolution."
_SAVE_AS = "Open it in any picture viewer, and save it as PNG or JPEG."
_OTHER_KINDS = {  # by how their files begin
    rb".{4}ftyp(hei|hev|m[is]f1)": "This is a HEIC photo. Export it as JPEG, or set the camera to “Most Compatible”.",
    rb"%PDF": "This is a PDF. Take a screenshot of the page, or scan it as JPEG.",
    rb".*<svg": "This is an SVG drawing. Export it as PNG.",
    rb"\Z": "This file is empty. If it is kept in the cloud, download it first.",
    rb"": f"This is not a PNG, JPEG or WebP picture. {_SAVE_AS}",
}


class Picture(NamedTuple):
    """A picture as it is kept. Its name comes from its content, and so tells nothing about it."""

    name: str
    content: bytes


def name_of(content: bytes) -> str:
    """Return the name that a kept picture has."""
    return hashlib.sha256(content).hexdigest()[:24] + SUFFIX


def prepared(content: bytes) -> Picture:
    """Return a PNG, JPEG or WebP upright, scaled down and without its metadata. One that is so already is unchanged."""
    if len(content) > limits.PICTURE_BYTES:
        raise Refusal(f"The limit for a picture is {limits.PICTURE_BYTES // 2**20} MB. {_SMALLER}")
    from PIL.Image import DecompressionBombError

    try:
        with _opened(content) as image:
            if image.width * image.height > limits.PICTURE_PIXELS:
                raise DecompressionBombError
            if max(image.size) <= limits.PICTURE_SIDE and _is_bare_webp(content):
                image.load()
            else:
                _for_a_screen(image).save(file := io.BytesIO(), "WEBP", quality=_QUALITY, method=2)
                content = file.getvalue()
    except Refusal:
        raise
    except DecompressionBombError as error:
        raise Refusal(f"The limit for a picture is {limits.PICTURE_PIXELS:,} pixels. {_SMALLER}") from error
    except _BROKEN as error:
        raise Refusal(f"This picture is damaged or cut short. {_SAVE_AS}") from error
    return Picture(name_of(content), content)


def _opened(content: bytes) -> "Image":
    """Read a picture's header. `Image.open` would apply Pillow's limit on pixels, which is less than a phone takes."""
    from PIL import JpegImagePlugin, PngImagePlugin, WebPImagePlugin

    readers: dict[bytes, Callable[[io.BytesIO], Image]] = {
        rb"\x89PNG": PngImagePlugin.PngImageFile,
        rb"\xff\xd8\xff": JpegImagePlugin.JpegImageFile,
        rb"RIFF.{4}WEBP": WebPImagePlugin.WebPImageFile,
    }
    for start, reader in readers.items():
        if re.match(start, content, re.DOTALL):
            return reader(io.BytesIO(content))
    raise Refusal(next(why for start, why in _OTHER_KINDS.items() if re.match(start, content[:1000], re.DOTALL)))


def _is_bare_webp(content: bytes) -> bool:
    """Return whether a file is one compressed WebP picture and nothing else, as `prepared` writes it."""
    at, chunks = 12, [content[8:12]]
    while at < len(content) and len(chunks) < 5:
        chunks.append(content[at : at + 4])
        size = int.from_bytes(content[at + 4 : at + 8], "little")
        at += 8 + size + size % 2
    return at == len(content) and b"".join(chunks) in (b"WEBPVP8 ", b"WEBPVP8XALPHVP8 ")


def _for_a_screen(image: "Image") -> "Image":
    from PIL import ExifTags, Image, ImageCms, ImageOps

    scale = min(1, limits.PICTURE_SIDE / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    image.draft(None, size)  # a JPEG is then decoded at a fraction of its size
    image.load()
    profile = image.info.get("icc_profile")
    if image.mode == "I;16":  # `convert` would make all but the darkest greys white
        image = image.point(lambda grey: grey / 257).convert("L")
    elif image.mode in ("1", "P") or "transparency" in image.info:  # which could not be scaled smoothly
        image = image.convert("RGBA" if image.has_transparency_data else "L" if image.mode == "1" else "RGB")
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    plain = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if profile:
        with suppress(ImageCms.PyCMSError):  # as a browser does, ignore a profile that does not fit the picture
            srgb = ImageCms.createProfile("sRGB")
            plain = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=plain.mode) or plain
    plain.info = {}
    with suppress(*_BROKEN):  # and likewise EXIF that cannot be read
        plain.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation)
    return ImageOps.exif_transpose(plain)
