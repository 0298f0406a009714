"""Rolling for a program whose outcome the GM tells, and the stunts that its entry lists."""

from mechatron.dice import Choice, Note, Option, Procedure, Source
from mechatron.dice.procedure import in_secret, pick, to
from mechatron.play import gate, rolls
from mechatron.play.conflict import movement, stunts
from mechatron.play.conflict.openings import SNEAKING_ROBOT
from mechatron.play.damage import hazards
from mechatron.play.damage.harm import Harm
from mechatron.play.damage.systems import suffer
from mechatron.play.gear import pincers
from mechatron.play.rolls import Effort
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot.gear import Belonging
from mechatron.rulebook import Attribute
from mechatron.rulebook.entries import Program

BODILY = (Attribute.SERVOS, Attribute.STABILITY)


def roll(actor: Actor, name: str, effort: Effort, *sources: Source) -> Procedure[None]:
    program = actor.sheet.program(name)
    if program.name == "Move":
        actor.sheet.check_can_use(program.name)
        gate.check_can_move(actor)
    successes = yield from rolls.attempt(actor, name, effort, *sources, physical=program.attribute in BODILY)
    yield from _tell(actor, program, successes)


def roll_on_request(actor: Actor, name: str, modification: int) -> Procedure[None]:
    """A roll that the GM asks for, which takes no action. It waits for its player, who may pick a tool."""
    sheet, program = actor.sheet, actor.sheet.program(name)
    sheet.check_can_use(program.name)
    asked, options = Source("GM’s modification", modification), dict[Option, str | None]()
    for tool in [None, *(tool for tool in sheet.tools(program.name).values() if not tool.broken)]:
        thing = sheet.belongings[tool.label] if tool else None
        if not thing or (thing.item.understood and (pincers.is_ready(thing) or not actor.combatant)):
            hint = f"{rolls.chance(actor, program.name, asked, tool=tool):.0%} to succeed"
            label = f"Roll with the {tool.label}" if tool else "Roll"
            options[Option(tool.label if tool else "roll", label, hint)] = tool.label if tool else None
    question = f"Roll for {sheet.called(program.name)}" + f", at {modification:+}" * bool(modification) + "."
    key = yield Choice(rule=program.name, question=question, options=tuple(options), **to(actor))
    effort = Effort(modification=modification, tool=next(tool for option, tool in options.items() if option.key == key))
    check = yield from rolls.prepare(actor, program.name, effort, role="aside")
    yield from _tell(actor, program, (yield from check.made()))


def contest(actor: Actor, name: str, opponent: Actor, against: str, effort: Effort) -> Procedure[None]:
    """An opposed roll, which takes no action of the opponent's."""
    program = actor.sheet.program(name)
    check = yield from rolls.prepare(actor, name, effort)
    yield from rolls.act(actor, physical=program.attribute in BODILY)
    sneaking = [SNEAKING_ROBOT] * (program.name == "Infiltrate" and not actor.sheet.living)
    resisting = rolls.oppose(opponent, against, situations=sneaking, distance=actor.range_to(opponent))
    resisted = yield from resisting if opponent.sees(actor) else in_secret(resisting)
    margin = yield from rolls.beat(check, opponent, resisted)
    yield from _tell(actor, program, max(0, margin))


def analyze(actor: Actor, subject: str, effort: Effort) -> Procedure[None]:
    """A creature or a phenomenon, which is as hard to make out as it is rare."""
    rules = actor.rules
    entry = rules.phenomena.get(subject) or rules.stat_blocks.get(subject)
    return roll(actor, "Analyze", effort, Source(subject, (entry and entry.analyze) or 0))


def clean(actor: Actor, effort: Effort) -> Procedure[None]:
    program, side = actor.sheet.program("Clean"), actor.rules.special.clean_area
    successes = yield from rolls.attempt(actor, program.name, effort)
    yield rolls.outcome(actor, program.name, successes, areas=successes, side=side)


def understand(actor: Actor, thing: Belonging, effort: Effort) -> Procedure[None]:
    """Whoever understands an artifact shares that with its side."""
    if not (yield from rolls.attempt(actor, "Datamine", effort, physical=False)):
        yield Note.of("Understanding artifacts", "puzzled", who=actor, item=thing.label)
        return
    for other in [actor, *actor.allies]:
        gear = (item.but(understood=True) if item.name == thing.item.name else item for item in other.sheet.unit.gear)
        other.sheet = other.sheet.but(gear=tuple(gear))
    yield Note.of("Understanding artifacts", "understands", who=actor, item=thing.entry.name)


def trudge(actor: Actor, effort: Effort) -> Procedure[None]:
    """Go a long way with more than it can carry."""
    gate.check_can_move(actor)
    if not actor.sheet.overloaded:
        raise Refusal(f"{actor} is within its load.")
    if (yield from rolls.attempt(actor, "Overload", effort)):
        yield Note.of("Encumbrance", "carries-on", who=actor)
        return
    damage = actor.rules.sheet.overload_damage
    options = {Option("stay", "Stay put"): "stay", Option("drop", "Drop the excess", "the last items first"): "drop"}
    options[Option("strain", "Carry on", f"{damage} damage to {actor.sheet.word(Attribute.SERVOS)}")] = "strain"
    match (yield from pick(actor, "Encumbrance", "The load is too much. What now?", options)):
        case "stay":
            yield Note.of("Encumbrance", "goes-no-farther", who=actor)
        case "strain":
            yield from suffer(actor, damage, Attribute.SERVOS)
        case "drop":
            for thing in reversed(actor.sheet.belongings.values()):
                if thing.load and thing.item.place in ("carried", "held") and actor.sheet.overloaded:
                    actor.change_item(thing.slot, place="dropped")
                    yield Note.of("Encumbrance", "drops", who=actor, item=thing.label)


def _tell(actor: Actor, program: Program, successes: int) -> Procedure[None]:
    yield rolls.outcome(actor, program.name, successes)
    if any(stunt.kind == "friend" for stunt in program.stunts):
        if (through := (yield from movement.get_through(actor, successes))) not in ([], [actor]):
            yield Note.of("Stunts", "get-through", who=actor, others=through, left_behind=actor not in through)
        return
    left, reach = max(0, successes - 1), actor.rules.conflict.hurl_range
    near = {Option(o.id, o.name): o for o in [*actor.enemies, *actor.allies] if actor.reaches(o, reach)}
    open_ = {stunt.name: stunt for stunt in program.stunts if stunt.kind != "throw" or near}
    while name := (yield from stunts.spend(actor, left if open_ else 0, [*(Option(n, n) for n in open_), _DONE])):
        if name == _DONE.key:
            break
        if open_[name].kind == "throw":
            victim = yield from pick(actor, "Stunts", f"Who takes {left} damage?", near)
            yield Note.of("Stunts", "hurls", who=actor, other=victim, damage=left)
            yield from hazards.strike(victim, Harm(left, by=actor))
            break
        yield Note.of("Stunts", "stunt", who=actor, stunt=name)
        left -= 1
        if not open_[name].repeats:
            del open_[name]


_DONE = Option("done", "No more")
