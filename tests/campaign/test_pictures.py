import io
import json
import random
import sqlite3
import struct
import subprocess
import sys
import zlib
from contextlib import closing

import pytest
from PIL import ExifTags, Image, ImageCms

from mechatron import Refusal, limits
from mechatron.adventure.plot import Handout
from mechatron.campaign import Campaign, actions, exports
from mechatron.campaign.campaign import DISPLAY
from mechatron.campaign.pictures import prepared
from mechatron.campaign.showing import Show
from mechatron.refusal import allows

RED, BLUE = (200, 30, 30), (30, 30, 200)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
pytestmark = pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def flag(size=(64, 32)):
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    return image


def noise(seed=0, side=200):
    return saved(Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side)))


def kept(content):
    return Image.open(io.BytesIO(prepared(content).content), formats=["WEBP"])


def about(colour):
    return pytest.approx(colour, abs=12)


def exif(**tags):
    (found := Image.Exif()).update({ExifTags.Base[name]: value for name, value in tags.items()})
    return found


MORE = {"save_all": True, "append_images": [Image.new("RGB", (64, 32), "green")]}
AS_SAVED = {
    "PNG": saved(flag()),
    "palette": saved(flag().quantize()),
    "animated PNG": saved(flag(), **MORE),
    "JPEG": saved(flag(), "JPEG"),
    "progressive": saved(flag(), "JPEG", progressive=True),
    "CMYK": saved(flag().convert("CMYK"), "JPEG"),
    "CMYK with the wrong profile": saved(flag().convert("CMYK"), "JPEG", icc_profile=SRGB),
    "a broken profile": saved(flag(), "JPEG", icc_profile=b"nonsense"),
    "broken EXIF": saved(flag(), exif=b"Exif\0\0nonsense"),
    "MPO": saved(flag(), "MPO", **MORE),
    "a motion photo": saved(flag(), "JPEG") + b"\0\0\0\x18ftypmp42" * 9,
    "WebP": saved(flag(), "WEBP"),
    "lossless WebP": saved(flag(), "WEBP", lossless=True),
    "animated WebP": saved(flag(), "WEBP", **MORE),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_picture_looks_the_same_however_it_was_saved(how):
    image = kept(AS_SAVED[how])
    assert (image.size, image.n_frames) == ((64, 32), 1)
    assert (image.getpixel((8, 16)), image.getpixel((56, 16))) == (about(RED), about(BLUE))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_tells_nothing_of_where_it_was_taken(kind):
    tags = exif(Orientation=6, Make="Telltale", GPSInfo={ExifTags.GPS.GPSAreaInformation: b"Telltale"})
    content = saved(flag(), kind, exif=tags, xmp=b"Telltale", comment="Telltale", icc_profile=SRGB)
    image = kept(content)
    assert (image.size, image.getpixel((16, 8)), image.getpixel((16, 56))) == ((32, 64), about(RED), about(BLUE))
    assert b"Telltale" not in prepared(content).content
    assert not image.info.keys() & {"exif", "xmp", "icc_profile"}


def test_nothing_can_ride_along_after_a_webp():
    assert b"Telltale" not in prepared(AS_SAVED["WebP"] + b"Telltale").content


def test_colours_are_read_by_their_profile():
    swapped = SRGB.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    assert kept(saved(flag(), icc_profile=swapped)).getpixel((8, 16)) == about(BLUE)


@pytest.mark.parametrize(("mode", "value", "grey"), [("I;16", 32768, 128), ("L", 128, 128), ("1", 1, 255)])
def test_a_grey_scan_keeps_its_tone(mode, value, grey):
    assert kept(saved(Image.new(mode, (8, 8), value))).getpixel((4, 4)) == about((grey,) * 3)


def test_the_fine_lines_of_a_black_and_white_scan_blend_and_do_not_vanish():
    stripes = Image.frombytes("1", (4000, 8), b"\xaa" * 4000)
    assert kept(saved(stripes)).getpixel((1000, 2)) == about((128,) * 3)


@pytest.mark.parametrize(
    ("mode", "colour", "options"),
    [
        ("RGBA", (9, 9, 9, 0), {}),
        ("RGBA", (9, 9, 9, 0), {"icc_profile": SRGB}),
        ("LA", (9, 0), {}),
        ("P", 0, {"transparency": 0}),
        ("RGB", RED, {"transparency": RED}),
    ],
)
def test_what_is_transparent_stays_so(mode, colour, options):
    picture = prepared(saved(Image.new(mode, (8, 8), colour), **options))
    assert kept(picture.content).getpixel((4, 4))[3] == 0
    assert prepared(picture.content) == picture


@pytest.mark.parametrize(("size", "scaled"), [((3000, 30), (2000, 20)), ((1, 9000), (1, 2000)), ((1, 1), (1, 1))])
def test_a_picture_is_scaled_down_and_never_up(size, scaled):
    assert kept(saved(Image.new("RGB", size))).size == scaled


@pytest.mark.slow
def test_a_photo_of_108_megapixels_is_taken():
    assert kept(saved(Image.new("L", (12_000, 9_000)), "JPEG", exif=exif(Orientation=8))).size == (1500, 2000)


def claiming(width, height):
    """A PNG whose header has this size, and which has next to no pixels."""
    header = b"IHDR" + struct.pack(">II", width, height) + (small := AS_SAVED["animated PNG"])[24:29]
    return small[:12] + header + zlib.crc32(header).to_bytes(4) + small[33:]


REFUSED = {
    "110,000,000 pixels": claiming(11_000, 10_001),
    "pixels": claiming(2**30, 2**30),
    "HEIC photo. Export it as JPEG": b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
    "PDF. Take a screenshot": b"%PDF-1.7\n",
    "SVG drawing. Export it as PNG": b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>',
    "not a PNG, JPEG or WebP": saved(flag(), "TIFF"),
    "empty": b"",
    "damaged": noise()[:5000],
    "cut short": AS_SAVED["WebP"][:-20],
}


@pytest.mark.parametrize("why", REFUSED)
def test_what_cannot_be_used_is_refused_with_the_cause(why):
    with pytest.raises(Refusal, match=why):
        prepared(REFUSED[why])


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(Refusal, match="30 MB"):
        prepared(AS_SAVED["JPEG"].ljust(limits.PICTURE_BYTES + 1))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_damaged_file_is_taken_or_refused_and_nothing_else(kind):
    chance, refused = random.Random(1), 0
    whole = saved(flag(), kind, exif=exif(Orientation=6, Make="Acme"), icc_profile=SRGB)
    for _ in range(100):
        content = bytearray(whole)
        content[chance.randrange(len(content))] = chance.randrange(256)
        try:
            assert max(kept(bytes(content[: chance.choice([None, None, 700])])).size) <= limits.PICTURE_SIDE
        except Refusal:
            refused += 1
    assert 0 < refused < 100


@pytest.mark.slow
def test_a_kernel_that_takes_no_picture_does_not_import_pillow():
    code = "import sys, workbook.parts.uploads; sys.exit(bool({'PIL', 'markdown_it'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


# In a campaign


@pytest.fixture
def album(tmp_path):
    with Campaign(tmp_path / "album.mechatron") as campaign:
        campaign.add_picture(noise(1))
        campaign.add_picture(prepared(noise(2)))
        yield campaign


def contents(campaign):
    return [(name, campaign.picture(name)) for name in campaign.pictures()]


def test_the_same_picture_is_kept_once_even_after_it_has_been_out_and_back(album):
    before = contents(album)
    assert before == [prepared(noise(1)), prepared(noise(2))]
    assert album.add_picture(noise(1)) == album.add_picture(before[0][1]) == before[0][0]
    assert contents(album) == before


def test_pictures_are_in_copies_backups_and_exports(album, tmp_path):
    album.save_copy(tmp_path / "copy")
    exports.restore(exports.dumps(album), tmp_path / "imported")
    for path in tmp_path / "copy", tmp_path / "imported", album.back_up():
        with Campaign(path) as other:
            assert contents(other) == contents(album)


def test_a_new_picture_is_worth_a_new_backup(album):
    first = album.back_up()
    album.add_picture(noise(3))
    assert album.back_up() != first


def test_a_removed_picture_leaves_no_trace_in_the_file(album):
    (name, content), other = contents(album)
    album.remove_picture(name)
    album.remove_picture(name)
    with Campaign(album.path) as reopened:
        assert contents(reopened) == [other]
    assert content[9000:9032] not in album.path.read_bytes()


def test_the_limit_on_pictures_does_not_count_one_that_is_already_there(album, monkeypatch):
    monkeypatch.setattr(limits, "PICTURES", 2)
    album.add_picture(noise(1))
    with pytest.raises(Refusal, match="2 pictures"):
        album.add_picture(noise(3))


@pytest.mark.parametrize("harm", ["UPDATE pictures SET content = zeroblob(9)", "DELETE FROM pictures"])
def test_a_file_with_a_damaged_or_lost_picture_is_refused(album, harm):
    with closing(sqlite3.connect(album.path)) as db, db:
        db.execute(harm)
    with pytest.raises(Refusal, match="damaged"):
        Campaign(album.path)


def test_a_file_from_before_there_were_pictures_takes_them(tmp_path):
    Campaign(path := tmp_path / "earlier").close()
    with closing(sqlite3.connect(path)) as db:
        db.execute("DROP TABLE pictures")
    with Campaign(path) as campaign:
        assert [campaign.add_picture(noise())] == campaign.pictures()


@pytest.mark.parametrize("change", [{"name": "../x.webp"}, {"content": "AAAA"}, {"content": "é"}, {"content": None}])
def test_an_export_with_a_changed_picture_is_refused(album, tmp_path, change):
    export = json.loads(exports.dumps(album))
    export["pictures"][1] |= change
    with pytest.raises(Refusal, match="damaged: picture 2"):
        exports.restore(json.dumps(export).encode(), tmp_path / "imported")
    assert not (tmp_path / "imported").exists()


def test_pictures_count_toward_the_limit_of_an_export(album, monkeypatch):
    monkeypatch.setattr(limits, "EXPORT_BYTES", 10_000)
    with pytest.raises(Refusal, match="Save a copy"):
        exports.dumps(album)


def test_a_picture_of_our_own_adventures_is_found_by_its_plain_name_alone(album, tmp_path, monkeypatch):
    (folder := tmp_path / "adventures").mkdir()
    for path in folder / "pump.webp", folder / "pump.toml", tmp_path / "outside.webp":
        path.write_bytes(b"ours")
    monkeypatch.setattr("mechatron.adventure.bundles.FOLDER", folder)
    assert album.picture("pump.webp") == b"ours"
    for name in "pump.toml", "../outside.webp", str(folder / "pump.webp"), "", "*", "\0", "\ud800":
        with pytest.raises(Refusal, match="no such picture"):
            album.picture(name)


def test_only_the_gm_adds_lists_and_removes(album):
    player, name = album.seat("rani"), album.pictures()[0]
    for attempt in player.pictures, lambda: player.add_picture(noise()), lambda: player.remove_picture(name):
        with pytest.raises(Refusal, match="for the GM"):
            attempt()


def test_a_seat_has_a_picture_only_while_it_is_shown_it(album):
    def sees(name):
        return [seat for seat in ("rani", "odile", DISPLAY) if allows(album.seat(seat).picture, name)]

    first, second = album.pictures()
    album.act(actions.LoadDemo())
    assert sees(first) == []
    album.act(Show(handout=Handout(picture=first, to=("rani",))))
    album.act(Show(handout=Handout(picture=second)))
    assert (sees(first), sees(second)) == (["rani"], ["rani", "odile", DISPLAY])
    album.undo()
    assert sees(second) == []
    for name in second, "none.webp":
        with pytest.raises(Refusal, match=r"^There is no such picture\.$"):
            album.seat("rani").picture(name)
