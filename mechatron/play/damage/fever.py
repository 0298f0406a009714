"""Machine fever: catching it, its attacks, and its spread. `repairs` purges it."""

from mechatron.dice import Kind, Note, Pool, Procedure, Source
from mechatron.dice.procedure import throw
from mechatron.play import rolls
from mechatron.play.damage.systems import hit
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute
from mechatron.rulebook.entries import Virus

RULE = "Machine fever"


def catchable(actor: Actor, virus: str, attribute: Attribute) -> bool:
    """Return whether a unit can catch this virus in this attribute. Each such pair is a contagion of its own."""
    had = actor.sheet.conditions(Status.INFECTED, Status.IMMUNE)
    known = any((condition.detail, condition.attribute) == (virus, attribute) for condition in had)
    return not known and not actor.sheet.living and attribute in actor.sheet.scores


def expose(actor: Actor, virus: Virus, attribute: Attribute) -> Procedure[None]:
    """Have a virus attack one of a unit's attributes, or refuse if the unit cannot catch it."""
    if not catchable(actor, virus.name, attribute):
        raise Refusal(f"{actor} cannot catch this: it is immune, already has it, or has no {attribute.label}.")
    yield from _attack(actor, virus, attribute)


def contact(one: Actor, other: Actor) -> Procedure[None]:
    """Let viruses cross between two units joined by a cable or the network. Whoever spots one breaks off in time."""
    carried = [
        (victim, c)
        for carrier, victim in ((one, other), (other, one))
        for c in carrier.sheet.conditions(Status.INFECTED)
    ]
    for victim, infection in carried:
        virus = one.rules.viruses.get(infection.detail)
        if virus and infection.attribute and catchable(victim, virus.name, infection.attribute):
            yield Note.of(RULE, "virus-reaches", who=victim, virus=virus.name)
            if (yield from rolls.resist(victim, ["Scan"])):
                yield Note.of(RULE, "virus-spotted", who=victim)
            else:
                yield from _attack(victim, virus, infection.attribute)


def pass_hours(actor: Actor, hours: int) -> Procedure[None]:
    """Have each of a unit's viruses attack when due in these hours, until it is beaten or its attribute breaks."""
    for infection in actor.sheet.conditions(Status.INFECTED):
        virus, attribute, due = actor.rules.viruses.get(infection.detail), infection.attribute, infection.value
        infected = True
        while virus and attribute and infected and due <= hours and actor.sheet.scores.get(attribute):
            infected, due = (yield from _attack(actor, virus, attribute)), due + virus.hours
        if infected:
            actor.impose(infection.but(value=max(0, due - hours)))


def roll_virulence(actor: Actor, virus: Virus) -> Procedure[int]:
    """Roll a virus's Virulence against a unit, and return the successes."""
    pool = Pool.of(Source("Virulence", virus.virulence, Kind.BASE))
    roll = yield from throw(actor, virus.name, pool, "opposes")
    yield Note.of(RULE, "virus-rolls", roll, pool.sources, who=actor, virus=virus.name, successes=roll.successes)
    return roll.successes


def _attack(actor: Actor, virus: Virus, attribute: Attribute) -> Procedure[bool]:
    """Play one attack of a virus on a unit's attribute, and return whether the virus won."""
    strength, sheet = (yield from roll_virulence(actor, virus)), actor.sheet
    processor = Source(Attribute.PROCESSOR.label, sheet.attributes.get(Attribute.PROCESSOR, 0), Kind.BASE)
    pool = Pool.of(processor, Source("Firewall", sheet.figure("virus_defense")))
    roll = yield from throw(actor, "Resisting a virus", pool)
    infection = Condition(name=Status.INFECTED, detail=virus.name, attribute=attribute, value=virus.hours)
    if (margin := strength - roll.successes) <= 0:
        actor.lift(*(c for c in sheet.conditions(Status.INFECTED) if c.but(value=virus.hours) == infection))
        actor.impose(infection.but(name=Status.IMMUNE.value, value=0))
        yield Note.of(RULE, "virus-beaten", roll, pool.sources, who=actor, virus=virus.name)
        return False
    actor.impose(infection)
    yield Note.of(RULE, "virus-wins", roll, pool.sources, who=actor, virus=virus.name, margin=margin, hours=virus.hours)
    yield from hit(actor, attribute, margin * actor.rules.hazards.virus_damage)
    return True
