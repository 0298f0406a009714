"""Paying for a use of a module, mutation, function or item, and offering one at the moment when it applies."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from math import ceil
from typing import Generic, TypeAlias, TypeVar

from mechatron.dice import Choice, Note, Option, Procedure
from mechatron.dice.procedure import choose, to
from mechatron.play import gate
from mechatron.play.energy.overheating import misfire, overheat, risk
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal, allows
from mechatron.robot import Sheet
from mechatron.robot.gear import Belonging
from mechatron.robot.sheet import Holder
from mechatron.rulebook import Attribute, Cause
from mechatron.rulebook.uses import Deploys, Enhances, Moment, Use

U = TypeVar("U", bound=Use)
Effect: TypeAlias = Callable[[int], Procedure[None]]  # of a use, given how many times over it works


@dataclass(frozen=True)
class Ability(Generic[U]):
    """A use that a unit has, with the module, mutation, function or item that gives it."""

    source: str
    kind: Holder
    use: U
    belonging: Belonging | None = None

    @property
    def label(self) -> str:
        return self.belonging.label if self.belonging else self.source


@dataclass(frozen=True)
class Bid:
    """One way to take up an offer."""

    key: str
    used: Ability[Enhances]
    times: int

    @property
    def size(self) -> int:
        return self.times * self.used.use.by


@dataclass(frozen=True)
class Offer(Choice):
    """The choice of whether to make an enhancing or reactive use, with all that is needed to weigh it."""

    moment: Moment
    sheet: Sheet = field(compare=False, repr=False)
    bids: tuple[Bid, ...] = field(compare=False, repr=False)
    damage: int = 0  # that is coming
    only: Attribute | None = None  # the one attribute that it can hit


def abilities(sheet: Sheet, kind: type[U]) -> Iterator[Ability[U]]:
    """Yield each use of this kind that a unit has, including those of modules that are not working."""
    for source, holder, use, thing in sheet.uses:
        if isinstance(use, kind):
            yield Ability(source, holder, use, thing)


def cost(actor: Actor, used: Ability[U], times: int = 1) -> int:
    """Return the EP that it takes a unit to make a use so many times over."""
    return actor.sheet.energy_cost(used.use.ep * times)


def check_usable(actor: Actor, used: Ability[U]) -> None:
    """Refuse a use if the unit cannot act, its module or mutation is not working, or it cannot pay."""
    sheet = actor.sheet
    sheet.check_active()
    if used.kind in ("module", "mutation") and used.source not in sheet.working_modules:
        state = "shut off" if used.source in sheet.whole_modules else "broken"
        raise Refusal(f"{actor}’s {used.source} is {state}.")
    sheet.check_can_pay(cost(actor, used), used.use.name)


def commander(drone: Actor) -> tuple[Actor, Ability[Deploys]] | None:
    """Return the owner of a drone and what commands it, or None for a unit that is its own master."""
    if not (npc := drone.sheet.npc) or not npc.owner:
        return None
    owner = drone.stage[npc.owner]
    for used in abilities(owner.sheet, Deploys):
        if used.use.stat_block == npc.stat_block:
            return owner, used
    raise Refusal(f"{owner} has nothing to command {drone} with.")


def check_commanded(drone: Actor) -> tuple[Actor, Ability[Deploys]] | None:
    """Return a drone's owner and what commands it, as `commander` does, but refuse if no order can be given now."""
    if command := commander(drone):
        owner, used = command
        check_usable(owner, used)
        owner.sheet.check_communicates()
        if used.use.takes == "maneuver" and not gate.maneuvers_left(owner):
            raise Refusal(f"Commanding {drone} takes a maneuver, and {owner} has none left this turn.")
    return command


def amounts(actor: Actor, used: Ability[U], most: int | None = None) -> range:
    """Return the numbers of times over that a unit can pay for a use, from 1 up to `most`.

    No NPC spends more of the pool at once than a robot could hold.
    """
    if not used.use.scales or not (each := cost(actor, used)):
        return range(1, 2)
    affordable = max(1, min(actor.sheet.energy, actor.sheet.energy_cap) // each)
    return range(1, min(affordable, most or affordable) + 1)


def price(actor: Actor, used: Ability[U], times: int = 1) -> str:
    """Return what a use costs a unit and what it risks, in a few words."""
    if not (energy := cost(actor, used, times)):
        return ""
    words = [f"{energy} EP"]
    if used.kind in ("module", "mutation"):
        words.append(f"{risk(actor.sheet, energy):.0%} to {'overheat' if used.kind == 'module' else 'misfire'}")
    if not actor.sheet.npc and energy >= actor.sheet.energy:
        words.append("goes into sleep mode")
    return ", ".join(words)


def activate(actor: Actor, used: Ability[U], times: int = 1) -> Procedure[int]:
    """Pay for a use and roll for overheating or a misfire. Return how many times over it works, which may be 0."""
    energy = cost(actor, used, times)
    if used.kind != "phenomenon":
        innate = actor.sheet.block and used.source == actor.sheet.block.name and used.kind == "function"
        yield Note.of(
            used.source,
            "uses-ability" if innate else "uses",
            who=actor,
            means=used.label,
            use=used.use.name.lower(),
            energy=energy,
        )
    if energy and used.kind == "module":
        energy, times = yield from overheat(actor, used.source, used.use, energy, times)
    elif energy and used.kind == "mutation":
        energy = yield from misfire(actor, used.source, used.use, energy, times)
    if energy:
        actor.charge(-energy)
        if actor.sheet.asleep:
            yield Note.of("Sleep mode", "spends-last-ep", who=actor)
    return times


def enhancements(
    actor: Actor, moment: Moment, program: str = "", causes: Collection[Cause] = ()
) -> Iterator[Ability[Enhances]]:
    """Yield the enhancing or reactive uses that apply at this moment, and that a unit can make now."""
    for source, holder, use, thing in actor.sheet.uses:
        if use.kind != moment or not isinstance(use, Enhances):
            continue
        used = Ability(source, holder, use, thing)
        fits = program in (use.programs or [program]) and (not use.against or use.against in causes)
        if fits and (not use.maneuver or gate.maneuvers_left(actor)) and allows(check_usable, actor, used):
            yield used


def offer(
    actor: Actor,
    moment: Moment,
    question: str,
    gives: str = "",
    *,
    program: str = "",
    causes: Collection[Cause] = (),
    enough: int = 0,
    only: Attribute | None = None,
) -> Procedure[tuple[str, int]]:
    """Offer a unit the enhancing or reactive uses of this moment.

    Return the source and the size of the effect that it takes, or "" and 0.
    `gives` is the label of an option, with `{}` for that size. No more is offered than is `enough` to stop the damage
    that is coming, which may `only` hit one attribute.
    """
    if not (usable := list(enhancements(actor, moment, program, causes))):
        return "", 0
    options, bids = [Option("no", "No")], dict[str, Bid]()
    for used in usable:
        for times in amounts(actor, used, ceil(enough / used.use.by)):
            bid = Bid(f"{used.label}/{times}", used, times)
            bids.setdefault(bid.key, bid)
            label = gives.format(bid.size) or used.use.name
            options.append(Option(bid.key, label, f"{used.label}: {price(actor, used, times)}"))
    choice = Offer(
        rule="Reactive" if enough else "Modules",
        question=question,
        options=tuple(options),
        moment=moment,
        sheet=actor.sheet,
        bids=tuple(bids.values()),
        damage=enough,
        only=only,
        **to(actor),
    )
    if not (taken := bids.get((yield from choose(choice)))):
        return "", 0
    used = taken.used
    if used.use.maneuver:
        gate.count_maneuvers(actor)
    return used.label, (yield from activate(actor, used, taken.times)) * used.use.by
