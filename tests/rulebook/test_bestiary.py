from collections import Counter

import pytest

from mechatron.rulebook import Attribute, Location, Standing, book
from mechatron.rulebook.effects import Grants
from mechatron.rulebook.names import fold
from mechatron.rulebook.terms import Nature, Range, Trait


def block(name):
    return book().stat_blocks[name]


def those(test):
    return {name for name, entry in book().stat_blocks.items() if test(entry)}


def test_the_bestiary_has_each_of_the_books_sections():
    assert Counter(entry.group for entry in book().bestiary.values()) == {
        "Consumer robots": 5,
        "Production models": 6,
        "Law enforcement": 5,
        "Military units": 9,
        "Monsters": 8,
        "Mutants": 2,
        "Companions": 2,
    }


def test_the_npcs_cover_each_part_of_the_campaign():
    assert Counter(entry.group for entry in book().npcs.values()) == {
        "Error Eliminators": 3,
        "Dockyard Divergence": 5,
        "Humanity Debunked": 5,
        "Electronic Euphoria": 10,
        "More Human Than Human": 5,
        "Gathering of Wills": 6,
        "The Rebel Construct": 6,
        "Return of Humanity": 9,
        "Attack on Mechatron-7": 2,
    }


def test_no_two_names_read_alike():
    names = Counter(map(fold, [*book().bestiary, *book().npcs]))
    assert [name for name, count in names.items() if count > 1] == []


def test_parts_add_up_but_for_the_books_own_slips():
    slips = set()
    for name in those(lambda entry: entry.parts):
        entry = block(name)
        assert entry.parts.keys() == set(Location), name
        assert sum(part.armor for part in entry.parts.values()) == entry.armor, name
        for attribute in Attribute:
            if sum(part.attributes.get(attribute, 0) for part in entry.parts.values()) != entry.attributes[attribute]:
                slips.add((name, attribute))
    assert slips == {
        ("Home-Antoine", Attribute.STABILITY),
        ("Home-Antoine", Attribute.PROCESSOR),
        ("Toy Robot", Attribute.SERVOS),
        ("Toy Robot", Attribute.STABILITY),
        ("Methusalem", Attribute.STABILITY),
    }


def test_whatever_has_parts_can_be_salvaged_except_the_sentinel():
    assert those(lambda entry: bool(entry.parts) != entry.salvageable) == {"Sentinel"}


@pytest.mark.parametrize(
    ("name", "attributes", "armor", "program", "level"),
    [
        ("Toy Robot", (2, 3, 2, 3), 1, "Manipulate", 1),
        ("Child Robot", (1, 2, 3, 4), 0, "Manipulate", 2),
        ("Butler Model", (2, 2, 2, 4), 3, "Scan", 3),
        ("Lab Robot", (3, 3, 6, 1), 3, "Infiltrate", 1),
        ("Service Model", (2, 2, 1, 4), 3, "Repair", 5),
        ("Lumadrone", (1, 1), 1, "Move", 4),
        ("Mine Sweeper", (1, 1), 4, "Scan", 5),
        ("Artillery Drone", (12, 3), 12, "Force", 5),
        ("Annihilator", (24, 8, 4, 4), 24, "Shoot", 5),
        ("Razorback", (10, 6), 8, "Fight", 4),
        ("Rotfish", (10, 5), 5, "Move", 4),
        ("Koloff GTK", (5, 4, 2, 2), 7, "Protect", 4),
        ("Minerva LKU-080", (1, 2, 3, 6), 3, "Coordinate", 4),
        ("Nitty YIZ", (4, 4, 2, 1), 6, "Infiltrate", 5),
        ("Gigantor FLX-942", (8, 4, 2, 1), 8, "Assault", 5),
        ("Ananda AND-112", (2, 1, 5, 6), 4, "Coordinate", 4),
        ("Luber", (4, 2, 2, 2), 3, "Assault", 2),
        ("Asimov", (4, 4, 2, 2), 4, "Assault", 2),
        ("Humanoid", (4, 4, 3, 2), 4, "Shoot", 2),
        ("Molina’s Monster", (8, 5), 5, "Shoot", 3),
    ],
)
def test_a_block_that_runs_across_columns_has_its_own_figures(name, attributes, armor, program, level):
    entry = block(name)
    assert tuple(entry.attributes[word] for word in entry.words.values()) == attributes
    assert (entry.armor, entry.programs[program]) == (armor, level)


def test_the_artillery_drones_two_guns_are_not_mixed_up():
    guns = block("Artillery Drone").weapons
    figures = {name: (gun.bonus, gun.damage, gun.blast_power, gun.pierces) for name, gun in guns.items()}
    assert figures == {"Grenade Launcher": (2, 2, 9, 0), "Gauss Cannon": (2, 4, 0, 3)}
    assert (guns["Gauss Cannon"].range, guns["Gauss Cannon"].standing_of("range")) == (Range.LONG, Standing.PRINTED)
    assert guns["Grenade Launcher"].standing_of("range") is Standing.ASSUMED


def test_attributes_that_the_text_has_lost_are_marked_as_guesses():
    guessed = those(lambda entry: entry.standing_of("attributes") is Standing.ASSUMED)
    assert guessed == {"Colette GOR-572", "Wolter BRB-791", "Sirva FLK-321", "Palace Guard"}


@pytest.mark.parametrize(
    ("name", "original"),
    [
        ("Omnicron Guard", "Guard Robot"),
        ("Poseidon Guard", "Guard Robot"),
        ("Terrorwatt Guard", "Guard Robot"),
        ("Ark Guard", "Typical Mutant"),
    ],
)
def test_an_npc_that_borrows_a_block_keeps_to_it(name, original):
    own = {"name", "about", "group", "gear", "weapons", "also"}
    assert block(name).model_dump(exclude=own) == block(original).model_dump(exclude=own)
    assert set(block(name).gear) >= set(block(original).gear)


def test_every_robot_has_a_hierarchy_and_no_living_creature_does():
    assert those(lambda entry: entry.hierarchy is not None) == those(lambda entry: entry.nature is Nature.ROBOT)


def test_scrap_robots_and_discarded_machines_have_hierarchy_zero():
    scrap, discarded = {"Scrap Companion", "Luber", "Reza", "Asimov"}, {"DUPLO", "Rust Bucket", "Humanoid"}
    known = those(lambda entry: entry.hierarchy == 0 and entry.standing_of("hierarchy") is not Standing.ASSUMED)
    assert known == scrap | discarded


@pytest.mark.parametrize(
    ("name", "like"),
    [
        ("Guard Robot", "Robot Constable"),
        ("Palace Guard", "Robot Constable"),
        ("Sentinel", "Karelin VPV"),
        ("Service Model", "Cutie"),
        ("Child Robot", "Companion Robot"),
        ("Mining Robot", "Industrial Robot"),
        ("Interrogation Robot", "Security Robot"),
        ("Class III Avenger", "Battle Robot"),
        ("Class IV Avenger", "Battle Robot"),
    ],
)
def test_hierarchy_follows_from_a_like_unit_or_the_model(name, like):
    source = (book().stat_blocks | book().models)[like]
    assert (block(name).hierarchy, block(name).standing_of("hierarchy")) == (source.hierarchy, Standing.DERIVED)
    assert source.standing_of("hierarchy") is Standing.PRINTED


def test_every_monster_has_a_weapon_of_its_own():
    assert those(lambda entry: entry.nature is Nature.MONSTER and not entry.weapons) == set()


def test_there_are_four_swarms():
    swarm = Grants(kind="grants", trait=Trait.SWARM)
    assert those(lambda entry: swarm in entry.effects) == {"Drone Tornado", "Trash Bugs", "Worm Swarm", "Zone Rats"}


def test_duplo_has_every_module_and_general_function():
    duplo = block("DUPLO")
    assert set(duplo.modules) == book().modules.keys()
    assert set(duplo.functions) == {function.name for function in book().functions.values() if function.general}
