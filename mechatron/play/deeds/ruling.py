"""The GM's deeds, which befall a unit: hazards, and decisions that need no roll."""

from collections.abc import Iterator
from functools import partial

from mechatron import limits
from mechatron.dice import Note, Option, Procedure
from mechatron.play import cast, fiat, uses
from mechatron.play.conflict import movement, places, turns
from mechatron.play.damage import fever, hazards
from mechatron.play.damage.harm import Harm
from mechatron.play.deed import Deed
from mechatron.play.deeds.using import things
from mechatron.play.gear import artifacts
from mechatron.play.stage import Actor
from mechatron.rulebook import Cause, Range
from mechatron.rulebook.uses import Deliberate


def ruling(actor: Actor) -> Iterator[Deed]:
    """Yield the GM's deeds for a unit: the hazards that can befall it, and the decisions that need no roll."""
    if not actor.sheet.deactivated:
        yield from _hazards(actor)
    yield from _decisions(actor)


def _hazards(actor: Actor) -> Iterator[Deed]:
    rules, hazard = actor.rules, partial(Deed, actor, group="Hazards", provokes=False)
    causes = {Option("other", "Anything"): ()} | {Option(cause, cause.label): (cause,) for cause in Cause}
    yield hazard(
        "damage",
        label="Damage",
        hint="fire, EMP, or anything else",
        play=_damage,
        subjects=lambda _: causes,
        subject_label="From",
        amount_label="Damage",
        amount=1,
        switches=lambda deed: {"Ignores armor": ""},
    )
    yield hazard(
        "fall",
        label="Fall",
        hint="onto something hard",
        play=lambda deed: hazards.fall(actor, deed.amount),
        amount_label="Yards",
        amount=rules.hazards.fall_from,
    )
    yield hazard(
        "explosion",
        label="Explosion",
        hint="on this unit, or on all around it",
        play=_explosion,
        amount_label="Blast Power",
        amount=rules.hazards.blast_short_reduction,
        distances=[Range.ARMS_LENGTH, Range.NEAR, Range.SHORT],
        switches=lambda deed: {"Shrapnel": "", "All around it": "it is at the centre"},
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
            play=lambda deed: fever.expose(actor, *deed.subject),
            subjects=lambda _: strains,
            subject_label="Virus",
        )
    for name, phenomenon in rules.phenomena.items():
        for use in phenomenon.uses:
            if isinstance(use, Deliberate):
                yield hazard(f"{name}/{use.name}", label=name, hint=phenomenon.about, play=partial(_befall, name, use))


def _decisions(actor: Actor) -> Iterator[Deed]:
    sheet, rules, stage = actor.sheet, actor.rules, actor.stage
    decide = partial(Deed, actor, group="GM", provokes=False)
    adjust = partial(decide, discreet=True)
    whose = "the GM’s pool" if sheet.npc else "a reward, a purchase"
    yield adjust(
        "energy",
        label="Set the EP",
        hint=whose,
        play=lambda deed: fiat.set_energy(actor, deed.amount),
        amount_label="EP",
        amount=min(sheet.energy, limits.DICE),
    )
    yield adjust("restore", label="Restore", hint="as good as new", play=lambda deed: fiat.restore(actor))
    gear = {Option(name, name): entry for name, entry in sorted(rules.gear.items())}
    yield adjust(
        "give",
        label="Give an item",
        hint="an artifact must be understood",
        play=lambda deed: fiat.give(actor, deed.subject),
        subjects=lambda _: gear,
        subject_label="Item",
    )
    if things(actor):
        yield adjust(
            "take",
            label="Take an item",
            hint="lost, sold or stolen",
            play=lambda deed: fiat.take(actor, deed.subject),
            subjects=things,
            subject_label="Item",
        )
    # A count is only bookkeeping, so it can be set for what was left at home too.
    if counted := things(actor, lambda t: t.entry.use_dice or getattr(t.entry, "ammunition", None), stashed=True):
        yield adjust(
            "stock",
            label="Set ammunition or uses",
            hint="",
            play=lambda deed: fiat.stock(actor, deed.subject, deed.amount),
            subjects=lambda _: counted,
            subject_label="Item",
            amount_label="Number",
            amount=1,
        )
    imposed = {Option(name, name): name for name, rule in rules.conditions.items() if rule.imposed}
    yield adjust(
        "impose",
        label="Add a condition",
        hint="",
        play=lambda deed: fiat.impose(actor, deed.subject),
        subjects=lambda _: imposed,
        subject_label="Condition",
    )
    if current := stage.scene.conditions_by_option(sheet.unit.conditions):
        yield adjust(
            "lift",
            label="End a condition",
            hint="",
            play=lambda deed: fiat.lift(actor, deed.subject),
            subjects=lambda _: current,
            subject_label="Condition",
        )
    if stage.scene.settlement and not sheet.npc and (finds := things(actor, lambda t: t.entry.artifact and t.loose)):
        yield decide(
            "hand in",
            label="Hand in an artifact",
            hint=f"for {stage.scene.settlement.name}’s Technology",
            play=lambda deed: artifacts.hand_in(actor, deed.subject),
            subjects=lambda _: finds,
            subject_label="Item",
        )
    if named := {Option(place.name, place.name): place for place in stage.scene.ground.places}:
        yield decide(
            "put",
            label="Put in a place",
            hint="with no maneuver",
            play=lambda deed: places.put(actor, deed.subject),
            subjects=lambda _: named,
            subject_label="Place",
        )
    if actor.combatant:
        yield decide(
            "range",
            label="Set a range",
            hint="with no maneuver",
            play=lambda deed: fiat.set_range(actor, deed.target, deed.distance),
            targets=actor.others,
            distances=list(Range),
        )
        yield decide("leave", label="Take out of the conflict", hint="", play=lambda deed: movement.leave(actor))
    elif stage.scene.conflict and not sheet.deactivated:
        yield decide(
            "join",
            label="Bring into the conflict",
            hint="it rolls initiative",
            play=lambda deed: turns.join(stage, [actor]),
        )
    if sheet.npc:
        if not sheet.npc.owner:
            yield decide("sides", label="Change sides", hint="", play=lambda deed: fiat.change_sides(actor))
        yield decide("remove", label="Remove from the scene", hint="", play=lambda deed: cast.remove(actor))


def _befall(name: str, use: Deliberate, deed: Deed) -> Procedure[None]:
    return uses.befall(deed.actor, name, use)


def _damage(deed: Deed) -> Procedure[None]:
    yield Note.of("GM’s call", "damage-to", who=deed.actor, damage=deed.amount)
    yield from hazards.wound(
        deed.actor, Harm(deed.amount, deed.subject, ignores_armor="Ignores armor" in deed.intent.switches)
    )


def _explosion(deed: Deed) -> Procedure[None]:
    figures, switches = deed.actor.rules.hazards, deed.intent.switches
    damage = figures.shrapnel_damage if "Shrapnel" in switches else figures.damage_per_success
    if "All around it" in switches:
        return hazards.explode(deed.actor, deed.amount, Harm(damage))
    return hazards.caught_in_blast(deed.actor, deed.amount, deed.distance, Harm(damage, (Cause.EXPLOSION,)))
