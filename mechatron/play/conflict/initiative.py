"""Rolling initiative, and its ties."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import d6
from mechatron.play.energy.activation import offer
from mechatron.play.scene import Combatant
from mechatron.play.stage import Actor, Stage
from mechatron.rulebook import Attribute

RULE = "Initiative"


def roll_all(stage: Stage, actors: Sequence[Actor], surprising: Collection[Actor] = ()) -> Procedure[list[Combatant]]:
    """Roll initiative for these units, and return them as combatants in order.

    The hidden come last, and nobody ties or rolls off with them.
    """
    order: list[Combatant] = []
    for hidden in False, True:
        groups, leaders = sharing_a_roll([actor for actor in actors if actor.hidden is hidden], surprising), []
        for first, *rest in groups:
            leaders.append((yield from _roll(first, rest, surprise=first in surprising)))
        followers = {group[0].id: group for group in groups}
        if not hidden:
            leaders = yield from ranked(stage, leaders, unsettled=followers)
        order += [leader.but(id=actor.id) for leader in leaders for actor in followers[leader.id]]
    return order


def sharing_a_roll(actors: Sequence[Actor], surprising: Collection[Actor] = ()) -> list[list[Actor]]:
    """Return the units in groups that share an initiative roll: NPCs that are alike, and an owner with its drones."""
    groups: dict[object, list[Actor]] = {}
    for actor in sorted(actors, key=lambda actor: bool(actor.sheet.npc and actor.sheet.npc.owner)):
        npc = actor.sheet.npc
        owner = next((key for key, group in groups.items() if npc and npc.owner in [a.id for a in group]), None)
        groups.setdefault(owner or ((npc.kind, npc.friendly, actor in surprising) if npc else actor.id), []).append(
            actor
        )
    return list(groups.values())


def ranked(stage: Stage, combatants: list[Combatant], unsettled: Collection[str]) -> Procedure[list[Combatant]]:
    """Return the combatants by initiative, highest first, with ties settled by Stability and then by a roll-off.

    A tie that has been settled stays so, until one of the `unsettled` joins it.
    """
    order: list[Combatant] = []
    for tied in _tiers(combatants, lambda c: c.initiative):
        if len(tied) == 1 or not any(c.id in unsettled for c in tied):
            order += tied
            continue
        settled: list[Combatant] = []
        for level in _tiers(tied, lambda c: stage[c.id].sheet.attributes.get(Attribute.STABILITY, 0)):
            settled += yield from _roll_off(stage, level)
        yield Note.of(RULE, "tie", tied=[stage[c.id] for c in settled], initiative=tied[0].initiative)
        order += settled
    return order


def _roll(actor: Actor, followers: list[Actor], *, surprise: bool) -> Procedure[Combatant]:
    rules = actor.rules
    _, quickened = yield from offer(actor, "quickens", "Raise the initiative roll?", "+{} initiative")
    roll = yield from d6(actor, RULE, max(1, actor.sheet.figure("initiative_dice", rules.sheet.initiative_dice)))
    bonus = rules.conflict.surprise_bonus * surprise
    score = max(roll.faces) + quickened + bonus
    yield Note.of(
        "Surprise" if bonus else RULE,
        "initiative",
        roll,
        who=actor,
        followers=followers,
        more=len(followers),
        initiative=score,
        bonus=bonus,
    )
    return Combatant(id=actor.id, initiative=score, next_initiative=0 if rules.options.surprise_lasts else -bonus)


def _roll_off(stage: Stage, tied: list[Combatant]) -> Procedure[list[Combatant]]:
    if len(tied) == 1:
        return tied
    faces = {}
    for combatant in tied:
        actor = stage[combatant.id]
        roll = yield from d6(actor, "Initiative roll-off")
        faces[combatant.id] = roll.faces[0]
        yield Note.of(RULE, "rolls-off", roll, who=actor)
    order = []
    for still_tied in _tiers(tied, lambda c: faces[c.id]):
        order += yield from _roll_off(stage, still_tied)
    return order


def _tiers(combatants: list[Combatant], score: Callable[[Combatant], int]) -> list[list[Combatant]]:
    """Return the combatants in groups of equal score, highest first, each in the order given."""
    return [list(tier) for _, tier in groupby(sorted(combatants, key=score, reverse=True), score)]
