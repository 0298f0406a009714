"""The GM's deeds, which befall a unit: hazards, and decisions that need no roll."""

from collections.abc import Iterator
from functools import partial

from mechatron import limits
from mechatron.dice import Note, Option, Procedure
from mechatron.play import cast, fiat, uses
from mechatron.play.conflict import movement, turns
from mechatron.play.damage import fever, hazards
from mechatron.play.damage.harm import Harm
from mechatron.play.deeds.deed import Deed, Particulars
from mechatron.play.deeds.using import things
from mechatron.play.stage import Actor
from mechatron.rulebook import Cause, Range
from mechatron.rulebook.uses import Deliberate


def ruling(actor: Actor) -> Iterator[Deed]:
    if not actor.sheet.deactivated:
        yield from _hazards(actor)
    yield from _decisions(actor)


def _hazards(actor: Actor) -> Iterator[Deed]:
    rules, hazard = actor.rules, partial(Deed, group="Hazards", provokes=False)
    causes = {Option("other", "Anything"): ()} | {Option(cause, cause.label): (cause,) for cause in Cause}
    yield hazard(
        "damage",
        label="Damage",
        hint="fire, EMP, or anything else",
        play=_damage,
        subjects=lambda _: causes,
        subject_label="From",
        amount=("Damage", 1),
        switches=lambda p: {"Ignores armor": ""},
    )
    yield hazard(
        "fall",
        label="Fall",
        hint="onto something hard",
        play=lambda p: hazards.fall(actor, p.amount),
        amount=("Yards", rules.hazards.fall_from),
    )
    yield hazard(
        "explosion",
        label="Explosion",
        hint="on this unit, or on all around it",
        play=_explosion,
        amount=("Blast Power", rules.hazards.blast_short_reduction),
        distances=[Range.ARMS_LENGTH, Range.NEAR, Range.SHORT],
        switches=lambda p: {"Shrapnel": "", "All around it": "it is at the centre"},
    )
    if not actor.sheet.living:
        strains = {
            Option(f"{virus.name}/{attribute}", virus.name, attribute.label): (virus, attribute)
            for virus in rules.viruses.values()
            for attribute in actor.sheet.scores
        }
        yield hazard(
            "fever",
            label="Machine fever",
            hint="a virus attacks",
            play=lambda p: fever.expose(actor, *p.subject),
            subjects=lambda _: strains,
            subject_label="Virus",
        )
    for name, phenomenon in rules.phenomena.items():
        for use in phenomenon.uses:
            if isinstance(use, Deliberate):
                yield hazard(f"{name}/{use.name}", label=name, hint=phenomenon.about, play=partial(_befall, name, use))


def _decisions(actor: Actor) -> Iterator[Deed]:
    sheet, rules, stage, decide = actor.sheet, actor.rules, actor.stage, partial(Deed, group="GM", provokes=False)
    adjust = partial(decide, discreet=True)
    whose = "the GM’s pool" if sheet.npc else "a reward, a purchase"
    yield adjust(
        "energy",
        label="Set the EP",
        hint=whose,
        play=lambda p: fiat.set_energy(actor, p.amount),
        amount=("EP", min(sheet.energy, limits.DICE)),
    )
    yield adjust("restore", label="Restore", hint="as good as new", play=lambda p: fiat.restore(actor))
    gear = {Option(name, name): entry for name, entry in sorted(rules.gear.items())}
    yield adjust(
        "give",
        label="Give an item",
        hint="an artifact must be understood",
        play=lambda p: fiat.give(actor, p.subject),
        subjects=lambda _: gear,
        subject_label="Item",
    )
    if things(actor):
        yield adjust(
            "take",
            label="Take an item",
            hint="lost, sold or stolen",
            play=lambda p: fiat.take(actor, p.subject),
            subjects=things,
            subject_label="Item",
        )
    # A count is only bookkeeping, so it can be set for what was left at home too.
    if counted := things(actor, lambda t: t.entry.use_dice or getattr(t.entry, "ammunition", None), stashed=True):
        yield adjust(
            "stock",
            label="Set ammunition or uses",
            hint="",
            play=lambda p: fiat.stock(actor, p.subject, p.amount),
            subjects=lambda _: counted,
            subject_label="Item",
            amount=("Number", 1),
        )
    imposed = {Option(name, name): name for name, rule in rules.conditions.items() if rule.imposed}
    yield adjust(
        "impose",
        label="Add a condition",
        hint="",
        play=lambda p: fiat.impose(actor, p.subject),
        subjects=lambda _: imposed,
        subject_label="Condition",
    )
    if current := stage.scene.conditions_by_option(sheet.unit.conditions):
        yield adjust(
            "lift",
            label="End a condition",
            hint="",
            play=lambda p: fiat.lift(actor, p.subject),
            subjects=lambda _: current,
            subject_label="Condition",
        )
    if actor.combatant:
        others = [*actor.enemies, *actor.allies]
        yield decide(
            "range",
            label="Set a range",
            hint="with no maneuver",
            play=lambda p: fiat.set_range(actor, p.target, p.distance),
            targets=others,
            distances=list(Range),
        )
        yield decide("leave", label="Take out of the conflict", hint="", play=lambda p: movement.leave(actor))
    elif stage.scene.conflict and not sheet.deactivated:
        yield decide(
            "join",
            label="Bring into the conflict",
            hint="it rolls initiative",
            play=lambda p: turns.join(stage, [actor]),
        )
    if sheet.npc:
        if not sheet.npc.owner:
            yield decide("sides", label="Change sides", hint="", play=lambda p: fiat.change_sides(actor))
        yield decide("remove", label="Remove from the scene", hint="", play=lambda p: cast.remove(actor))


def _befall(name: str, use: Deliberate, p: Particulars) -> Procedure[None]:
    return uses.befall(p.actor, name, use)


def _damage(p: Particulars) -> Procedure[None]:
    yield Note.of("GM’s call", "damage-to", who=p.actor, damage=p.amount)
    yield from hazards.strike(p.actor, Harm(p.amount, p.subject, ignores_armor="Ignores armor" in p.intent.switches))


def _explosion(p: Particulars) -> Procedure[None]:
    figures, switches = p.actor.rules.hazards, p.intent.switches
    damage = figures.shrapnel_damage if "Shrapnel" in switches else figures.damage_per_success
    if "All around it" in switches:
        return hazards.explode(p.actor, p.amount, Harm(damage))
    return hazards.caught_in_blast(p.actor, p.amount, p.distance, Harm(damage, (Cause.EXPLOSION,)))
