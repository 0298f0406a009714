"""The uses that make, spend or store EP: generators, chargers and banks."""

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import d6, pick
from mechatron.play import rolls
from mechatron.play.energy.activation import Ability, Effect
from mechatron.play.energy.charging import gain, room
from mechatron.play.stage import Actor
from mechatron.play.uses.kinds import rule_for
from mechatron.refusal import Refusal
from mechatron.rulebook.uses import Charges, Refills, Stores


@rule_for("charges")
def charges(actor: Actor, used: Ability[Charges], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a use that gives its user EP, perhaps by someone's work."""
    use = used.use
    workers = [w for w in [*actor.allies, actor] if rolls.best_program(w, use.worked_with)] if use.worked_with else []
    if actor.sheet.living:
        raise Refusal(f"{actor} is flesh and blood, and cannot be charged.")
    if use.drains and used.belonging and used.belonging.item.fired:
        raise Refusal(f"The {used.label} is drained.")
    if not room(actor, 1):
        raise Refusal(f"{actor} is fully charged.")
    if use.worked_with and not workers:
        raise Refusal(f"Nobody here can {' or '.join(use.worked_with)}.")

    def effect(times: int) -> Procedure[None]:
        worker = None
        if workers:
            options = {
                Option(w.id, w.name, "" if w.sheet.living else f"costs it {w.sheet.energy_cost(use.effort)} EP"): w
                for w in workers
            }
            worker = yield from pick(actor, used.source, "Who does the work?", options)
        if not worker or (yield from rolls.resist(worker, use.worked_with)):
            roll = yield from d6(actor, "EP gained", use.dice)
            if roll.dice:
                yield Note.of(used.source, "generates", roll, who=actor, energy=sum(roll.faces))
            yield from gain(actor, (use.gain + sum(roll.faces)) * times)
        if use.drains and used.belonging:
            actor.change_item(used.belonging.slot, fired=1)
        if worker and not worker.sheet.living and use.effort:
            yield from gain(worker, -worker.sheet.energy_cost(use.effort), used.source)

    return None, effect


@rule_for("refills")
def refills(actor: Actor, used: Ability[Refills], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a use that charges a drained E-pack from its user's EP."""
    drained = {
        Option(f"{owner.id}/{thing.slot}", thing.label, owner.name): (owner, thing)
        for owner in [actor, *actor.allies]
        for thing in owner.sheet.belongings.values()
        if thing.at_hand
        and thing.item.fired
        and thing.item.power == "E-pack"
        and (thing.runs_on_energy or thing.item.drained)
    }
    if not drained:
        raise Refusal("There is no drained E-pack here.")

    def effect(times: int) -> Procedure[None]:
        owner, thing = yield from pick(actor, used.source, "Whose E-pack?", drained)
        roll = yield from d6(actor, "EP that it takes", used.use.dice)
        taken = actor.sheet.energy_cost(sum(roll.faces))
        enough = taken <= actor.sheet.energy
        yield Note.of(used.source, "refills", roll, who=actor, item=thing.label, energy=taken, enough=enough)
        if enough:
            owner.change_item(thing.slot, fired=0)
            yield from gain(actor, -taken, "Energy")

    return None, effect


@rule_for("stores")
def stores(actor: Actor, used: Ability[Stores], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a use that moves EP between a robot and an item that stores them."""
    if not (thing := used.belonging) or actor.sheet.living:
        raise Refusal("Only a robot can fill an item, or draw on it.")
    stored = thing.item.uses or 0
    options = {Option(f"+{n}", f"Draw {n} EP"): n for n in range(1, room(actor, stored) + 1)}
    options |= {
        Option(f"-{n}", f"Store {n} EP"): -n for n in range(1, min(actor.sheet.energy, used.use.capacity - stored) + 1)
    }
    if not options:
        raise Refusal(f"Neither {actor} nor its {thing.label} has room for what the other holds.")

    def effect(times: int) -> Procedure[None]:
        drawn = yield from pick(actor, used.source, f"The {thing.label} holds {stored} EP.", options)
        actor.change_item(thing.slot, uses=stored - drawn)
        yield from gain(actor, drawn, "Energy")

    return None, effect
