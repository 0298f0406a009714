"""The EXP Offensive Systems widget."""

import traitlets

from mechatron.companions.exp import RULES, Robot, Target, attacks, generation, odds
from mechatron.companions.exp.robot import TableName
from mechatron.companions.typed import Count
from workbook.charts import companions as charts
from workbook.charts.plot import Finding
from workbook.widgets.companions.game import Asked, OtherGame
from workbook.widgets.companions.moves import Moves


class Question(Asked):
    table: TableName = "Three"
    system: Count = 0
    target: Target = Target()


class ExpOffensiveSystems(OtherGame):
    """Rolls a robot's attacks through four tables, and then their effects and saves."""

    value = traitlets.Instance(Robot)
    key, rules, question = "exp", RULES, Question
    views = {"generate": "Generate", "attack": "Attack", "tables": "Tables"}
    moves = Moves(
        {
            generation.roll_attributes: "Attributes",
            generation.generate: "Offensive systems",
            generation.disarm: "Clear its systems",
            attacks.use: "Attack",
        }
    )
    names = {"attacks": attacks, "expected": odds}

    def settled(self, state: Robot, asked: Question) -> Question:
        return asked if asked.system < len(state.systems) else asked.but(system=0)

    def text(self, state: Robot) -> str:
        return f"{attacks.sheet(state)}\n\n{RULES.credit}"

    def find(self, state: Robot, asked: Question) -> list[Finding]:
        if asked.view == "generate":
            return [charts.expected_systems.finding(asked.table)]
        if asked.view == "attack" and state.systems:
            attack = attacks.Attack.of(state, state.systems[asked.system], asked.target)
            return [charts.attack_odds.finding(attack, asked.target)] if attack.damage or attack.intensity else []
        return []
