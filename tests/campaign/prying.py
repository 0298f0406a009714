"""Looking through all that a seat is given, for what it should not hold."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

from pydantic import BaseModel

from mechatron.campaign import actions, gm
from mechatron.rulebook import Rulebook

LURKER = "Lurker"


def add_lurker(campaign, stat_block="Guard Robot"):
    """A hidden NPC, `hidden-1`, with a name that nothing else has."""
    campaign.act(actions.AddNpcs(stat_block=stat_block, hidden=True))
    campaign.act(gm.Rename(id="hidden-1", name=LURKER))


def reachable(value):
    """It and all that it holds, but for the rulebook, which is public."""
    if isinstance(value, Rulebook):
        return
    yield value
    if isinstance(value, Mapping):
        parts = [*value, *value.values()]
    elif isinstance(value, BaseModel):
        parts = [part for _, part in value]
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value)]
    else:
        parts = value if isinstance(value, list | tuple | set | frozenset) else ()
    for part in parts:
        yield from reachable(part)


def texts(value):
    return {str(part) for part in reachable(value) if isinstance(part, str | int)}


def given_to(seat, entries=20):
    view = seat.view(entries)
    return view, [seat.history(id, entries) for id in view.scene.robots]


def read_by(seat):
    return texts(given_to(seat))
