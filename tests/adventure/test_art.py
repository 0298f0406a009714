"""The pictures of the adventures that come with the workbook, and the drawings that they are made from."""

from pathlib import Path

from PIL import Image

from mechatron.adventure.shipped import FOLDER, shipped

ART = Path(__file__).parents[2] / "art"
MOST_BYTES = 80_000
SCENE, PORTRAIT = (1600, 900), (800, 800)


def test_each_picture_is_a_small_webp_of_the_right_shape():
    for adventure in shipped().values():
        portraits = {person.picture for person in adventure.npcs.values()}
        for name in adventure.pictures:
            with Image.open(FOLDER / name) as picture:
                assert (picture.format, picture.size) == ("WEBP", PORTRAIT if name in portraits else SCENE), name
            assert (FOLDER / name).stat().st_size <= MOST_BYTES, name


def test_each_picture_has_its_drawing_and_none_is_unused():
    named = {name for adventure in shipped().values() for name in adventure.pictures}
    assert {path.name for path in FOLDER.glob("*.webp")} == named
    assert {f"{path.stem}.webp" for path in ART.glob("*.svg")} == named


def test_our_own_adventure_has_a_picture_of_every_location_and_npc():
    ours = next(iter(shipped().values()))
    assert all(scene.picture for scene in ours.scenes if not scene.event)
    assert ours.npcs
    assert all(person.picture for person in ours.npcs.values())
