import doctest
import re
import shutil
from collections import Counter

import pytest

from mechatron import Refusal
from mechatron.rulebook import Attribute, Location, Standing, book, load
from mechatron.rulebook.book import DATA
from mechatron.rulebook.names import fold
from tests.table import chassis_builds


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(DATA, tmp_path / "data")


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize(
    ("catalogue", "entries"), [("parts", 24), ("models", 8), ("programs", 20), ("modules", 25), ("functions", 43)]
)
def test_each_catalogue_is_complete_and_no_two_names_read_alike(catalogue, entries):
    names = getattr(book(), catalogue)
    assert len(names) == len(set(map(fold, names))) >= entries


def test_the_example_in_the_docstring_runs():
    [example] = doctest.DocTestFinder().find(book, globs={"book": book})
    assert doctest.DocTestRunner().run(example) == (0, 2)


def test_there_are_eight_parts_for_each_location():
    assert Counter(part.location for part in book().parts.values()) == dict.fromkeys(Location, 8)


def test_attributes_and_slots_add_up_to_six_for_a_torso_and_five_for_any_other_part():
    for part in book().parts.values():
        expected = 6 if part.location is Location.TORSO else 5
        assert sum(part.attributes.values()) + part.module_slots == expected, part.name


def test_nine_builds_leave_an_attribute_at_zero():
    lowest = [min(sum(part.attributes[a] for part in parts) for a in Attribute) for parts in chassis_builds()]
    assert (len(lowest), lowest.count(0)) == (512, 9)


def test_each_special_program_belongs_to_one_model():
    special = sorted(program.name for program in book().programs.values() if program.special)
    assert special == sorted(model.special_program for model in book().models.values())


def test_a_function_is_either_a_models_or_one_of_twenty_general_ones():
    general = {function.name for function in book().functions.values() if function.general}
    assert len(general) == 20
    assert {name for model in book().models.values() for name in model.functions} == book().functions.keys() - general


def test_a_figure_has_its_tables_standing_unless_it_has_its_own():
    ranges = book().conflict.range_modification
    assert (ranges.long, ranges.standing_of("long")) == (-2, Standing.PRINTED)
    assert (ranges.distant, ranges.standing_of("distant")) == (-3, Standing.PUBLIC)


def test_a_data_file_may_begin_with_a_byte_order_mark(data):
    edit(data / "parts.toml", "#", "\ufeff#")
    assert load(data) == book()


@pytest.mark.parametrize(
    ("file", "old", "new", "report"),
    [
        ("parts", "armor = 3", "armor = -3", '"Odessa Vega 1.5".armor: '),
        ("parts", "armor = 3", "", '"Odessa Vega 1.5".armor: this key is missing'),
        ("parts", "armor = 3", "armor = 3\narmour = 3", '"Odessa Vega 1.5".armour: there is no such key'),
        ("parts", "servos = 2", "muscle = 2", '"Odessa Vega 1.5".attributes.muscle: '),
        ("parts", ", network = 0", "", '"Odessa Vega 1.5".attributes: '),
        ("sheet", 'standing = "printed"', "", "standing: this key is missing"),
        ("sheet", 'standing = "public"', 'standing = "rumour"', "energy_cap.standing: "),
        ("weapons", 'range = "Long"', 'range = "Far"', '"Laser Pistol".range: '),
        ("models", '"Target"', '"Taget"', '"Battle Robot".special_program: “Taget” is not in the rulebook'),
        ("models", '"Sirens"', '"Horns"', '"Security Robot".functions: “Horns” is not in the rulebook'),
        ("models", '"Lock Bolt"', '"Padlock"', '"Security Robot".gear: “Padlock” is not in the rulebook'),
        ("functions", '"Scan"', '"Look"', '"IR Camera".effects.program: “Look” is not in the rulebook'),
        ("modules", 'stat_block = "Hover Drone"', 'stat_block = "Kite"', '"Hover Drone".uses.stat_block: “Kite” is'),
        ("bestiary", '"In the jaws"', '"Eaten"', "Devourer.weapons.Bite.condition: “Eaten” is not in the rulebook"),
        ("bestiary", "{ Fight = 2 }", "{ Assault = 2 }", '"Acid Grazer".programs: “Assault” is not in the rulebook'),
        ("bestiary", "{ Interact = 4 }", "{ Fight = 4 }", '"Home-Antoine".programs: “Fight” is not in the rulebook'),
        ("bestiary", '["Laser Rifle"]', '["Musket"]', "Methusalem.gear.name: “Musket” is not in the rulebook"),
        ("conditions", '"actions"', '"Dance"', "Gassed.bars: “Dance” is not in the rulebook"),
        ("collective", '"Shoot"', '"Fire"', "programs.defense: “Fire” is not in the rulebook"),
        ("special", "target_bonus", "target_bonsu", "target_bonus: this key is missing"),
        ("special", "clean_area", 'juggle_range = "Far"\nclean_area', "juggle_range: this should be a whole number or"),
        ("collective", "lowest = 0", "lowest = 5", "online: one band must start at 0"),
        ("conflict", '"network"', '"module"', "damage_roll.robot: every attribute needs a face"),
        ("conflict", '"network"', '"netwrok"', "damage_roll.robot.4: "),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_key(data, file, old, new, report):
    edit(data / f"{file}.toml", old, new)
    with pytest.raises(Refusal, match="^" + re.escape(f"{file}.toml: {report}")):
        load(data)


def test_a_file_that_is_not_toml_is_reported_with_its_line(data):
    (data / "sheet.toml").write_text("pushes = 1\nenergy_cap =\n")
    with pytest.raises(Refusal, match=r"^sheet\.toml: .*line 2"):
        load(data)


def test_a_missing_file_is_named(data):
    (data / "items.toml").unlink()
    with pytest.raises(Refusal, match=r"^items\.toml: "):
        load(data)
