"""Finding the latest attacks among the facts of the log, so that each can be shown for a moment."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mechatron.campaign import View
from mechatron.dice import Note, Roll

_MOST = 12  # of one step, since more would still be playing when the table has moved on
_OUTCOMES = ("hits", "misses", "pins", "strikes-back", "explosion")
_STOPS = ("armor-stops", "armor-stops-some", "module-stops")


@dataclass
class Attack:
    """An attack that has come to something. An attacker that this seat does not know has the id ""."""

    key: str  # the same while its action waits for an answer, and once that is in the log
    attacker: str
    target: str
    roll: Roll | None
    outcome: str  # a kind of note
    damage: int
    stopped: int = 0  # by cover and armor


def latest(view: View) -> list[Attack]:
    """Return the attacks of the last step and of any that is under way, in order. An undo or a redo has none."""
    numbers = [*(entry.number for entry in view.log[:2]), 0, 0]
    steps = [(numbers[1], entry.notes) for entry in view.log[:1] if entry.kind == "action" and not entry.reverses]
    steps += [(numbers[0], waiting.notes) for waiting in view.pending]
    return [attack for after, notes in steps for attack in _among(notes, after)][-_MOST:]


def _among(notes: Iterable[Note], after: int) -> Iterator[Attack]:
    rolls, attack, count = dict[str, Roll | None](), None, 0  # each unit's last roll, with the latest last
    for note in notes:
        who = note.who.id if note.who else ""
        if note.kind in ("rolls", "pushes"):
            rolls.pop(who, None)
            rolls[who] = note.roll
        elif note.kind in _STOPS and attack and attack.target == who:
            attack.stopped += _figure(note, "stopped")
        elif note.kind in _OUTCOMES:
            # An explosion and a blow struck back name one unit. The other is whoever else rolled last.
            other = next((named.id for named in note.about.get("other", ())), None)
            other = next((id for id in reversed(rolls) if id != who), "") if other is None else other
            attacker, target = (other, who) if note.kind == "explosion" else (who, other)
            count += 1
            roll = rolls.get(attacker)
            key = f"{after} {count} {attacker} {target} {''.join(map(str, roll.faces)) if roll else ''}"
            yield (attack := Attack(key, attacker, target, roll, note.kind, _figure(note, "damage")))


def _figure(note: Note, name: str) -> int:
    return figure if isinstance(figure := note.figures.get(name), int) else 0
