"""Logic conflicts and orders: Interact, Manipulate and Question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mechatron.dice import Note, Option, Procedure, Source
from mechatron.dice.notes import UNSEEN
from mechatron.dice.procedure import pick
from mechatron.play import rolls
from mechatron.play.conflict import stunts
from mechatron.play.damage import fever
from mechatron.play.damage.systems import suffer
from mechatron.play.deed import Deed, Intent
from mechatron.play.gate import Takes
from mechatron.play.programs import offers
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import Refusal
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Nature, Range, Trait

RULE = "Logic conflicts"


@offers("Interact")
def _arguing(actor: Actor, plain: Deed) -> Iterator[Deed]:
    figures = actor.rules.logic
    basis = dict.fromkeys(figures.factors_for, "for") | dict.fromkeys(figures.factors_against, "against")
    arguing = replace(plain, targets=[other for other in actor.others if not other.sheet.living], situations=basis)
    yield replace(arguing, play=lambda deed: interact(actor, deed.target, deed.intent))
    yield replace(
        arguing,
        key="order",
        label="Give an order",
        hint="to a robot of lower Hierarchy",
        play=lambda deed: order(actor, deed.target, deed.intent),
    )


@offers("Manipulate")
def _manipulating(actor: Actor, plain: Deed) -> Iterator[Deed]:
    yield replace(plain, play=lambda deed: manipulate(actor, deed.target, deed.intent), targets=actor.others)


def interact(actor: Actor, other: Actor, intent: Intent, meanwhile: Procedure[None] | None = None) -> Procedure[None]:
    """Argue with another robot. Successes to spare can do damage to its Network."""
    ours, theirs = yield from _basis(actor, other, intent)
    margin = yield from _against_question(actor, "Interact", other, intent, ours, theirs, meanwhile)
    yield rolls.outcome(actor, "Interact", margin > 0, RULE)
    if margin > 1 and Attribute.NETWORK in other.sheet.scores:
        each = actor.rules.logic.stunt_damage
        options = [
            Option(str(n), f"{n * each} damage to Network" if n else "No harm") for n in range(margin - 1, -1, -1)
        ]
        yield from suffer(other, int((yield from stunts.spend(actor, margin - 1, options))) * each, Attribute.NETWORK)
    if _linked(actor, other):
        yield from fever.contact(actor, other)


def order(actor: Actor, other: Actor, intent: Intent) -> Procedure[None]:
    """Give an order to a robot of lower Hierarchy. If it is self-aware and Questions it, that is a logic conflict."""
    _check_listens(actor, other)
    if actor.sheet.hierarchy <= other.sheet.hierarchy and not other.sheet.stand_in:
        raise Refusal(f"{actor} has Hierarchy {actor.sheet.hierarchy}, which is not above {other}’s. It can Interact.")
    if not other.sheet.hierarchy and not other.sheet.stand_in:
        raise Refusal(f"{other} has Hierarchy 0, and nobody expects it to obey. {actor} can Interact.")
    return interact(actor, other, intent, _answer(other, actor))


def manipulate(actor: Actor, other: Actor, intent: Intent) -> Procedure[None]:
    """Roll Manipulate on another unit, as a Companion Robot's wiles or a human's order. Hierarchy does not count."""
    program, figures = actor.sheet.program("Manipulate"), actor.rules.logic
    _check_manipulates(actor, other)
    margin = yield from _against_question(actor, program.name, other, intent)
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


def sway(actor: Actor, program: str, other: Actor, intent: Intent) -> Procedure[int]:
    """Roll Interact or Manipulate on another unit as a check, which takes no action, and return the margin."""
    if program == "Manipulate":
        _check_manipulates(actor, other)
    ours, theirs = (yield from _basis(actor, other, intent)) if program == "Interact" else ([], [])
    return (yield from _against_question(actor, program, other, intent, ours, theirs, takes="no time"))


def _check_manipulates(actor: Actor, other: Actor) -> None:
    _check_listens(actor, other, living=True)
    if other.sheet.nature is Nature.MONSTER:
        raise Refusal(f"{other} has no mind to work on.")
    if actor.sheet.living and not other.sheet.living and actor.sheet.nature is not Nature.HUMAN:
        raise Refusal(f"{actor} is not human, so no robot has to obey it.")
    if other.sheet.has(Trait.COMMAND_OVERRIDE):
        raise Refusal(f"{other} has Command Override, so Manipulate has no effect on it.")


def _linked(actor: Actor, other: Actor) -> bool:
    return actor.sheet.online and other.sheet.online


def _check_listens(actor: Actor, other: Actor, *, living: bool = False) -> None:
    if not living and (other.sheet.living or actor.sheet.living):
        raise Refusal("Only robots argue by logic and rank. The living have to be Manipulated.")
    if other.sheet.out:
        raise Refusal(f"{other} is {other.sheet.out}, and does not answer.")
    if other.sheet.has(Trait.DEAF_TO_ARGUMENT):
        raise Refusal(f"{other} heeds only its master, and nothing that is said will sway it.")
    if any(lock.other == actor.id for lock in other.sheet.conditions(Status.TARGETING)):
        raise Refusal(f"{other} has Targeted {actor}, and is past listening.")
    other.sheet.check_communicates()
    if actor.range_to(other) is Range.DISTANT and not _linked(actor, other):
        raise Refusal("They are out of earshot, and not both online.")


def _basis(actor: Actor, other: Actor, intent: Intent) -> Procedure[tuple[list[Source], list[Source]]]:
    """Return the modifications of both sides. If the listener does not roll, its own count against the speaker."""
    _check_listens(actor, other)
    figures, steps = actor.rules.logic, actor.sheet.hierarchy - other.sheet.hierarchy
    ours = [Source(factor, figures.factor) for factor in figures.factors_for if factor in intent.situations]
    theirs = [Source(factor, figures.factor) for factor in figures.factors_against if factor in intent.situations]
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
    return ours, theirs


def _answer(other: Actor, actor: Actor) -> Procedure[None]:
    """Ask how an order is taken, and end the action unless it is Questioned. An NPC may have other orders."""
    options = [Option("no", "Obey"), *[Option("yes", "Question it")] * other.sheet.can_use("Question")]
    options += [Option("overruled", "Refuse", "it has other orders from higher up")] * other.sheet.secret
    question = f"{actor.name if other.sees(actor) else UNSEEN} outranks you, and gives an order."
    answer = yield from pick(other, "Orders", question, {option: option.key for option in options})
    if answer == "yes":
        if other.sheet.online:
            yield Note.of("Orders", "defies-online", who=other)
        return
    yield Note.of("Orders", "obeys" if answer == "no" else "has-other-orders", who=other, other=actor)
    if _linked(actor, other):
        yield from fever.contact(actor, other)
    raise Foiled


def _against_question(
    actor: Actor,
    program: str,
    other: Actor,
    intent: Intent,
    ours: Sequence[Source] = (),
    theirs: Sequence[Source] = (),
    meanwhile: Procedure[None] | None = None,
    takes: Takes = "action",
) -> Procedure[int]:
    """Return the speaker's margin. A listener that holds may ask a robot a question for each success past its first."""
    resisted = 0

    def questioning() -> Procedure[int]:
        nonlocal resisted
        return (resisted := (yield from rolls.oppose(other, "Question", actor, *theirs)))

    against = (other, questioning()) if other.sheet.can_use("Question") else None
    if not against:
        yield from rolls.leave_out(other, "the dice that it resists with")
    margin = yield from rolls.roll(actor, program, intent, *ours, takes=takes, meanwhile=meanwhile, against=against)
    if margin <= 0 and resisted > 1 and not actor.sheet.living and not other.sheet.living:
        yield Note.of("Question", "may-ask", who=other, other=actor, questions=resisted - 1)
    return margin
