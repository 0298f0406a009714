"""Logic conflicts and orders: Interact, Manipulate and Question."""

from mechatron.dice import Note, Option, Procedure, Source
from mechatron.dice.notes import UNSEEN
from mechatron.dice.procedure import confirm
from mechatron.play import rolls
from mechatron.play.conflict import stunts
from mechatron.play.damage import fever
from mechatron.play.damage.systems import suffer
from mechatron.play.rolls import Effort
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Nature, Range, Trait

RULE = "Logic conflicts"


def interact(actor: Actor, other: Actor, effort: Effort) -> Procedure[None]:
    check, theirs = yield from _argument(actor, other, effort)
    yield from rolls.act(actor, physical=False)
    yield from _argue(check, other, theirs)


def order(actor: Actor, other: Actor, effort: Effort) -> Procedure[None]:
    """From a robot of higher Hierarchy. One that is self-aware may Question it, which makes it a logic conflict."""
    _check_listens(actor, other)
    if actor.sheet.hierarchy <= other.sheet.hierarchy and not other.sheet.stand_in:
        raise Refusal(f"{actor} has Hierarchy {actor.sheet.hierarchy}, which is not above {other}’s. It can Interact.")
    if not other.sheet.hierarchy and not other.sheet.stand_in:
        raise Refusal(f"{other} has Hierarchy 0, and nobody expects it to obey. {actor} can Interact.")
    check, theirs = yield from _argument(actor, other, effort)
    yield from rolls.act(actor, physical=False)
    question = f"{actor.name if other.sees(actor) else UNSEEN} outranks you, and gives an order."
    if not other.sheet.can_use("Question") or not (
        yield from confirm(other, "Orders", question, "Question it", no="Obey")
    ):
        yield Note.of("Orders", "obeys", who=other, other=actor)
        if _linked(actor, other):
            yield from fever.contact(actor, other)
        return
    if other.sheet.unit.online:
        yield Note.of("Orders", "defies-online", who=other)
    yield from _argue(check, other, theirs)


def manipulate(actor: Actor, other: Actor, effort: Effort) -> Procedure[None]:
    """A Companion Robot's wiles, or a human's order. Hierarchy does not count."""
    program, figures = actor.sheet.program("Manipulate"), actor.rules.logic
    _check_listens(actor, other, living=True)
    if other.sheet.nature is Nature.MONSTER:
        raise Refusal(f"{other} has no mind to work on.")
    if actor.sheet.living and not other.sheet.living:
        if actor.sheet.nature is not Nature.HUMAN:
            raise Refusal(f"{actor} is not human, so no robot has to obey it.")
        if other.sheet.has(Trait.COMMAND_OVERRIDE):
            raise Refusal(f"{other} has Command Override, and takes orders from no human but its owner.")
    check = yield from rolls.prepare(actor, program.name, effort)
    yield from rolls.act(actor, physical=False)
    margin = yield from _against_question(check, other)
    if actor.sheet.living and not other.sheet.living:
        yield Note.of("Orders", "is-ordered", who=other, other=actor, obeys=margin > 0)
        return
    yield rolls.outcome(actor, program.name, margin > 0)
    trauma = {"doubt": Attribute.NETWORK, "confusion": Attribute.PROCESSOR}
    for left in range(margin - 1, 0, -1) if other.sheet.living else ():
        options = [Option(kind, f"{figures.stunt_trauma} {kind}", other.sheet.word(a)) for kind, a in trauma.items()]
        if (kind := (yield from stunts.spend(actor, left, [*options, Option("done", "No more")]))) == "done":
            break
        yield from suffer(other, figures.stunt_trauma, trauma[kind])
        if other.sheet.out:
            yield Note.of(program.name, "gives-in", who=other)
            break


def _linked(actor: Actor, other: Actor) -> bool:
    return actor.sheet.unit.online and other.sheet.unit.online


def _check_listens(actor: Actor, other: Actor, *, living: bool = False) -> None:
    if not living and (other.sheet.living or actor.sheet.living):
        raise Refusal("Only robots argue by logic and rank. The living have to be Manipulated.")
    if other.sheet.out:
        raise Refusal(f"{other} is {other.sheet.out}, and does not answer.")
    if other.sheet.has(Trait.DEAF_TO_ARGUMENT):
        raise Refusal(f"{other} heeds only its master, and nothing that is said will sway it.")
    if any(lock.other == actor.id for lock in other.sheet.conditions(Status.TARGETING)):
        raise Refusal(f"{other} has Targeted {actor}, and is past listening.")
    if other.sheet.attributes.get(Attribute.NETWORK) == 0:
        raise Refusal(f"{other}’s Network is broken, so it cannot communicate.")
    if actor.range_to(other) is Range.DISTANT and not _linked(actor, other):
        raise Refusal("They are out of earshot, and not both online.")


def _argument(actor: Actor, other: Actor, effort: Effort) -> Procedure[tuple[rolls.Check, list[Source]]]:
    """The speaker's roll, and the listener's modifications. If it does not roll, they count against the speaker."""
    _check_listens(actor, other)
    figures, steps = actor.rules.logic, actor.sheet.hierarchy - other.sheet.hierarchy
    ours = [Source(factor, figures.factor) for factor in figures.factors_for if factor in effort.situations]
    theirs = [Source(factor, figures.factor) for factor in figures.factors_against if factor in effort.situations]
    yield from rolls.leave_out(other, "the difference in Hierarchy")
    if not other.sheet.stand_in:
        (ours if steps > 0 else theirs).append(Source("Hierarchy", abs(steps) * figures.hierarchy_step))
    if not actor.reaches(other, figures.speaking_range) and not _linked(actor, other):
        theirs.append(Source("Too far off", figures.factor))
    if other.sheet.stand_in:
        for source in theirs:
            yield from rolls.leave_out(other, f"the effect of “{source.label}”")
    elif not other.sheet.can_use("Question"):
        ours += [Source(source.label, -source.dice) for source in theirs]
    return (yield from rolls.prepare(actor, "Interact", effort, *ours)), theirs


def _argue(check: rolls.Check, other: Actor, theirs: list[Source]) -> Procedure[None]:
    actor = check.actor
    margin = yield from _against_question(check, other, *theirs)
    yield rolls.outcome(actor, "Interact", margin > 0, RULE)
    if margin > 1 and Attribute.NETWORK in other.sheet.scores:
        each = actor.rules.logic.stunt_damage
        options = [
            Option(str(n), f"{n * each} damage to Network" if n else "No harm") for n in range(margin - 1, -1, -1)
        ]
        yield from suffer(other, int((yield from stunts.spend(actor, margin - 1, options))) * each, Attribute.NETWORK)
    if _linked(actor, other):
        yield from fever.contact(actor, other)


def _against_question(check: rolls.Check, other: Actor, *theirs: Source) -> Procedure[int]:
    """Returns the speaker's margin. A listener that holds with successes to spare may ask a robot questions."""
    if not other.sheet.can_use("Question"):
        yield from rolls.leave_out(other, "the dice that it resists with")
        return (yield from check.made())
    resisted = yield from rolls.oppose(other, "Question", *theirs)
    margin = yield from rolls.beat(check, other, resisted)
    if (spare := min(resisted - 1, -margin)) > 0 and not check.actor.sheet.living and not other.sheet.living:
        yield Note.of("Question", "may-ask", who=other, other=check.actor, questions=spare)
    return margin
