"""Tactics, and the small choices that a unit makes by them. Whatever changes the story is left to the GM.

The GM screen's NPCs make those by the defaults, and `conduct` plays their turns by a tactic from the rulebook. In a
forecast each side has tactics of its own.
"""

from typing import Annotated, Literal, Self

from pydantic import Field

from mechatron import limits
from mechatron.dice import Choice, Dice, Kind
from mechatron.play.conflict.defense import DefenseChoice
from mechatron.play.energy.activation import Bid, Offer
from mechatron.robot import PushChoice, Sheet
from mechatron.robot.rolls import CostChoice, ways_to_pay
from mechatron.rulebook import Attribute
from mechatron.rulebook.entries import Conduct
from mechatron.rulebook.uses import Moment, Use

_SPARING: tuple[Moment, ...] = ("adds damage", "blocks", "shields")
_FREE: tuple[Moment, ...] = ("strikes again", "boosts", "backs up", "quickens", "defends again")


class Tactics(Conduct):
    """How a unit chooses when nobody chooses for it."""

    push: Literal["unless fatal", "always", "never"] = "unless fatal"  # a miss
    pay: Literal["energy", "damage"] = "energy"  # first, for a push
    reserve: Annotated[int, Field(ge=0, le=limits.DICE)] = 1  # the EP that a player's robot never spends
    stunts: Literal["damage", "disarm", "topple"] = "damage"  # the first; any more go on damage
    defends: Literal["sparingly", "always", "never"] = "sparingly"  # in close combat, which costs its next action
    modules: Literal["sparingly", "freely", "never"] = "sparingly"
    stake: Annotated[int, Field(ge=1, le=limits.DICE)] = 1  # the EP that go into a module when it attacks
    targets: Literal["when it pays", "always", "never"] = "when it pays"  # with the Target program
    protects: bool = False  # a friend, whenever it can
    out_at: Literal["Stability 0", "deactivation"] = "Stability 0"
    out_if_disarmed: bool = True

    def under(self, tactic: Conduct | None) -> Self:
        """Return these tactics with the turns played by one of the rulebook's. The small choices stay as they are."""
        return self.but(**{name: getattr(tactic, name) for name in Conduct.model_fields}) if tactic else self

    @property
    def programs(self) -> list[str]:
        """The special programs that these tactics use."""
        return ["Target"] * (self.targets != "never") + ["Protect"] * self.protects

    @property
    def moments(self) -> tuple[Moment, ...]:
        """The moments at which these tactics take up a module's offer."""
        return {"never": (), "sparingly": _SPARING, "freely": _SPARING + _FREE}[self.modules]

    def margin(self, sheet: Sheet) -> int:
        """Return the least damage that can put a unit out. It is 0 for one that is out."""
        attribute = self.vital(sheet)
        return 0 if sheet.out else sheet.attributes[attribute] if attribute else sum(sheet.scores.values())

    def would_flee(self, sheet: Sheet) -> bool:
        """Return whether a unit wants to leave the fight. It counts as hurt once it is halfway to being out."""
        if self.flees != "when hurt":
            return self.flees == "at once"
        return 2 * self.margin(sheet) <= self.margin(sheet.but(damage={}))

    def vital(self, sheet: Sheet) -> Attribute | None:
        """Return the attribute whose breaking puts a unit out, or None if it fights on until all are broken."""
        attribute = Attribute.SERVOS if sheet.living else Attribute.STABILITY
        stops = sheet.living or self.out_at == "Stability 0"
        return attribute if stops and attribute in sheet.attributes else None

    def spare_energy(self, sheet: Sheet) -> int:
        return sheet.energy if sheet.npc else max(0, sheet.energy - self.reserve)

    def times(self, use: Use) -> int:
        """Return how many times over the `stake` pays for a use, which is at least once."""
        return max(1, self.stake // use.ep) if use.scales and use.ep else 1

    def decide(self, choice: Choice) -> str | None:
        """Return the key of the option that these tactics take, or None if the choice is the GM's to judge."""
        keys = [option.key for option in choice.options]
        match choice:
            case PushChoice():
                return "push" if _pushes(choice, self) else "keep"
            case CostChoice():
                return next(key for key in keys if _would_pay(self, int(key), choice.leaves[key]))
            case Offer():
                bid = _protection(choice, self) if choice.damage else _enhancement(choice, self)
                return bid.key if bid else "no"
            case DefenseChoice():
                sparing = self.defends == "sparingly" and choice.is_worth_it(self.margin(choice.sheet))
                return choice.best if sparing or self.defends == "always" else "no"
            case Choice(rule="Protect", usual=None) if self.protects:
                return "yes"
            case Choice(rule="Stunts") if "damage" in keys:
                return self.stunts if self.stunts in keys else "damage"
            case Choice(rule="Damage roll") if Attribute.STABILITY in keys:
                return Attribute.STABILITY
            case Choice(rule="Stunts" | "Damage roll"):
                return choice.usual or keys[0]  # the plain one
        return choice.usual

    def plainly(self, request: Dice | Choice) -> str | None:
        """Answer a choice as `decide` does, or else with its first option.

        This is a driver for when nobody can be asked.
        """
        return (self.decide(request) or request.options[0].key) if isinstance(request, Choice) else None


DEFAULTS = Tactics()
CAUTIOUS = Tactics(push="never", defends="never", modules="never", reserve=0)  # these take up nothing that is offered


def _pushes(choice: PushChoice, tactics: Tactics) -> bool:
    roll = choice.roll
    at_best = roll.tally + sum(kind is not Kind.NEGATIVE for kind in roll.loose)
    if tactics.push == "never" or not roll.successes < choice.until <= at_best:
        return False
    # The banes that already show stay, so a push costs at least these.
    ways = ways_to_pay(choice.sheet, roll.banes(Kind.BASE), choice.attribute)
    at_least = next(after for in_energy, after in ways if _would_pay(tactics, in_energy, after))
    return tactics.push == "always" or tactics.margin(at_least) > 0


def _would_pay(tactics: Tactics, in_energy: int, after: Sheet) -> bool:
    return not in_energy or (tactics.pay == "energy" and (bool(after.npc) or after.energy >= tactics.reserve))


def _protection(offer: Offer, tactics: Tactics) -> Bid | None:
    """Return the bid that stops as much damage as the tactics want to, or else the largest that can be afforded."""
    sheet, needed = offer.sheet, offer.damage
    if tactics.modules == "sparingly":
        bearable = tactics.margin(sheet)
        if offer.only and offer.only is not tactics.vital(sheet):
            bearable = sheet.scores.get(offer.only, 0) if sheet.living else 0
        if sheet.npc and sheet.block:
            bearable = bearable * sheet.block.resilience - sheet.npc.dents
        needed = offer.damage - bearable + 1 if bearable > 0 else 0
    bids = _affordable(offer, tactics) if needed > 0 else []
    return next((bid for bid in bids if bid.size >= needed), bids[-1] if bids else None)


def _enhancement(offer: Offer, tactics: Tactics) -> Bid | None:
    bids = _affordable(offer, tactics)
    return next((bid for bid in reversed(bids) if bid.times <= tactics.times(bid.used.use)), None)


def _affordable(offer: Offer, tactics: Tactics) -> list[Bid]:
    """Return an offer's bids for the first module that the unit can pay for, from the smallest up."""
    sheet, spare = offer.sheet, tactics.spare_energy(offer.sheet)
    bids = [bid for bid in offer.bids if sheet.energy_cost(bid.used.use.ep * bid.times) <= spare]
    return [bid for bid in bids if bid.used is bids[0].used and offer.moment in tactics.moments]
