"""The Mechanoids widget."""

from typing import Annotated

import traitlets

from mechatron import Refusal, limits
from mechatron.companions.mechanoids import RULES, Encounter, Trait, actions, building, rounds, sequestration, traits
from mechatron.companions.mechanoids.machines import Skill
from mechatron.companions.mechanoids.rules import DICE, SKILLS
from mechatron.companions.typed import Count, Modifier, between
from mechatron.dice import Procedure
from workbook.charts import companions as charts
from workbook.charts.plot import Finding
from workbook.widgets.companions.game import Asked, OtherGame
from workbook.widgets.companions.moves import Moves

Sides = Annotated[int, between(0, DICE[-1])]


class Question(Asked):
    master: Count = 0
    skill: Skill = "Shooting"
    patient: Count = 0
    in_mode: bool = False
    mechs: Annotated[int, between(1, limits.FIGURE)] = 1
    hours: Count = 1
    target: str = ""  # such as `drone 2` or `master 1`
    distance: Count = 5
    die: Sides = 8
    modifier: Modifier = 0
    wild: bool = True
    number: Annotated[int, between(1, limits.MODIFIER)] = RULES.core.target
    their_die: Sides = 6
    their_modifier: Modifier = 0
    their_wild: bool = True

    @property
    def ours(self) -> Trait:
        return Trait(self.die, self.modifier, self.wild)

    @property
    def theirs(self) -> Trait:
        return Trait(self.their_die, self.their_modifier, self.their_wild)


def trait_roll(encounter: Encounter, asked: Question) -> Procedure[Encounter]:
    yield from traits.check("The actor", "Trait", asked.ours, asked.number)
    return encounter


def opposed_roll(encounter: Encounter, asked: Question) -> Procedure[Encounter]:
    yield from traits.opposed("The actor", asked.ours, "The defender", asked.theirs, "Opposed roll")
    return encounter


def targets(encounter: Encounter, master: int) -> dict[str, str]:
    drones = {f"drone {n}": d.name for n, d in enumerate(encounter.drones) if d.running and d.controller != master}
    return drones | {f"master {n}": m.name for n, m in enumerate(encounter.masters) if n != master and not m.shut_down}


def prospects(encounter: Encounter, asked: Question) -> dict[str, float] | str:
    """Return the odds of the sequestration that is asked about, or why there can be none."""
    kind, _, place = asked.target.partition(" ")
    try:
        if kind == "drone":
            return sequestration.drone_odds(encounter, asked.master, int(place), asked.distance)
        if kind == "master":
            return sequestration.master_odds(encounter, asked.master, int(place))
    except Refusal as refusal:
        return str(refusal)
    return "There is nothing to attack. Add a Master or a Robbie under Build."


class Mechanoids(OtherGame):
    """Builds Masters and their drones, tracks rounds and power, and sequesters."""

    value = traitlets.Instance(Encounter)
    key, rules, question = "mechanoids", RULES, Question
    views = {"build": "Build", "drones": "Rounds", "sequester": "Sequester", "dice": "Dice"}
    moves = Moves(
        {
            building.remove_master: "Remove a Master",
            rounds.activate: "Activation",
            rounds.deactivate: "Deactivation",
            rounds.end_round: "End of the round",
            rounds.rest: "End of the encounter",
            rounds.restart: "Restart",
            actions.attempt: "Skill roll",
            actions.run_program: "A drone acts",
            actions.repair: "Repair",
            actions.gather: "Gathering",
            sequestration.against_drone: "Sequester a drone",
            sequestration.against_master: "Sequester a Master",
            sequestration.recover: "Recovery",
            sequestration.recover_drone: "Recovery",
            trait_roll: "Trait roll",
            opposed_roll: "Opposed roll",
        }
    )
    names = {
        "DICE": DICE,
        "SIZES": {die: f"d{die}" for die in DICE},
        "SKILLS": SKILLS,
        "Dice": Trait,
        "actions": actions,
        "building": building,
        "rounds": rounds,
        "sequestration": sequestration,
        "traits": traits,
        "targets": targets,
        "prospects": prospects,
    }

    def settled(self, state: Encounter, asked: Question) -> Question:
        last = len(state.masters) - 1
        asked = asked.but(master=min(asked.master, last), patient=min(asked.patient, last))
        offered = targets(state, asked.master)
        return asked if asked.target in offered else asked.but(target=next(iter(offered), ""))

    def find(self, state: Encounter, asked: Question) -> list[Finding]:
        if asked.view == "drones":
            return [charts.activation_odds.finding(state, asked.master)]
        if asked.view == "sequester" and isinstance(odds := prospects(state, asked), dict):
            return [charts.sequestration_odds.finding(odds)]
        if asked.view == "dice":
            return [
                charts.trait_odds.finding(asked.ours, asked.number),
                charts.opposed_odds.finding(asked.ours, asked.theirs),
            ]
        return []
