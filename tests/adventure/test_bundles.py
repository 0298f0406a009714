import io
import struct
import zipfile

import pytest

from mechatron import Refusal, limits
from mechatron.adventure.bundles import read
from mechatron.adventure.files import Mistakes, loads
from tests.adventure.samples import FILE, TEXT, illustrated, png, zipped


def test_a_file_alone():
    assert read(FILE).adventure == read(io.BytesIO(TEXT.encode("utf-8-sig"))).adventure == loads(TEXT)


def test_a_file_that_is_uploaded_alone_comes_without_its_pictures():
    bundle = read(io.BytesIO(illustrated().encode()))
    assert (bundle.adventure, bundle.missing) == (loads(TEXT), ("bay.png",))
    assert "bay.png" in bundle.remarks[0]


def test_pictures_are_found_beside_a_file_and_never_outside_its_folder(tmp_path):
    (folder := tmp_path / "mine" / "Art").mkdir(parents=True)
    (folder / "Bay.PNG").write_bytes(png())
    (secret := tmp_path / "secret.png").write_bytes(png("blue"))
    (folder / "link.png").symlink_to(secret)
    (file := folder.with_name("a.toml")).write_text(illustrated(r"art\bay.png"), encoding="utf-8")
    assert read(file).pictures == {r"art\bay.png": png()}
    for outside in "../secret.png", secret, "Art/link.png", "Art", "bay.png":
        file.write_text(illustrated(outside), encoding="utf-8")
        with pytest.raises(Mistakes, match=r"“The loading bay”, picture: .* beside this file"):
            read(file)


@pytest.mark.parametrize(
    "members",
    [
        ("a.toml", "bäy.png"),
        ("Night/A.TOML", "Night/BÄY.PNG", "Night/", "__MACOSX/Night/._A.TOML", "Night/._A.toml", "Night/.DS_Store"),
        ("Night\\a.toml", "Night\\bäy.png", "Thumbs.db"),
        ("./a.toml", "./ba\u0308y.png"),
    ],
)
def test_zips_as_people_make_them(members):
    text, picture, *others = members
    bundle = read(zipped({text: illustrated("bäy.png"), picture: png(), **dict.fromkeys(others, b"")}))
    assert (bundle.adventure.pictures, bundle.pictures) == (["bäy.png"], {"bäy.png": png()})


def test_a_name_in_utf_8_that_the_zip_does_not_mark_so():
    packed = zipped({"a.toml": illustrated("bäy.png"), "b__y.png": png()}).getvalue()
    assert read(io.BytesIO(packed.replace(b"b__y", "bäy".encode()))).pictures == {"bäy.png": png()}
    with pytest.raises(Refusal, match="name in this zip is not UTF-8"):
        read(io.BytesIO(packed.replace(b"b__y", "bääy".encode("cp437"))))


def altered(packed, offset, form, value):
    """The zip with one field of its first file's entry in the directory changed."""
    content = bytearray(packed.getvalue())
    struct.pack_into(form, content, content.index(b"PK\x01\x02") + offset, value)
    return io.BytesIO(content)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (zipped({}), "has none"),
        (zipped({"a.toml": TEXT, "old/b.toml": TEXT}), "has 2, such as a.toml and old/b.toml"),
        (zipped({"a.toml": illustrated()}), "no “bay.png” in the zip"),
        (zipped({"a.toml": TEXT}, zipfile.ZIP_BZIP2), "usual method"),
        (zipped({"a.toml": "#" * (limits.FILE_BYTES + 1)}), "2 MB"),
        (io.BytesIO(zipped({"a.toml": TEXT}).getvalue()[:-30]), "cut short"),
        (altered(zipped({"a.toml": TEXT}), 8, "<H", 1), "password"),
        (altered(zipped({"a.toml": TEXT}), 24, "<I", limits.ZIP_BYTES + 1), "200 MB"),
        (altered(zipped({"a.toml": "#" * 100_000}), 24, "<I", 10), "damaged"),  # it unpacks to more than it says
        (io.BytesIO(png()), "UTF-8"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(file, cause):
    with pytest.raises(Refusal, match=cause):
        read(file)


def test_a_zip_that_is_damaged_anywhere_is_read_or_refused():
    packed, outcomes = zipped({"a.toml": 'title = "T"'}).getvalue(), set()
    for at in range(len(packed)):
        try:
            outcomes.add(read(io.BytesIO(packed[:at] + b"\xff" + packed[at + 1 :])).adventure.title)
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {"T", "refused"}
