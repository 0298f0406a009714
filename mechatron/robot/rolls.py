"""Rolling for a program, pushing the roll, and paying for the push."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mechatron import odds
from mechatron.dice import Choice, Kind, Note, Option, Procedure, Roll, Source
from mechatron.dice.notes import counted
from mechatron.dice.procedure import Role, choose, rethrow, throw, to
from mechatron.robot.gear import Tool
from mechatron.robot.sheet import Sheet
from mechatron.rulebook import Attribute


@dataclass(frozen=True)
class PushChoice(Choice):
    """The choice of whether to push a roll, with all that is needed to weigh it."""

    sheet: Sheet
    roll: Roll
    attribute: Attribute
    tool: Tool | None
    until: int

    @property
    def stakes(self) -> odds.Stakes:
        score = self.sheet.scores.get(self.attribute, 0)
        return odds.stakes(self.roll, self.until, energy=_payable(self.sheet), attribute=score, rules=self.sheet.rules)


@dataclass(frozen=True)
class CostChoice(Choice):
    """The choice of how to pay for a push. The options run from the most EP to the least."""

    leaves: Mapping[str, Sheet] = field(compare=False, repr=False)  # by an option's key


def use(
    sheet: Sheet, program: str, *modifications: Source, tool: Tool | None = None, until: int = 1
) -> Procedure[tuple[Sheet, Roll]]:
    """Roll for a program, with the choice to push. `until` is the number of successes that it takes."""
    sheet.check_can_use(program, tool)
    roll = yield from first_roll(sheet, program, *modifications, tool=tool)
    return (yield from push(sheet, roll, sheet.program(program).attribute, tool=tool, until=until))


def first_roll(
    sheet: Sheet, program: str, *modifications: Source, tool: Tool | None = None, role: Role = "decides"
) -> Procedure[Roll]:
    """Throw a unit's pool for a program, and return the roll before any push."""
    pool, called = sheet.pool(program, tool, *modifications), sheet.called(program)
    roll = yield from throw(sheet, called, pool, role)
    yield Note.of(sheet.program(program).name, "rolls", roll, pool.sources, who=sheet, successes=roll.successes)
    return roll


def push(
    sheet: Sheet, roll: Roll, attribute: Attribute, *, tool: Tool | None = None, until: int = 1
) -> Procedure[tuple[Sheet, Roll]]:
    """Offer each push that a unit is allowed, pay once for the banes that show, and return its sheet and the roll."""
    while roll.pushes < sheet.pushes and (yield from will_push(sheet, roll, attribute, tool, until)):
        roll = yield from reroll(sheet, roll)
    return (yield from pay(sheet, roll, attribute, tool)), roll


def will_push(sheet: Sheet, roll: Roll, attribute: Attribute, tool: Tool | None, until: int) -> Procedure[bool]:
    """Ask whether a unit pushes a roll, and return the answer. It is not asked if the roll cannot improve."""
    if not roll.can_improve:
        return False
    options = Option("push", "Push"), Option("keep", "Keep the roll")
    question = "Push for more?" if roll.successes >= until else "Push the roll?"
    answer: str = yield PushChoice(
        rule="Pushing",
        question=question,
        options=options,
        sheet=sheet,
        roll=roll,
        attribute=attribute,
        tool=tool,
        until=until,
        **to(sheet),
    )
    return answer == "push"


def reroll(sheet: Sheet, roll: Roll) -> Procedure[Roll]:
    """Throw a roll's loose dice again, and return the pushed roll. Nothing is paid for yet."""
    roll = yield from rethrow(sheet, roll)
    yield Note.of("Pushing", "pushes", roll, who=sheet, successes=roll.successes)
    return roll


def pay(sheet: Sheet, roll: Roll, attribute: Attribute, tool: Tool | None) -> Procedure[Sheet]:
    """Return the sheet after a pushed roll is paid for: Base banes in EP or damage, and Gear banes in wear."""
    if roll.base_banes:
        sheet = yield from _pay_base_banes(sheet, roll.base_banes, attribute)
    if tool and (wear := min(tool.bonus, roll.gear_banes * sheet.rules.pushing.wear_per_bane)):
        sheet = sheet.worn(tool, wear)
        yield Note.of(
            "Gear breaks",
            "gear-wears",
            who=sheet,
            banes=roll.banes(Kind.GEAR),
            item=tool.label,
            left=tool.bonus - wear,
            whole=wear < tool.bonus,
        )
    return sheet


def ways_to_pay(sheet: Sheet, banes: int, attribute: Attribute) -> Iterator[tuple[int, Sheet]]:
    """Yield each number of Base banes that can be paid in EP, from the most to none, with the sheet that it leaves."""
    costs = sheet.rules.pushing
    for in_energy in range(min(banes, _payable(sheet) // costs.energy_per_bane), -1, -1):
        damage = (banes - in_energy) * costs.damage_per_bane
        yield in_energy, sheet.charged(-in_energy * costs.energy_per_bane).damaged(attribute, damage)


def _payable(sheet: Sheet) -> int:
    return 0 if sheet.living else sheet.energy


def _pay_base_banes(sheet: Sheet, banes: int, attribute: Attribute) -> Procedure[Sheet]:
    """Ask how Base banes are split between EP and damage, and pay them. An option's key is the banes paid in EP."""
    costs, word = sheet.rules.pushing, sheet.word(attribute)
    shows_energy = not sheet.living and (not sheet.npc or sheet.secret)  # a player’s drone draws on the GM’s pool
    splits: dict[str, tuple[Option, Sheet, str]] = {}
    for in_energy, after in ways_to_pay(sheet, banes, attribute):
        energy, damage = in_energy * costs.energy_per_bane, (banes - in_energy) * costs.damage_per_bane
        label = " and ".join([f"{energy} EP"] * bool(energy) + [f"{damage} {word}"] * bool(damage))
        left = f"{after.energy} EP and " * shows_energy + f"{word} {after.scores[attribute]} left"
        dangers = ["goes into sleep mode"] * after.asleep + [f"{word} breaks"] * (not after.scores[attribute])
        splits[str(in_energy)] = Option(str(in_energy), f"Pay {label}", ", ".join([left, *dangers])), after, label
    question = f"How do you pay for {counted(banes, 'Base bane')}?"
    options = tuple(option for option, _, _ in splits.values())
    leaves = {key: after for key, (_, after, _) in splits.items()}
    choice = CostChoice(rule="Cost of pushing", question=question, options=options, leaves=leaves, **to(sheet))
    paid, sheet, cost = splits[(yield from choose(choice))]
    yield Note.of("Cost of pushing", "pays-for-push", who=sheet, banes=banes, cost=cost, left=paid.hint)
    return sheet
