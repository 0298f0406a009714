"""Using skills: a Master's own, a drone's program, repair and gathering."""

from math import ceil

from mechatron.companions.mechanoids import traits
from mechatron.companions.mechanoids.encounter import Encounter
from mechatron.companions.mechanoids.machines import ATTRIBUTES
from mechatron.companions.mechanoids.rules import RULES, SKILLS
from mechatron.companions.mechanoids.traits import CORE, Trait
from mechatron.dice import Note, Procedure
from mechatron.dice.notes import counted
from mechatron.refusal import Refusal
from mechatron.rulebook.names import find

WORK = RULES.work


def attempt(encounter: Encounter, master: int, trait: str) -> Procedure[Encounter]:
    """Have a Master roll a trait as an action, and each synchronous drone that joins in roll it too."""
    trait = find(trait, [*ATTRIBUTES, *SKILLS], "trait")
    after, dice = encounter.acting(master, trait), encounter.trait(master, trait)
    yield from traits.check(encounter.master(master).name, trait, dice)
    for drone in encounter.joining(master):
        yield from traits.check(drone.name, trait, Trait(dice.die, dice.modifier, wild=False))
    return after


def program_dice(encounter: Encounter, drone: int) -> Trait:
    """Return what a drone rolls for its program, which has no wild die."""
    return Trait(encounter.program(encounter.drone(drone)), wild=False)


def run_program(encounter: Encounter, drone: int) -> Procedure[Encounter]:
    """Have an autonomous drone roll its program, which takes its turn."""
    acting = encounter.drone(drone)
    if not acting.running or acting.mode == "synchronous":
        raise Refusal(f"{acting.name} acts alone only while it is autonomous.")
    if not acting.program or not encounter.program(acting):
        raise Refusal(f"{acting.name} can do nothing alone without a program.")
    if acting.shaken or acting.turn_spent:
        raise Refusal(f"{acting.name} {'is Shaken' if acting.shaken else 'has had its turn. End the round'}.")
    if acting.mode and not encounter.in_range(acting):
        if acting.age > RULES.drones.free_rounds:
            raise Refusal(f"{acting.name} can only make its way back into control range.")
        yield Note("Control range", f"{acting.name} only carries on with what it was doing, as it heads back.")
    yield from traits.check(acting.name, acting.program, program_dice(encounter, drone))
    return encounter.with_drone(drone, turn_spent=True)


def repair_dice(encounter: Encounter, master: int, patient: int, in_combat: bool) -> Trait:
    """Return what a Master rolls to repair a patient, with the penalties for wounds and for combat."""
    dice = (
        encounter.trait(master, "Repair") + WORK.combat_repair if in_combat else encounter.unhurried(master, "Repair")
    )
    return dice + encounter.master(patient).wounds * CORE.wound


def repair(encounter: Encounter, master: int, patient: int, in_combat: bool) -> Procedure[Encounter]:
    """Have a Master repair a patient's wounds: as an action in combat, or else in ten minutes."""
    mender, hurt = encounter.master(master), encounter.master(patient)
    if not hurt.wounds:
        raise Refusal(f"{hurt.name} has no wounds.")
    if in_combat:
        after = encounter.acting(master, "Repair", WORK.repair_power)
    else:
        idle = encounter.with_master(master, done=(), turn_spent=False)
        after = encounter.with_master(
            master, power=idle.acting(master, "Repair", WORK.repair_power).master(master).power
        )
    level = yield from traits.check(mender.name, "Repair", repair_dice(encounter, master, patient, in_combat))
    healed = min(level, CORE.most_healed, hurt.wounds)
    yield Note("Repair", f"{hurt.name} is rid of {counted(healed, 'wound')}, for {WORK.repair_power} power.")
    return after.with_master(patient, wounds=hurt.wounds - healed)


def gathering_dice(encounter: Encounter, master: int, skill: str, in_mode: bool) -> Trait:
    """Return what a Master rolls for a gathering skill, with the bonus for being in the mode for it."""
    return encounter.unhurried(master, skill) + (WORK.mode_bonus if in_mode else 0)


def gather(encounter: Encounter, master: int, skill: str, in_mode: bool = False) -> Procedure[Encounter]:
    """Have a Master roll a gathering skill. The referee says what turns up, so the encounter is unchanged."""
    skill, worker = find(skill, WORK.gathering, "gathering skill"), encounter.master(master)
    if worker.shut_down:
        raise Refusal(f"{worker.name} has shut down.")
    level = yield from traits.check(worker.name, skill, gathering_dice(encounter, master, skill, in_mode))
    yield Note(skill, "The referee says what turns up." if level else "Nothing useful turns up.")
    return encounter


def days_to_open_a_mine(mechs: int, mech_days: int = WORK.mine_days) -> int:
    """Return the days that this many mechs take to open a mine."""
    return ceil(mech_days / mechs)
