"""NPCs who last: made from what is written of them, found again when they are away, and met by the players."""

from collections.abc import Iterable
from dataclasses import replace

from mechatron.adventure import Person
from mechatron.dice import Procedure
from mechatron.play import cast
from mechatron.play.scene import Scene
from mechatron.play.stage import Stage
from mechatron.robot import Item, Npc, Sheet
from mechatron.rulebook import Rulebook
from mechatron.rulebook.entries import StatBlock
from mechatron.rulebook.names import find, fold


def block_of(name: str, person: Person, rules: Rulebook) -> StatBlock:
    """Return the stat block that a person is `like`, or else the one of its name, or else a blank one."""
    if person.like:
        return rules.stat_blocks[find(person.like, rules.stat_blocks, "stat block")]
    return next((block for block in rules.stat_blocks.values() if fold(block.name) == fold(name)), rules.blank_block)


def made(stage: Stage, name: str, person: Person) -> Procedure[Npc]:
    """Return a new NPC from what is written of it. It is not yet anywhere."""
    npc = yield from cast.fresh(stage, block_of(name, person, stage.rules))
    return dressed(Sheet(npc.but(name=name, named=True, role=name), stage.rules), person)


def dressed(sheet: Sheet, person: Person) -> Npc:
    """Return an NPC with a person's figures, lists and notes. It keeps its wounds, and the wear of what it keeps."""
    assert sheet.npc
    npc, built_in = sheet.npc, sheet.block.weapons if sheet.block else {}
    if person.gear is not None:
        npc = npc.but(gear=_kept(npc.gear, [*built_in, *(name for name in person.gear if name not in built_in)]))
    modules = npc.modules if person.modules is None else person.modules
    return npc.but(
        own=person.figures,
        functions=npc.functions if person.functions is None else person.functions,
        modules=modules,
        broken_modules=tuple(name for name in npc.broken_modules if name in modules),
        notes=person.notes,
        tags=person.tags,
        picture=person.picture,
        friendly=person.friendly,
    )


def described(sheet: Sheet) -> Person:
    """Return what would be written of a unit: an NPC as it is now, or one that is like a player's robot."""
    unit, built_in = sheet.unit, sheet.block.weapons if sheet.block else {}
    gear = tuple(item.name for item in unit.gear if item.name not in built_in and item.place != "stashed")
    person = Person(functions=unit.functions, modules=unit.modules, gear=gear)
    if npc := sheet.npc:
        written = {key: getattr(npc, key) for key in ("notes", "tags", "picture", "friendly")}
        return person.but(like=npc.stat_block, **dict(npc.own or ()), **written)
    return person.but(
        hierarchy=sheet.model.hierarchy if sheet.model else None,
        attributes=sheet.full_attributes,
        armor=sum(part.armor for part in sheet.parts.values()),
        programs={name: level for name, level in sheet.levels.items() if level},
    )


def called(name: str, npcs: Iterable[tuple[str, Npc]]) -> str | None:
    """Return the id of the NPC that an adventure means by a name, even if the GM has since given it another."""
    return next((id for id, npc in npcs if fold(name) in (fold(npc.role), fold(npc.name)) and not npc.owner), None)


def introduced(scene: Scene) -> Scene:
    """Return the scene with each named NPC that the players can see among those whom they have met."""
    met, npcs = dict(scene.plot.met), dict(scene.npcs)
    for id in sorted(id for id, npc in npcs.items() if npc.named and not npc.hidden):
        npcs[id] = npcs[id].but(met=(known_as := npcs[id].met or f"met-{len(met) + 1}"))
        met[known_as] = npcs[id].name
    return replace(scene, npcs=npcs, plot=scene.plot.but(met=met))


def _kept(gear: Iterable[Item], names: Iterable[str]) -> tuple[Item, ...]:
    owned, kept = list(gear), []
    for name in names:
        same = next((index for index, old in enumerate(owned) if old.name == name), None)
        kept.append(Item(name=name) if same is None else owned.pop(same))
    return tuple(kept)
