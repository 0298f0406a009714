"""What a changed sheet or scene keeps of its figures is what it would work out afresh."""

from dataclasses import replace
from functools import cached_property

import pytest

from mechatron import robot
from mechatron.dice import RandomDice, run
from mechatron.play import Conflict, Scene, Stage, cast
from mechatron.play.scene import Combatant
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Item, Robot, Sheet
from mechatron.robot.unit import OwnFigures, Status
from mechatron.rulebook import Attribute, book
from mechatron.rulebook.book import DATA

FIGURES = [name for name, found in vars(Sheet).items() if isinstance(found, cached_property)]
RANI = robot.load(DATA / "demo" / "rani.json")


def figures(sheet):
    programs = {program: (sheet.knows(program), sheet.can_use(program)) for program in sheet.rules.programs}
    return {"programs": programs} | {name: getattr(sheet, name) for name in FIGURES}


def changes(sheet):
    """Yield changes to one field at a time, with every module, function, item and condition of the book among them."""
    rules, unit = sheet.rules, sheet.unit
    yield {"damage": {Attribute.STABILITY: 9}}
    yield {"conditions": (Condition(name=Status.BACKED_UP, attribute=Attribute.STABILITY),)}
    yield from ({"conditions": (Condition(name=name),)} for name in rules.conditions)
    yield {"conditions": ()}
    yield from ({"gear": (Item(name=name),)} for name in rules.gear)
    yield {"modules": tuple(sheet.module_catalogue)}
    yield {"conditions": tuple(Condition(name=Status.SHUT_OFF, detail=name) for name in sheet.module_catalogue)}
    yield {"conditions": ()}
    yield {"broken_modules": tuple(sheet.module_catalogue)}
    yield {"functions": tuple(rules.functions)}
    yield from ({"armor_lost": 2}, {"name": "Other"}, {"damage": {}})
    if isinstance(unit, Robot):
        yield from ({"energy": 0}, {"programs": {"Protect": 1}}, {"chassis": unit.chassis.but(head=None)})
    else:
        yield from ({"dents": 1}, {"withered": {Attribute.SERVOS: 1}}, {"hidden": True}, {"friendly": True})
        yield from ({"own": OwnFigures(armor=9)}, {"stat_block": "Zone Rats"})
    yield {"damage": dict.fromkeys(Attribute, 20)}


def with_npc(name):
    stage = Stage(Scene({"rani": RANI}))
    id = run(cast.spawn(stage, book().stat_blocks[name], friendly=False, hidden=False), RandomDice(0)).id
    return stage.scene, id


@pytest.mark.parametrize("name", ["Rani", "Guard Robot", "Beast Mutant"])
def test_a_changed_sheet_has_the_figures_of_a_fresh_one(name):
    sheet = Sheet(RANI) if name == "Rani" else Scene.sheet(*with_npc(name))
    figures(sheet)
    for change in changes(sheet):
        sheet = sheet.but(**change)
        assert figures(sheet) == figures(replace(sheet)), change
        spent = sheet.charged(-1 if sheet.energy else 1)
        assert figures(spent) == figures(replace(spent)), change


def test_a_changed_scene_reads_as_a_fresh_one():
    scene, guard = with_npc("Guard Robot")
    other_rules = scene.rules.but(sheet=scene.rules.sheet.but(pincers=5))
    order = Combatant(id=guard, initiative=2), Combatant(id="rani", initiative=1)

    def read(scene):
        return [(sheet, figures(sheet)) for sheet in scene.cast], scene.conditions, scene.combatants

    for part in (
        lambda scene: replace(scene.sheet("rani"), id="twin"),  # which raises the GM's pool, as the next one lowers it
        lambda scene: scene.collective.but(levels=dict.fromkeys(scene.collective.levels, 0)),
        lambda scene: scene.sheet(guard).charged(-1),
        lambda scene: scene.setting.but(pool=7),
        lambda scene: Conflict(order=order, queue=(guard, "rani")),
        lambda scene: scene.sheet(guard).but(conditions=(Condition(name=Status.PRONE),)),
        lambda scene: scene.fight.with_combatant(guard, acted=True),
        lambda scene: replace(scene.sheet("rani"), rules=other_rules),
        lambda scene: replace(scene.sheet("rani"), stand_in=scene.rules.blank_block),
    ):
        before, earlier = scene, read(scene)
        scene = scene.but(part(scene))
        assert read(scene) == read(replace(scene))
        assert read(before) == earlier


def test_a_scene_does_not_know_the_units_of_a_later_one():
    scene = Scene({"rani": RANI})
    scene.but(replace(scene.sheet("rani"), id="twin")).sheet("twin")
    with pytest.raises(Refusal):
        scene.sheet("twin")


def test_only_what_has_changed_is_worked_out_again():
    scene, guard = with_npc("Guard Robot")
    rani, weapons = scene.sheet("rani"), scene.sheet(guard).weapons
    later = scene.but(scene.sheet(guard).damaged(Attribute.SERVOS, 1).charged(-1))
    assert later.sheet("rani") is rani
    assert later.sheet(guard).weapons is weapons
