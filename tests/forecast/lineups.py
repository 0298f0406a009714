"""The encounters that the forecast's tests play."""

import random

from mechatron.campaign.demo import demo_robots
from mechatron.forecast import Encounter, Member, Side, Tactics, Terms
from mechatron.play import Scene
from mechatron.robot import Robot
from mechatron.rulebook import Range, book
from mechatron.rulebook.house import files
from mechatron.rulebook.house.overlay import adopted
from mechatron.rulebook.house.rules import Correction, HouseRules
from tests.table import chassis_builds, collective

NPCS = [
    *("Guard Robot", "Interrogation Robot", "Sentinel", "Digamax Hoverdrone", "Arachnia", "Rhinoceros", "Methusalem"),
    *("Razorback", "Devourer", "Beast Mutant", "Scrap Companion", "Hover Drone", "Mining Robot"),
]
MODULES = ["Reactive Armor", "Chainsaw", "EMP Protection", "Jetpack", "Holoflage"]
FUNCTIONS = ["Overdrive", "Power Saver", "Robot Anatomy", "Dummy Module", "Rubberized", "Chopping Tool", "SWAT Tactics"]
GEAR = [
    *("Laser Rifle", "Maser Pistol", "Stun Gun", "Scrap Pistol", "Scrap Derringer", "Bow", "Home-Made Rifle"),
    *("Battle Saw", "Vibro Knife", "Scrap Spear", "Machete", "Scrap Laser", "E-Pack", "E-Pack", "Scrap Armor"),
    {"name": "Plasma Rifle", "power": "own power", "place": "mounted"},
]
# Each differs from the book, so an engine that had the book's figure built in would stray.
HOUSE_FIGURES = {
    ("conflict", "damage_stunt"): 2,
    ("conflict", "blocked_per_success"): 2,
    ("conflict", "armor_wear_per_bane"): 2,
    ("conflict", "maneuvers"): 3,
    ("conflict", "long_step_maneuvers"): 1,
    ("conflict", "aim_bonus"): 3,
    ("conflict", "range_modification", "short"): -4,
    ("conflict", "damage_roll", "robot"): ("module", "servos", "stability", "processor", "network", "module or weapon"),
    ("pushing", "energy_per_bane"): 2,
    ("pushing", "damage_per_bane"): 2,
    ("pushing", "wear_per_bane"): 2,
    ("energy", "dice_per_ep"): 2,
    ("energy", "shot"): 2,
    ("energy", "glitch_multiplier"): 3,
    ("energy", "surge_multiplier"): 3,
    ("rolls", "repair_energy"): 2,
}


def house(figures, homebrew=""):
    """A rulebook with these figures, by their keys, and these homebrew tables."""
    brewed = files.loads(f"format = 1\n{homebrew}") if homebrew else HouseRules()
    return adopted(brewed.but(figures=tuple(Correction(keys=keys, value=value) for keys, value in figures.items())))


def side(*who, **fields):
    """Of sheets, robots and text such as `2 Guard Robot`. A field that is a tactic goes to its tactics."""
    tactics = Tactics(**{name: fields.pop(name) for name in list(fields) if name in Tactics.model_fields})
    members = []
    for each in who:
        members += Side.parse(each).members if isinstance(each, str) else [Member(who=getattr(each, "unit", each))]
    return Side(members=tuple(members), tactics=tactics, **fields)


def versus(one, other, at=Range.SHORT, *, rules=None, dark=False, surprise=None, **terms):
    scene = Scene({}, rules=rules or book())
    sides = tuple(each if isinstance(each, Side) else side(each) for each in (one, other))
    return Encounter(sides, at, surprise, Terms(**terms), scene.but(scene.setting.but(dark=dark)))


def demo():
    return versus(side(*demo_robots().values()), "2 Guard Robot, Razorback")


def any_plain(seed, rules=None):
    """A small encounter made at random, of what the fast engine models."""
    chance = random.Random(seed)

    def member(number):
        if chance.random() < 0.4:
            return Member(who=chance.choice(NPCS), count=chance.randint(1, 2))
        parts = chance.choice([parts for parts in chassis_builds() if sum(p.attributes["stability"] for p in parts)])
        gear = chance.sample(GEAR, chance.randint(0, 4))
        return Member(
            who=Robot(
                name=f"Robot {number}",
                model="Battle Robot",
                chassis={part.location.value: part.name for part in parts},
                programs={"Shoot": chance.randint(0, 3), "Assault": chance.randint(0, 3)},
                modules=chance.sample(MODULES, chance.randint(0, 3)),
                functions=chance.sample(FUNCTIONS, chance.randint(0, 2)),
                gear=gear,
                energy=chance.randint(1, 10),
                online=chance.random() < 0.5,
            )
        )

    def any_side():
        tactics = Tactics(
            target=chance.choice(["weakest", "weakest", "strongest", "nearest", "random"]),
            closes_in=chance.random() < 0.9,
            aims=chance.random() < 0.3,
            push=chance.choice(["unless fatal", "unless fatal", "always", "never"]),
            pay=chance.choice(["energy", "energy", "damage"]),
            reserve=chance.choice([0, 1, 1, 3]),
            modules=chance.choice(["sparingly"] * 5 + ["never"]),
            defends=chance.choice(["sparingly", "sparingly", "always", "never"]),
            stake=chance.choice([1, 1, 3]),
            out_if_disarmed=chance.random() < 0.8,
        )
        members = tuple(member(number) for number in range(chance.randint(1, 2)))
        return Side(members=members, tactics=tactics, cover=chance.choice([None, None, "Furniture", "Wall"]))

    scene = Scene({}, collective(defense=chance.choice([5, 50, 95])), rules=rules or book())
    return Encounter((any_side(), any_side()), chance.choice(list(Range)), None, Terms(turns=12), scene)
