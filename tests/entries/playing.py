"""Playing one entry: a plain robot to fit it to, and a script that need not count the dice of every roll."""

from dataclasses import replace

from mechatron.campaign import actions
from mechatron.rulebook import book
from tests.table import doing, noted, npc, played_in_shorthand, rani

SERVOS, STABILITY, MODULE = [1], [3], [6]  # faces of the damage roll


def bot(name="Ada", **fields):
    """Attributes 5, 4, 3, 2, armor 6 and 5 EP, with no program, function, module or gear."""
    bare = {"name": name, "energy": 5, "programs": {}, "functions": [], "modules": [], "gear": []}
    return replace(rani(**bare | fields), id=name.casefold())


def foe(name="Foe", **fields):
    """The same, with no armor left."""
    return bot(name, **{"armor_lost": 6} | fields)


def mutant(*mutations, id="mutant", **fields):
    """Attributes 3, 3, 2, 2, Fight 2 and Shoot 2, with no armor or gear."""
    return npc("Typical Mutant", id, **{"modules": mutations, "gear": ()} | fields)


def calm(energy):
    """The roll for overheating or misfire: a die for each EP, and no bane."""
    return [3] * energy


def progress(procedure, *answers):
    """A number stands for so many successes and no banes, whatever the pool. A roll is kept unless it is pushed."""
    return played_in_shorthand(procedure, *answers)


def finished(procedure, *answers):
    made = progress(procedure, *answers)
    assert made.request is None, f"still asks {made.request}"
    return made


def done(state, id, deed, *answers, **particulars):
    """The scene after a deed that must end on exactly these answers."""
    return finished(doing(state, id, deed, **particulars), *answers).result


def told(state, id, deed, *answers, **particulars):
    """The same, and its notes."""
    made = finished(doing(state, id, deed, **particulars), *answers)
    return made.result, made.notes


def left_to_gm(notes):
    """What these notes leave the GM to decide, in the words of the entry."""
    return "\n".join(note.figures["what"] for note in noted(notes, "gm-decides"))


def asks(state, id, deed, *answers, **particulars):
    """What a deed asks next, after these answers."""
    request = progress(doing(state, id, deed, **particulars), *answers).request
    assert request, "it asks nothing more"
    return request


def keys(choice):
    return [option.key for option in choice.options]


def passing(state, turns, *answers):
    """After so many combatants have ended their turns. The answers are for the last."""
    for left in reversed(range(turns)):
        state = finished(actions.NextTurn().play(state), *() if left else answers).result
    return state


def dark(state):
    return state.but(state.setting.but(dark=True))


def damage(state, id):
    return state.sheet(id).unit.damage


def conditions(state, id):
    return [condition.name for condition in state.sheet(id).unit.conditions]


def gear(state, id):
    return [item.name for item in state.sheet(id).unit.gear]


def spent(state, id):
    """Whether it has used its action, and how many maneuvers."""
    combatant = state.fight.combatant(id)
    return combatant.acted, combatant.maneuvers


def idle(catalogue):
    """The entries that have no effect, no use and no armor."""
    entries = getattr(book(), catalogue).items()
    return [name for name, entry in entries if not (entry.effects or entry.uses or getattr(entry, "armor", 0))]
