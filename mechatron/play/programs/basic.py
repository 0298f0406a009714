"""Rolling for a program whose outcome the GM tells, and the stunts that its entry lists."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from mechatron.dice import Note, Option, Procedure, Source
from mechatron.dice.procedure import in_secret, pick
from mechatron.play import gate, rolls, situations
from mechatron.play.conflict import movement, stunts
from mechatron.play.damage import hazards
from mechatron.play.damage.harm import Harm
from mechatron.play.damage.systems import suffer
from mechatron.play.deed import Deed, Intent
from mechatron.play.programs import offers
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.rulebook import Attribute


def roll(actor: Actor, name: str, intent: Intent, *sources: Source) -> Procedure[None]:
    """Roll for a program as a unit's action, tell the outcome, and spend its stunts."""
    yield from _tell(actor, name, (yield from rolls.roll(actor, name, intent, *sources)))


def roll_on_request(
    actor: Actor, program: str, modification: int, rolling: Callable[[Actor, Intent], Procedure[int]]
) -> Procedure[int]:
    """Make a roll that the GM asks for, and return its successes. It waits for its player, who may pick a tool."""
    asked = Intent(modification=modification)
    actor.rehearse(lambda actor: rolling(actor, asked))
    holding = yield from situations.judged(actor, program)
    question = f"Roll for {actor.sheet.called(program)}" + f", at {modification:+}" * bool(modification) + "."
    key = yield rolls.tool_choice(
        actor, program, situations.handy_tools(actor, program), question, Source("", modification), holding=holding
    )
    intent = asked.but(situations=holding, tool=None if key == situations.NO_TOOL else key)
    yield from _tell(actor, program, successes := max(0, (yield from rolling(actor, intent))))
    return successes


def contest(actor: Actor, name: str, opponent: Actor, against: str, intent: Intent) -> Procedure[None]:
    """Make an opposed roll for one program `against` another, which takes no action of the opponent's."""
    resisting = rolls.oppose(opponent, against, actor, sneaking=name == "Infiltrate")
    resisting = resisting if opponent.sees(actor) else in_secret(resisting)
    yield from _tell(actor, name, max(0, (yield from rolls.roll(actor, name, intent, against=(opponent, resisting)))))


@offers("Analyze")
def _analyzing(actor: Actor, plain: Deed) -> Iterator[Deed]:
    """Yield the deed of Analyze, in which a creature or a phenomenon is as hard to make out as it is rare."""
    blocks = (other.sheet.block for other in actor.others)
    known = {block.name: block.analyze for block in blocks if block and block.analyze is not None}
    known |= {name: phenomenon.analyze for name, phenomenon in actor.rules.phenomena.items()}
    subjects = {Option("other", "Something else"): Source("", 0)}
    subjects |= {Option(name, name, f"{by:+}"): Source(name, by) for name, by in known.items()}
    yield replace(
        plain, play=lambda deed: roll(actor, "Analyze", deed.intent, deed.subject), subjects=lambda _: subjects
    )


@offers("Clean")
def _cleaning(actor: Actor, plain: Deed) -> Iterator[Deed]:
    yield replace(plain, play=lambda deed: clean(actor, deed.intent))


def clean(actor: Actor, intent: Intent) -> Procedure[None]:
    """Roll Clean as a unit's action, and tell how large an area its successes cover."""
    program, side = actor.sheet.program("Clean"), actor.rules.special.clean_area
    successes = yield from rolls.roll(actor, program.name, intent)
    yield rolls.outcome(actor, program.name, successes, areas=successes, side=side)


def trudge(actor: Actor, intent: Intent) -> Procedure[None]:
    """Roll Overload for an overloaded unit to go a long way.

    If it fails, it stays, drops the excess or takes damage.
    """
    gate.check_can_move(actor)
    if not actor.sheet.overloaded:
        raise Refusal(f"{actor} is within its load.")
    if (yield from rolls.roll(actor, "Overload", intent)):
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


def _tell(actor: Actor, name: str, successes: int) -> Procedure[None]:
    program = actor.sheet.program(name)
    yield rolls.outcome(actor, program.name, successes)
    if any(stunt.kind == "friend" for stunt in program.stunts):
        if (through := (yield from movement.get_through(actor, successes))) not in ([], [actor]):
            yield Note.of("Stunts", "get-through", who=actor, others=through, left_behind=actor not in through)
        return
    left, reach = max(0, successes - 1), actor.rules.conflict.hurl_range
    near = {Option(o.id, o.name): o for o in actor.others if actor.reaches(o, reach)}
    open_ = {stunt.name: stunt for stunt in program.stunts if stunt.kind != "throw" or near}
    while name := (yield from stunts.spend(actor, left if open_ else 0, [*(Option(n, n) for n in open_), _DONE])):
        if name == _DONE.key:
            break
        if open_[name].kind == "throw":
            victim = yield from pick(actor, "Stunts", f"Who takes {left} damage?", near)
            yield Note.of("Stunts", "hurls", who=actor, other=victim, damage=left)
            yield from hazards.wound(victim, Harm(left, by=actor))
            break
        yield Note.of("Stunts", "stunt", who=actor, stunt=name)
        left -= 1
        if not open_[name].repeats:
            del open_[name]


_DONE = Option("done", "No more")
