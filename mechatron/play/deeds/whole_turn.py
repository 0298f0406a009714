"""An NPC's whole turn at the table: playing it by its tactic, and saying beforehand what it will come to.

The words are made from a rehearsal of the very rule that plays it, so that the two cannot differ.
"""

from dataclasses import dataclass

from mechatron.dice import Dice, Note, Procedure
from mechatron.dice.notes import worded
from mechatron.play import gate
from mechatron.play.conflict import conduct, overwatch, victory
from mechatron.play.conflict.arsenal import is_improvised
from mechatron.play.conflict.tactics import DEFAULTS
from mechatron.play.deeds.preview import Odds, rehearsed
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.rulebook.entries import Tactic

# The words for each kind of note, as templates like those of `data/notes.toml`. One of `_ENDS` spends the action.
_STEPS = {
    "gets-up": "get up",
    "takes-in-hand": "[{alone:?}take up the {item}|draw]",
    "reloaded": "reload",
    "gets-clear": "get clear",
    "goes-to": "[{range:?}head for|go to] {place}",
    "moves": "[{fleeing:?}back away|close in][{alone:?} on {other}]",
    "closes-in": "close in",
    "takes-cover": "take cover",
    "aims": "aim",
}
_ENDS = {
    "attacks": "{verb} {other}[ with the {weapon}]",
    "locks-on": "Target {other}",
    "flees": "flee",
    "struggles": "break free",
}
_FOILS = ("cannot-find", "cannot-overcome", "stymied")  # which in a rehearsal are certain to come


def tactic_of(actor: Actor) -> Tactic:
    """Return the tactic that an NPC has been given, or else the rulebook's first."""
    known, npc = actor.rules.tactics, actor.sheet.npc
    return known.get(npc.tactic if npc else "") or next(iter(known.values()))


def is_a_players(actor: Actor) -> bool:
    """Return whether a unit is a player's robot, or its drone."""
    return not (npc := actor.sheet.npc) or npc.owner in actor.stage.scene.robots


def check_playable(actor: Actor) -> None:
    """Refuse unless it is the go of an NPC that is the GM's to play, and whose action nobody else picks."""
    if is_a_players(actor):
        raise Refusal(f"{actor} is a player’s to play.")
    if not gate.is_up(actor):
        raise Refusal(f"It is not {actor}’s turn.")
    if controller := actor.controller:
        raise Refusal(f"{controller} picks {actor}’s next action.")


def play(actor: Actor) -> Procedure[None]:
    """Play an NPC's go by its tactic, without passing the turn."""
    check_playable(actor)
    foes = (enemy for enemy in actor.enemies if victory.is_foe(actor, enemy))
    enemies = {foe: margin for foe in foes if (margin := DEFAULTS.margin(foe.sheet))}
    before = _spent(actor)
    yield from conduct.take_turn(actor, DEFAULTS.under(tactic_of(actor)), enemies)
    if _spent(actor) == before and not actor.sheet.out:
        yield Note.of(conduct.RULE, "passes", who=actor)


def _spent(actor: Actor) -> object:
    return actor.combatant and actor.combatant.but(quarry=None)


@dataclass(frozen=True)
class Plan:
    """A whole turn before it is played."""

    words: str  # such as "Close in and hit Rani with the Stun Baton"
    odds: Odds  # of its deciding roll, which has no pool if there is none or its target has yet to be rolled for
    hints: tuple[str, ...] = ()
    target: str | None = None  # an id


def plan(actor: Actor) -> Plan:
    """Rehearse an NPC's whole turn as far as its deciding roll, and put it into words."""
    actor = Stage(actor.stage.scene)[actor.id]
    hints = [f"{watcher} may shoot first" for watcher in overwatch.watchers(actor)]
    progress, odds = rehearsed(actor, lambda: play(actor), until=conduct.AT_RANDOM)
    notes = [note for note in progress.notes if note.who and note.who.id == actor.id]
    steps, end = [note for note in notes if note.kind in _STEPS], next((n for n in notes if n.kind in _ENDS), None)
    target = next((actor.stage[who.id] for who in end.about.get("other", ())), None) if end else None
    how = {"fleeing": end and end.kind == "flees", "alone": not end}
    phrases = [*dict.fromkeys(worded(_STEPS[note.kind], note.facts | how) for note in steps)]
    if end:
        manner = _manner(actor, str(end.figures.get("means", "")))
        phrases.append(worded(_ENDS[end.kind], {**manner, "other": _called(target) if target else ""}))
    elif isinstance(progress.request, Dice) and progress.request.why == conduct.AT_RANDOM:
        phrases.append("go for an enemy at random")
    hints += [note.text for note in notes if note.kind in _FOILS]
    if not phrases:
        return Plan("Wait" if actor.hidden else "Pass", odds, tuple(hints) or (_why_idle(actor),))
    if odds.pool and (first := [roll.why for roll in progress.answered if isinstance(roll, Dice) and roll.pool]):
        hints.append(worded("if it first makes its {first:and} roll", {"first": tuple(dict.fromkeys(first))}))
    words = worded("{phrases:and}", {"phrases": tuple(phrases)})
    return Plan(words[0].upper() + words[1:], odds, tuple(hints), target.id if target else None)


def _called(target: Actor) -> str:
    """Return a unit's name, which for a player's robot is without its serial number unless another would share it."""
    short, cast = target.name.partition(" ")[0], target.stage.combatants
    alike = sum(other.name.partition(" ")[0] == short for other in cast)
    return short if not target.sheet.npc and alike == 1 and target.name[-1].isdigit() else target.name


def _manner(actor: Actor, means: str) -> dict[str, str]:
    """Return the verb for an attack with a weapon or a module, and its name unless the verb says it all."""
    if not (tool := actor.sheet.weapons.get(means)) or not (weapon := tool.weapon):
        return {"verb": "attack", "weapon": means}
    if is_improvised(weapon) or weapon.charge_from:
        return {"verb": "charge" if weapon.charge_from else "throw scrap at"}
    return {"verb": "shoot" if weapon.ranged else "hit", "weapon": "" if weapon.unarmed else means}


def _why_idle(actor: Actor) -> str:
    if barring := actor.sheet.out or actor.sheet.barring("actions", "exertion"):
        return f"it is {barring}"
    if not gate.has_action(actor):
        return "it has no action left this turn"
    foes = (enemy for enemy in actor.enemies if victory.is_foe(actor, enemy) and victory.is_standing(enemy))
    return "none of its attacks can reach or harm an enemy" if any(foes) else "it has nobody to fight"
