"""What a weapon runs on: an E-pack, the robot's own power, an Energy Bank, a crank, or bullets."""

from mechatron.dice import Kind, Note, Procedure, Roll
from mechatron.play import gate, rolls
from mechatron.play.gear import pincers
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import Refusal
from mechatron.robot import Sheet, Tool
from mechatron.robot.gear import Belonging
from mechatron.robot.unit import E_PACK
from mechatron.rulebook.uses import Stores

RULE = "Reloading"


def bank(sheet: Sheet) -> Belonging | None:
    """Return the fullest Energy Bank that a unit has at hand, or None."""
    banks = (t for t in sheet.belongings.values() if t.usable and any(isinstance(u, Stores) for u in t.entry.uses))
    return max(banks, key=lambda thing: thing.item.uses or 0, default=None)


def spare_packs(sheet: Sheet) -> list[Belonging]:
    """Return the charged E-packs that a unit has at hand."""
    return [
        thing
        for thing in sheet.belongings.values()
        if thing.usable and thing.item.name == E_PACK and not thing.item.fired
    ]


def lacks(sheet: Sheet, tool: Tool) -> str:
    """Return what keeps a weapon from firing, such as "has to be reloaded", or "" if nothing does."""
    if tool.slot is None or not (weapon := tool.weapon):
        return ""
    item, shot = sheet.unit.gear[tool.slot], sheet.rules.energy.shot
    if weapon.energy:
        match item.power:
            case "E-pack":
                return "has drained its E-pack" if item.fired else ""
            case "crank":
                return "has to be cranked" if item.fired else ""
            case "own power":
                return "has no EP to draw on" if sheet.energy < shot else ""
        stored = (thing.item.uses or 0) if (thing := bank(sheet)) else 0
        return "has no charged Energy Bank" if stored < shot else ""
    if weapon.ammunition and item.uses == 0:
        return f"has no {weapon.ammunition} left"
    return "has to be reloaded" if weapon.shots and item.fired >= weapon.shots else ""


def fire(actor: Actor, tool: Tool, first: Roll) -> Procedure[None]:
    """Pay for a shot. If its first roll drains the E-pack, the attack comes to nothing."""
    yield from spend_shot(actor, tool)
    if tool.slot is None or not (tool.weapon and tool.weapon.energy):
        return
    if actor.sheet.unit.gear[tool.slot].power == "E-pack" and 0 < first.count(Kind.GEAR) == first.banes(Kind.GEAR):
        actor.change_item(tool.slot, fired=1)
        yield Note.of(RULE, "e-pack-drained", who=actor, item=tool.label)
        raise Foiled


def spend_shot(actor: Actor, tool: Tool) -> Procedure[None]:
    """Use up what one shot takes: a bullet, EP from the unit or its Energy Bank, or a turn of the crank."""
    if tool.slot is None or not (weapon := tool.weapon):
        return
    item, shot = actor.sheet.unit.gear[tool.slot], actor.rules.energy.shot
    if not weapon.energy:
        yield from spend_round(actor, tool)
        if weapon.shots:
            actor.change_item(tool.slot, fired=item.fired + 1)
    elif item.power == "own power":
        shot = actor.sheet.energy_cost(shot)
        actor.charge(-shot)
        kind = "draws-on-pool" if actor.sheet.npc else "draws-own-power"  # even a player’s drone draws on the GM’s pool
        yield Note.of(RULE, kind, who=actor, item=tool.label, energy=shot, left=actor.sheet.energy)
    elif item.power == "Energy Bank" and (thing := bank(actor.sheet)):
        actor.change_item(thing.slot, uses=max(0, (thing.item.uses or 0) - shot))
        yield Note.of(RULE, "draws-on-bank", who=actor, item=tool.label, energy=shot, bank=thing.label)
    elif item.power == "crank":
        actor.change_item(tool.slot, fired=1)


def spend_round(actor: Actor, tool: Tool) -> Procedure[None]:
    """Take one round from a weapon's ammunition, if it uses any."""
    if tool.slot is not None and tool.weapon and tool.weapon.ammunition:
        left = yield from pincers.count_uses(actor, tool.slot)
        if left:
            actor.change_item(tool.slot, uses=left - 1)
            yield Note.of(
                RULE,
                "rounds-left",
                who=actor,
                ammunition=tool.weapon.ammunition.title(),
                item=tool.label,
                left=left - 1,
            )


def unloaded(sheet: Sheet) -> list[Belonging]:
    """Return a unit's weapons at hand that have been fired or drained, and so can be reloaded or cranked."""
    fired = (thing for thing in sheet.belongings.values() if thing.at_hand and thing.as_weapon and thing.item.fired)
    return [thing for thing in fired if thing.item.power != "own power"]


def reload(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Reload a weapon, which takes a maneuver for a bullet or a spare E-pack, and an action for a crank."""
    weapon = thing.as_weapon and thing.as_weapon.weapon
    assert weapon
    gate.check_hands_free(actor)
    if weapon.energy and thing.item.power == "crank":
        yield from rolls.act(actor)
    else:
        if weapon.energy:
            if not (spares := spare_packs(actor.sheet)):
                raise Refusal(f"{actor} has no charged E-Pack to spare.")
            actor.change_item(spares[0].slot, fired=1)  # the drained one takes its place
        elif thing.item.uses == 0:
            raise Refusal(f"{actor} has no {weapon.ammunition} for the {thing.label}.")
        gate.spend_maneuvers(actor, "Reloading")
    actor.change_item(thing.slot, fired=0)
    yield Note.of(RULE, "reloaded", who=actor, item=thing.label)


def plug_into_bank(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Spend a maneuver to connect a weapon to an Energy Bank or, if it is connected, to put it back on its E-pack."""
    gate.spend_maneuvers(actor, "Changing the cable")
    power = "E-pack" if thing.item.power == "Energy Bank" else "Energy Bank"
    actor.change_item(thing.slot, power=power)
    yield Note.of(RULE, "plugged", who=actor, item=thing.label, power=power)
